#include "engine/writer.h"

#include <pthread.h>

#include <algorithm>

namespace doorbuster {
namespace {

constexpr Millis kLongestSleep = 500ms;
constexpr auto kReconnectPause = 200ms;
constexpr size_t kMaxAwakeSales = 8;

}  // namespace

void Writer::start() {
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), "writer");
}

void Writer::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wakeup_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void Writer::wake(Desk& desk, bool urgent) {
  if (!urgent && !desk.claim_turn()) return;
  auto shared = desk.shared_from_this();
  {
    const std::lock_guard lock(mutex_);
    if (!urgent) {
      waiting_.push_back(std::move(shared));
    } else if (std::ranges::find(urgent_, shared) == urgent_.end()) {
      urgent_.push_back(std::move(shared));
    }
  }
  wakeup_.notify_one();
}

void Writer::post(Job job) {
  {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  wakeup_.notify_one();
}

void Writer::run() {
  store_is_ready();
  while (auto round = next_round()) {
    store_is_ready();
    for (Job& job : round->jobs) job(store_is_ready() ? store_.get() : nullptr);
    for (const auto& desk : round->desks) give_turn(desk);
  }
}

// Everything urgent, then one sale whose alarm has rung and one that waits: none can starve another.
std::optional<Writer::Round> Writer::next_round() {
  const auto until_alarm = [&] {
    const Instant now = node_.clock.now();
    return alarms_.empty() ? kLongestSleep
                           : std::clamp(alarms_.begin()->first, now, now + kLongestSleep) - now;
  };
  std::unique_lock lock(mutex_);
  const auto has_work = [&] { return !jobs_.empty() || !urgent_.empty() || !waiting_.empty(); };
  if (stopping_ && !has_work() &&
      std::ranges::none_of(kept_, [](const auto& kept) { return kept.second.keeper.has_mail(); })) {
    return std::nullopt;
  }
  if (const Millis sleep = until_alarm(); sleep > 0ms && !has_work()) wakeup_.wait_for(lock, sleep);

  Round round{.jobs = std::exchange(jobs_, {}), .desks = std::exchange(urgent_, {})};
  if (until_alarm() == 0ms) round.desks.push_back(alarms_.begin()->second->shared_from_this());
  if (!waiting_.empty()) {
    round.desks.push_back(std::move(waiting_.front()));
    round.desks.back()->begin_turn();
    waiting_.pop_front();
  }
  return round;
}

bool Writer::store_is_ready() {
  if (failing_ && Steady::now() < retry_at_) return false;
  try {
    store_->ensure_ready();
  } catch (const StoreError& error) {
    note_failure(error);
    return false;
  }
  if (std::exchange(failing_, false)) node_.health.report_success(this);
  if (!node_.shares_database) node_.health.beat(node_.clock.now());
  return true;
}

void Writer::give_turn(const std::shared_ptr<Desk>& desk) {
  auto place = kept_.find(desk.get());
  if (place == kept_.end()) place = kept_.emplace(desk.get(), Kept{.keeper = Keeper(node_, desk)}).first;
  Kept& kept = place->second;
  try {
    if (!store_is_ready()) {
      kept.keeper.turn_away(busy("the store is failing"));
    } else if (!desk->retired()) {
      kept.keeper.take_turn(*store_);
    }
  } catch (const StoreError& error) {
    store_->release();
    if (error.kind() == StoreError::Kind::unavailable) note_failure(error);
    kept.keeper.fail(error);
  }
  if (desk->retired()) {
    kept.keeper.turn_away(busy("the database was restored to before this sale"));
    set_alarm(*desk, kept, kNever);
    awake_.remove(desk.get());
    kept_.erase(place);
    return;
  }
  // Never before now, so that a sale which always has work takes its turn among the others.
  set_alarm(*desk, kept, std::max(kept.keeper.next_turn(), node_.clock.now()));
  limit_awake_sales(*desk, kept.keeper);
}

void Writer::set_alarm(Desk& desk, Kept& kept, Instant at) {
  if (at == kept.alarm) return;
  alarms_.erase({kept.alarm, &desk});
  kept.alarm = at;
  if (at != kNever) alarms_.emplace(at, &desk);
}

void Writer::limit_awake_sales(Desk& desk, const Keeper& keeper) {
  awake_.remove(&desk);
  if (keeper.is_settled_and_awake()) awake_.push_back(&desk);
  if (awake_.size() <= kMaxAwakeSales) return;
  Desk& oldest = *awake_.front();
  awake_.pop_front();
  kept_.at(&oldest).keeper.fall_asleep();
  wake(oldest, false);
}

void Writer::note_failure(const StoreError& error) {
  failing_ = true;
  retry_at_ = Steady::now() + kReconnectPause;
  node_.metrics.store_failures.add();
  node_.health.report_failure(this, error.what());
}

}  // namespace doorbuster
