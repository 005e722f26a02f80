#include "feed/feed.h"

#include <algorithm>

#include "reports/queries.h"

namespace doorbuster {
namespace {

constexpr Millis kFeedLease = 5s;
constexpr Millis kShortestRound = 100ms;
constexpr Millis kLongestRound = 1s;  // cursors are saved after each, so a crash repeats about this much
constexpr size_t kMaxSalesDated = 100;

// One sale's unreadable ledger must not hide the lag of the others.
std::optional<Instant> time_of_next_entry(Store& store, const Sale& sale, const Delivery& delivery) try {
  return read_ledger(store, sale, delivery.delivered, 1).front().at;
} catch (const StoreError& error) {
  if (error.kind() == StoreError::Kind::unavailable) throw;
  return delivery.trouble.failures > 0 ? std::optional(delivery.trouble.since) : std::nullopt;
}

}  // namespace

Feed::Feed(Engine& engine, Reader& reader, FeedDescription description, std::unique_ptr<Sink> sink)
    : engine_(engine),
      reader_(reader),
      description_(std::move(description)),
      sink_(std::move(sink)),
      courier_(engine, reader, description_, *sink_, [this] { return keep_alive(); }) {
  if (description_.types.empty()) description_.types = {"*"};
  engine.subscribe([this] { wake(); });
}

void Feed::start(std::string owner) {
  owner_ = std::move(owner);
  const auto add_row = [&](Store& store) {
    register_feed(store, description_.name);
    if (!engine_.shares_database()) release_feed(store, description_.name, {});
  };
  for (int tries = 1; !engine_.write_and_wait(add_row); ++tries) {
    if (tries == 5) throw std::runtime_error("cannot register the feed " + description_.name);
  }
  ticker_.start("feed", kShortestRound, [this](const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [&] { sink_->interrupt(); });
    stop_ = stop;
    work();
    return 500ms;
  });
  lag_ticker_.start("feed lag", 0ms, [this](const std::stop_token& /*stop*/) {
    reader_.read_and_wait([&](Store& store) { measure(store, read_state(store)); });
    return 900ms;
  });
}

void Feed::stop() {
  ticker_.stop();
  lag_ticker_.stop();
  if (std::exchange(has_lease_, false) && !engine_.why_not_ready())
    engine_.write_and_wait([&](Store& store) { release_feed(store, description_.name, owner_); });
}

FeedState Feed::read_state(Store& store) {
  FeedState state = read_feed(store, description_.name, watermark_, [&](SaleNumber sale) {
    const auto shown = engine_.snapshot_of(sale);
    return shown && shown->sale.terms->rehearsal;
  });
  watermark_ = state.watermark;
  return state;
}

FeedLag Feed::measure(Store& store, const FeedState& state) {
  FeedLag lag;
  const auto known = std::exchange(oldest_, {});
  for (const Delivery& delivery : state.backlog) {
    lag.entries += delivery.last - delivery.delivered;
    const auto shown = engine_.snapshot_of(delivery.sale);
    if (!shown || shown->sale.seq <= delivery.delivered || oldest_.size() == kMaxSalesDated) continue;
    const auto dated = known.find(delivery.sale);
    const auto at = dated != known.end() && dated->second.first == delivery.delivered
                        ? dated->second.second
                        : time_of_next_entry(store, shown->sale, delivery);
    if (!at) continue;
    oldest_[delivery.sale] = {delivery.delivered, *at};
    lag.age = std::max(lag.age, engine_.now() - *at);
  }
  const std::lock_guard lock(mutex_);
  return lag_ = lag;
}

FeedLag Feed::lag() const {
  const std::lock_guard lock(mutex_);
  return lag_;
}

void Feed::work() {
  const Deadline began_at = Steady::now();
  const auto publications = engine_.publications();
  const bool has_news = std::exchange(publications_, publications) != publications;
  if (began_at < read_at_.load() && !(has_news && has_lease_)) return;
  read_at_ = began_at + 900ms;
  FeedState state;
  // A store that has failed may come back with another ledger than the windows were read from.
  if (!reader_.read_and_wait([&](Store& store) { state = read_state(store); })) return courier_.forget();
  has_lease_ = keep_lease(state);
  if (!keep_alive()) return courier_.forget();
  sink_->idle();

  courier_.follow(state.backlog);
  deliver(began_at);
  const std::vector<Delivery> changes = courier_.changes_to(state.backlog);
  if (!changes.empty()) {
    engine_.write_and_wait(
        [&](Store& store) { save_deliveries(store, description_.name, owner_, state.moves, changes); });
  }
  if (!has_lease_) return courier_.forget();
  if (!changes.empty() || courier_.is_busy()) reload();
}

// Requests stay in flight from one round to the next, so that one which hangs keeps no news waiting.
void Feed::deliver(Deadline began_at) {
  while (courier_.is_busy() && keep_alive()) {
    courier_.step();
    const bool could_take_news = courier_.has_room_to_spare() && engine_.publications() != publications_;
    if (Steady::now() >= began_at + (could_take_news ? kShortestRound : kLongestRound)) return;
  }
}

bool Feed::keep_lease(const FeedState& state) {
  if (has_lease_ && (!engine_.shares_database() || Steady::now() < renewed_at_ + 1s)) return true;
  if (!state.owner.empty() && state.owner != owner_) return false;
  const Deadline asked_at = Steady::now();
  // A node that is alone takes it for good, and spares its disk the renewals.
  const Millis lease = engine_.shares_database() ? kFeedLease : Millis(std::chrono::years(100));
  bool is_ours = false;
  engine_.write_and_wait(
      [&](Store& store) { is_ours = lease_feed(store, description_.name, owner_, lease); });
  if (is_ours) renewed_at_ = asked_at;
  // What was read under another's lease may be behind by now.
  if (is_ours && !has_lease_) reload();
  return is_ours;
}

// Also runs while a sink blocks, so that a slow broker does not lose the lease.
bool Feed::keep_alive() {
  has_lease_ = has_lease_ && keep_lease({});
  return has_lease_ && !stop_.stop_requested();
}

}  // namespace doorbuster
