#include "edge/view.h"

#include <algorithm>

namespace doorbuster {
namespace {

bool looks_the_same(const Sale& a, const Sale& b) {
  return a.terms == b.terms && a.phase == b.phase &&
         std::ranges::equal(a.stock, b.stock, {}, &Stock::status, &Stock::status);
}

}  // namespace

void View::refresh() {
  const uint64_t version = desk_->version();
  if (version == version_) return;
  version_ = version;
  auto snapshot = desk_->snapshot();
  if (status_ && !looks_the_same(snapshot->sale, snapshot_->sale)) status_.reset();
  snapshot_ = std::move(snapshot);
}

std::optional<Error> View::refuse(const Purchase& purchase) {
  // An undecided purchase may yet win. Once decided it is in the snapshot, hence this order.
  if (desk_->inbox().has_attempt(purchase.buyer)) return std::nullopt;
  refresh();
  if (!is_stranger(purchase.buyer)) return std::nullopt;
  return sale().refusal(purchase, {});
}

const View::Rendered& View::status(Rendered (*render)(const Sale&)) {
  if (!status_) status_ = render(sale());
  return *status_;
}

bool View::add_watcher(Watcher watcher) {
  watchers_.push_back(std::move(watcher));
  return watchers_.size() >= weed_at_;
}

bool View::tell_watchers() {
  refresh();
  // Calling them also weeds out those whose client has gone, so the list stays in proportion.
  if (told_version_ != version_ || desk_->retired() || watchers_.size() >= weed_at_) call_watchers();
  return !watchers_.empty();
}

void View::call_watchers() {
  told_version_ = version_;
  // A watcher may add another.
  for (Watcher& watcher : std::exchange(watchers_, {})) {
    if (!watcher(*this)) watchers_.push_back(std::move(watcher));
  }
  weed_at_ = (2 * watchers_.size()) + 64;
}

}  // namespace doorbuster
