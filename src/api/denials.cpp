#include "api/denials.h"

#include "engine/blocking.h"
#include "store/denials.h"

namespace doorbuster {

void Denials::start() {
  const auto try_refreshing = [this] {
    return try_reading(engine_.queries(), [this](Store& store) { refresh(store); });
  };
  if (!try_refreshing()) throw std::runtime_error("cannot read the deny list");
  if (!engine_.shares_database()) return;
  ticker_.start("denials", 0ms, [this, try_refreshing](const std::stop_token& /*stop*/) {
    if (!engine_.trouble()) try_refreshing();
    return 1s;
  });
}

void Denials::refresh(Store& store) {
  const int64_t revision = denials_revision(store);
  if (revision == revision_) return;
  auto list = std::make_shared<DenyList>();
  for (Denial& denial : read_denials(store, 0, kMaxDenials)) {
    if (denial.kind == Denial::Kind::buyer) {
      list->add_buyer(std::move(denial.subject));
    } else if (const auto range = AddressRange::parse(denial.subject)) {
      list->add_range(*range);
    }
  }
  revision_ = revision;
  const std::lock_guard lock(mutex_);
  list_ = std::move(list);
  ++version_;
}

}  // namespace doorbuster
