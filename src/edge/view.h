#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/desk.h"

namespace doorbuster {

// One HTTP thread's picture of one sale. "Sold out" is no flag that someone must remember to clear:
// it is what the latest snapshot says.
class View {
 public:
  // Returns true when it needs no more calls.
  using Watcher = std::move_only_function<bool(const View&)>;

  // A crowd waits for milestones, and must not be gone through at every commit.
  enum class News : uint8_t {
    entries,
    milestones,  // another phase, other terms, or a wait on the list that has ended
  };

  struct Rendered {
    std::string body;
    std::string etag;
    std::string headers;
    std::string gzipped{};  // of a page
  };

  explicit View(std::shared_ptr<Desk> desk) : desk_(std::move(desk)) {}

  // Takes the desk's snapshot if it has a newer one.
  void refresh();

  Desk& desk() const { return *desk_; }
  bool is_loaded() const { return snapshot_ != nullptr; }
  // These need is_loaded().
  const std::shared_ptr<const Snapshot>& snapshot() const { return snapshot_; }
  const Sale& sale() const { return snapshot_->sale; }
  bool has_started() const { return sale().phase != Phase::scheduled; }

  // True only if the buyer surely has no order in the sale.
  bool is_stranger(std::string_view buyer) const {
    return snapshot_->buyers && !snapshot_->buyers->may_have(buyer);
  }

  // The refusal, if it can be given without the writer.
  std::optional<Error> refuse(const Purchase& purchase);

  // The public status, rendered again only when something in it has changed.
  const Rendered& status(Rendered (*render)(const Sale&));
  // Likewise.
  const Rendered& page(const std::function<Rendered(const Terms&)>& render);

  // True if tell_watchers() should be called soon even if nothing changes.
  bool add_watcher(Watcher watcher, News news);
  // Calls the watchers if the snapshot is new to them. False when none is left.
  bool tell_watchers();

 private:
  struct Watchers {
    std::vector<Watcher> list;
    bool has_news = false;
    size_t weed_at = 0;
  };

  bool tell(Watchers& watchers);

  std::shared_ptr<Desk> desk_;
  uint64_t version_ = 0;
  std::shared_ptr<const Snapshot> snapshot_;
  std::optional<Rendered> status_;
  std::optional<Rendered> page_;

  Watchers of_entries_;
  Watchers of_milestones_;
};

}  // namespace doorbuster
