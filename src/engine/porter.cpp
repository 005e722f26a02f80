#include "engine/porter.h"

#include <pthread.h>

#include <algorithm>

#include "base/log.h"

namespace doorbuster {
namespace {

constexpr auto kScanInterval = 250ms;
constexpr auto kBreakerPause = 1s;
constexpr auto kSoon = 1ms;

}  // namespace

Porter::Porter(Node& node, std::unique_ptr<Gate> gate, size_t queue_limit,
               std::function<void(Desk&)> wake_writer)
    : node_(node),
      gate_(std::move(gate)),
      wiring_{.node = node,
              .gate = *gate_,
              .queue_limit = static_cast<int64_t>(queue_limit),
              .wake_writer = std::move(wake_writer),
              .wake_line = [this](const std::shared_ptr<Desk>& desk) { post({.desk = desk}); }} {
  try {
    gate_->connect();
    is_connected_ = true;
    gate_->probe();
    node_.gate.is_up = true;
  } catch (const GateError& error) {
    if (error.kind() == GateError::Kind::misconfigured) throw;
    log::warn("starting without the gate, and trying it every second: {}", error.what());
    open_breaker(error);
  }
}

void Porter::start() {
  thread_ = std::thread([this] { run(); });
  pthread_setname_np(thread_.native_handle(), "porter");
}

void Porter::stop() {
  stopping_ = true;
  post({});
  if (thread_.joinable()) thread_.join();
}

void Porter::add(Desk& desk, Letter purchase) {
  if (node_.gate.is_up) return post({.desk = desk.shared_from_this(), .purchase = std::move(purchase)});
  // Not by way of the thread, which may be waiting for a connection.
  node_.gate.count(GateResult::bypassed);
  forget_refusal(desk, std::get<Purchase>(purchase.command));
  desk.inbox().add(Inbox::Lane::slow, std::move(purchase));
  wiring_.wake_writer(desk);
}

void Porter::forget_refusal(Desk& desk, const Purchase& purchase) {
  if (!is_connected_) return;
  post({.desk = desk.shared_from_this(), .other = [purchase](Line& line) { line.forget_refusal(purchase); }});
}

void Porter::look_up(Desk& desk, Purchase purchase, Line::LookedUp done) {
  if (!is_connected_) return done({});
  post({.desk = desk.shared_from_this(),
        .other = [purchase = std::move(purchase), done = std::move(done)](Line& line) mutable {
          line.look_up(std::move(purchase), std::move(done));
        }});
}

void Porter::post(Errand errand) {
  std::unique_lock lock(mutex_);
  const bool can_wait = errand.purchase && wakes_soon_;
  errands_.push_back(std::move(errand));
  wakes_soon_ = true;
  lock.unlock();
  if (!can_wait) wakeup_.notify_one();
}

void Porter::run() {
  const auto awaits_writer = [](const auto& kept) { return kept.second.line.awaits_writer(); };
  for (bool is_last = false; !is_last || std::ranges::any_of(kept_, awaits_writer);) {
    is_last = stopping_;
    std::set<const Desk*> due;
    for (Errand& errand : await_errands()) {
      if (!errand.desk) continue;
      Line& line = kept_for(errand.desk).line;
      if (errand.purchase) line.add(std::move(*errand.purchase));
      if (errand.other) errand.other(line);
      due.insert(errand.desk.get());
    }
    const Deadline now = Steady::now();
    if (now >= scan_at_) find_new_sales();
    if (!node_.gate.is_up && now >= retry_at_ && !is_last) try_closing_breaker();
    // A few at a time, so that reconciling a thousand sales holds up no purchase.
    for (auto next = alarms_.begin(); next != alarms_.end() && next->first <= now && due.size() < 16; ++next)
      due.insert(next->second);
    if (is_last) {
      for (const auto& [desk, kept] : kept_) due.insert(desk);
    }
    for (const Desk* desk : due) serve(desk);
  }
}

std::vector<Porter::Errand> Porter::await_errands() {
  const Deadline wake_at = std::min(scan_at_, alarms_.empty() ? Deadline::max() : alarms_.begin()->first);
  std::unique_lock lock(mutex_);
  if (errands_.empty()) {
    wakes_soon_ = wake_at <= Steady::now() + kSoon;
    wakeup_.wait_until(lock, wake_at);
  }
  return std::exchange(errands_, {});
}

Porter::Kept& Porter::kept_for(const std::shared_ptr<Desk>& desk) {
  if (const auto known = kept_.find(desk.get()); known != kept_.end()) return known->second;
  Kept& kept = kept_.emplace(desk.get(), Kept{.line = Line(wiring_, desk)}).first->second;
  set_alarm(desk.get(), kept, {});
  return kept;
}

// So that the gate is warm before a sale opens.
void Porter::find_new_sales() {
  scan_at_ = Steady::now() + kScanInterval;
  for (const auto& desk : node_.catalogue.after(0)) {
    if (kept_.contains(desk.get())) continue;
    const auto snapshot = desk->snapshot();
    if (snapshot && snapshot->stage == Stage::live && snapshot->sale.exists()) kept_for(desk);
  }
}

void Porter::serve(const Desk* desk) {
  Kept& kept = kept_.at(desk);
  try {
    if (!is_connected_) {
      kept.line.bypass(true);
    } else if (stopping_) {
      kept.line.wind_down();
    } else {
      kept.line.work(node_.gate.is_up);
    }
  } catch (const GateError& error) {
    open_breaker(error);
    kept.line.bypass(!is_connected_ || stopping_);
  }
  const bool is_finished = kept.line.is_finished();
  set_alarm(desk, kept, is_finished ? Deadline::max() : kept.line.next_work());
  if (is_finished) kept_.erase(desk);
}

void Porter::set_alarm(const Desk* desk, Kept& kept, Deadline at) {
  alarms_.erase({kept.alarm, desk});
  kept.alarm = at;
  if (at != Deadline::max()) alarms_.emplace(at, desk);
}

void Porter::try_closing_breaker() try {
  if (!is_connected_) gate_->connect();
  is_connected_ = true;
  gate_->probe();
  log::info("the gate works again");
  for (auto& [desk, kept] : kept_) {
    kept.line.reconcile_soon();
    set_alarm(desk, kept, {});
  }
  node_.gate.is_up = true;
} catch (const GateError& error) {
  open_breaker(error);
}

void Porter::open_breaker(const GateError& error) {
  if (node_.gate.is_up.exchange(false))
    log::warn("the gate has failed, so purchases go straight to SQL: {}", error.what());
  node_.gate.failures.add();
  if (error.kind() != GateError::Kind::full) is_connected_ = false;
  retry_at_ = Steady::now() + kBreakerPause;
}

}  // namespace doorbuster
