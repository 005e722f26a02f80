#include "engine/head_poller.h"

#include <pthread.h>

#include <algorithm>

namespace doorbuster {
namespace {

constexpr auto kShortestInterval = 10ms;
constexpr auto kIdleInterval = 50ms;  // bounds how late a node hears of a start fired on another
constexpr auto kRetryPause = 200ms;
constexpr auto kStandbyProofInterval = 1s;

// Reading all live sales is spaced out by this much for each, which keeps it near 1% of a core.
constexpr auto kIntervalPerSale = 200us;
constexpr auto kFollowAfterRequest = 30s;
constexpr auto kFollowAfterChange = 2s;
constexpr size_t kMaxListed = 1000;

}  // namespace

void HeadPoller::start() {
  poll();
  // Any other sale is loaded before long, and then joins its campaign by itself.
  for (const auto& [sale, campaign] : store_->past_campaigns()) context_.campaigns.add_if_new(sale, campaign);
  if (!context_.shares_database) return store_.reset();
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  pthread_setname_np(thread_.native_handle(), "head poller");
}

void HeadPoller::stop() {
  thread_ = {};
}

PollNumber HeadPoller::follow(SaleHandle& sale) {
  if (!context_.shares_database) return 0;
  // Of a crowd's requests, only the first after each poll takes the lock.
  if (const PollNumber listed_in = sale.listed_in_poll; listed_in > begun_) return listed_in;
  const std::lock_guard lock(mutex_);
  followed_[sale.number] = Steady::now() + kFollowAfterRequest;
  return sale.listed_in_poll = begun_ + 1;
}

PollNumber HeadPoller::demand(SaleHandle* sale) {
  if (!context_.shares_database) return 0;
  const PollNumber next = sale == nullptr ? begun_ + 1 : follow(*sale);
  hurry();
  return next;
}

PollNumber HeadPoller::demand_all() {
  if (!context_.shares_database) return 0;
  std::unique_lock lock(mutex_);
  wants_all_ = true;
  const PollNumber next = begun_ + 1;
  lock.unlock();
  hurry();
  return next;
}

void HeadPoller::hurry() {
  if (demanded_ || demanded_.exchange(true)) return;
  const std::lock_guard lock(mutex_);
  wakeup_.notify_one();
}

void HeadPoller::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const Deadline began_at = Steady::now();
    try {
      poll();
      prove_commits();
      context_.health.report_success(this);
      context_.health.beat(context_.clock.now());
    } catch (const StoreError& error) {
      store_->release();
      demanded_ = true;  // those who waited for this poll wait for the next
      revision_ = 0;     // what comes back may be an older copy
      context_.metrics.store_failures.add();
      context_.health.report_failure(this, error.what());
      std::this_thread::sleep_for(kRetryPause);
    }
    std::this_thread::sleep_until(began_at + kShortestInterval);
    std::unique_lock lock(mutex_);
    wakeup_.wait_until(lock, stop, began_at + kIdleInterval, [&] { return demanded_.load(); });
  }
}

// A database that answers reads may still be unable to commit, and then the node is not ready.
void HeadPoller::prove_commits() {
  if (context_.doubts_commits) {
    store_->try_commit();
    context_.doubts_commits = false;
  } else if (const Deadline now = Steady::now(); now >= prove_standby_at_) {
    store_->await_standby();
    prove_standby_at_ = now + kStandbyProofInterval;
  }
}

HeadPoller::Plan HeadPoller::begin_poll() {
  const Deadline now = Steady::now();
  const std::lock_guard lock(mutex_);
  Plan plan{.is_awaited = demanded_.exchange(false)};
  plan.number = ++begun_;
  std::erase_if(followed_, [&](const auto& sale) {
    const bool has_finished = sale.first <= newest_ && !live_.contains(sale.first);
    return has_finished || sale.second < now;
  });
  for (const auto& [sale, until] : followed_) {
    if (live_.contains(sale)) plan.listed.push_back(sale);
  }
  plan.reads_all = std::exchange(wants_all_, false) || revision_ == 0 || now >= read_all_at_ ||
                   plan.listed.size() > kMaxListed;
  if (plan.reads_all) plan.listed.clear();
  return plan;
}

Heads HeadPoller::read_heads(Plan& plan) {
  const Deadline asked_at = Steady::now();
  Heads found = store_->heads({.revision = revision_,
                               .above = plan.reads_all ? std::nullopt : std::optional(newest_),
                               .listed = plan.listed});
  if (context_.shares_database) context_.clock.set(found.now, Steady::now() - asked_at);
  if (found.revision >= revision_) return found;
  revision_ = 0;  // the database was restored
  plan.reads_all = true;
  return store_->heads({});
}

void HeadPoller::poll() {
  store_->ensure_ready();
  Plan plan = begin_poll();
  const Heads found = read_heads(plan);
  // Whoever repeats a discard takes a 404 for its success, so a failover must not bring the sale back.
  const auto is_newly_discarded = [&](const Head& head) {
    return head.stage == Stage::discarded && !context_.catalogue.is_dormant_at(head) &&
           !context_.catalogue.find(head.id);
  };
  if (std::ranges::any_of(found.heads, is_newly_discarded)) store_->await_standby();

  // A sale that should have been listed and was not is gone; its sequencer makes sure.
  std::vector<SaleNumber> expected = plan.listed;
  if (plan.reads_all) expected.assign(live_.begin(), live_.end());
  if (revision_ == 0) {
    for (const auto& sale : context_.catalogue.after(newest_ = 0)) expected.push_back(sale.number);
  }
  std::vector<SaleNumber> seen;
  std::vector<SaleNumber> changed;
  for (const Head& head : found.heads) {
    seen.push_back(head.number);
    newest_ = std::max(newest_, head.number);
    if (compare(head, plan.number)) changed.push_back(head.number);
  }
  std::ranges::sort(seen);
  for (const SaleNumber sale : expected) {
    if (std::ranges::binary_search(seen, sale)) continue;
    live_.erase(sale);
    if (const auto handle = context_.catalogue.find(sale)) send_to_catch_up(*handle, plan.number);
  }

  const Deadline now = Steady::now();
  if (plan.reads_all) read_all_at_ = now + (kIntervalPerSale * live_.size());
  revision_ = found.revision;
  finished_ = plan.number;
  // A demand can slip in while the poll begins, and be served by it.
  if (plan.is_awaited || demanded_) context_.announce();
  const std::lock_guard lock(mutex_);
  for (const SaleNumber sale : changed) followed_[sale] = std::max(followed_[sale], now + kFollowAfterChange);
}

bool HeadPoller::compare(const Head& head, PollNumber poll) {
  if (head.stage == Stage::live) {
    live_.insert(head.number);
  } else {
    live_.erase(head.number);
    const bool is_at_rest =
        head.stage == Stage::settled || head.stage == Stage::purged || head.stage == Stage::discarded;
    if (poll == 1 && is_at_rest) {
      context_.catalogue.add_dormant(head);
      return false;
    }
    if (context_.catalogue.is_dormant_at(head)) return false;
  }
  const auto handle = context_.catalogue.adopt(head.number, head.id);
  const auto shown = handle->snapshot();
  if (shown && shown->tip == head.tip && shown->stage == head.stage) return false;
  send_to_catch_up(*handle, poll);
  return shown != nullptr;
}

void HeadPoller::send_to_catch_up(SaleHandle& handle, PollNumber poll) {
  handle.freshness.mark_behind(poll);
  wake_(handle);
}

}  // namespace doorbuster
