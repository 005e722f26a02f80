#include "edge/view.h"

namespace doorbuster {

void View::refresh() {
  const uint64_t version = desk_->version();
  if (version == version_) return;
  version_ = version;
  auto snapshot = desk_->snapshot();
  if (status_ && !snapshot->sale.looks_like(snapshot_->sale)) status_.reset();
  if (page_ && snapshot->sale.terms != snapshot_->sale.terms) page_.reset();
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

const View::Rendered& View::page(const std::function<Rendered(const Terms&)>& render) {
  if (!page_) page_ = render(*sale().terms);
  return *page_;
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
