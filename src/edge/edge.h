// One HTTP thread's views of the sales, and its requests that wait for those views to be fresh. Nearly every
// request ends here, without a lock.

#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>

#include "edge/view.h"
#include "engine/engine.h"

namespace doorbuster {

// The sale that a request is about: by id, by number, or every sale if it has neither.
struct SaleKey {
  std::string id{};
  SaleNumber number = 0;

  bool is_all() const { return id.empty() && number == 0; }
};

// Only its HTTP thread uses it.
class Edge {
 public:
  using Task = std::move_only_function<void()>;

  // `post` runs a task on the edge's thread, and may be called from any.
  Edge(Engine& engine, TrafficTable& traffic, std::function<void(Task)> post);

  // These return a refreshed view, valid for as long as the edge, or null if this node knows no such sale.
  View* find(std::string_view id);
  View* find(SaleNumber number);

  // Calls `then` once this thread's view has all that any node had acknowledged by now. It may be
  // dropped once `give_up_at` has passed.
  void when_fresh(SaleKey sale, Deadline give_up_at, Task then);

  // Calls `watcher` whenever the view has such news.
  void watch(View& view, View::News news, View::Watcher watcher);

 private:
  struct FreshnessWait {
    PollNumber poll = 0;
    SaleKey sale;
    Deadline give_up_at;
    Task then;
  };

  View* find(const SaleKey& sale) { return sale.id.empty() ? find(sale.number) : find(sale.id); }
  View* view_of(const std::shared_ptr<SaleHandle>& handle);
  bool is_fresh(const SaleKey& sale, PollNumber poll);
  void nudge();
  void catch_up();

  Engine& engine_;
  TrafficTable& traffic_;
  std::function<void(Task)> post_;
  std::atomic<bool> nudged_{false};

  std::map<const SaleHandle*, View> views_;
  std::unordered_map<std::string_view, View*> by_id_;  // only ids that the shop chose
  std::set<View*> watched_;
  std::deque<FreshnessWait> waits_;  // oldest first
};

}  // namespace doorbuster
