#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "engine/keeper.h"

namespace doorbuster {

// A thread and a writing connection, shared by the keepers of any number of sales. While one batch
// commits the next collects in its inbox, so batches grow with the load and there is no timer.
class Writer {
 public:
  // Gets nullptr while the store is failing. Must not throw.
  using Job = std::move_only_function<void(Store*)>;

  Writer(Node& node, std::unique_ptr<Store> store) : node_(node), store_(std::move(store)) {}

  void start();
  // Answers the mail that it has, then joins the thread.
  void stop();

  // Gives the sale a turn soon; an urgent one goes before other sales' purchases.
  void wake(Desk& desk, bool urgent);
  void post(Job job);

 private:
  struct Kept {
    Keeper keeper;
    Instant alarm = kNever;
  };
  struct Round {
    std::vector<Job> jobs;
    std::vector<std::shared_ptr<Desk>> desks;
  };

  void run();
  std::optional<Round> next_round();
  bool store_is_ready();
  void give_turn(const std::shared_ptr<Desk>& desk);
  void set_alarm(Desk& desk, Kept& kept, Instant at);
  void limit_awake_sales(Desk& desk, const Keeper& keeper);
  void note_failure(const StoreError& error);

  Node& node_;
  std::unique_ptr<Store> store_;

  std::mutex mutex_;
  std::condition_variable wakeup_;
  std::vector<Job> jobs_;
  std::vector<std::shared_ptr<Desk>> urgent_;
  std::deque<std::shared_ptr<Desk>> waiting_;
  bool stopping_ = false;

  // The thread's own.
  std::map<const Desk*, Kept> kept_;
  std::set<std::pair<Instant, Desk*>> alarms_;
  std::list<Desk*> awake_;  // settled sales with a book, least recently used first
  Deadline retry_at_;
  bool failing_ = false;

  std::thread thread_;
};

}  // namespace doorbuster
