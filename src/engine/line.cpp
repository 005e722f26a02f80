// A line's purchases: in through the gate, or around it.

#include "engine/line.h"

#include <algorithm>

#include "gate/buckets.h"

namespace doorbuster {
namespace {

using enum Admission::Verdict;

// A script call costs Redis as much as ten attempts do, so calls wait for company.
constexpr auto kAdmitInterval = 1ms;
constexpr auto kReconcileInterval = 1s;
constexpr auto kRefillDelay = 20ms;  // after a bucket was found dry

constexpr auto kPatienceWithoutPermit = 5s;

const Purchase& purchase_in(const Letter& letter) {
  return std::get<Purchase>(letter.command);
}

}  // namespace

void Line::Waiter::mark_own_win(Answer& answer) const {
  const auto& order = answer.outcome.order;
  if (!order) return;
  const bool is_newer =
      order->id.seq > seq_when_sent && order->created_at + kLongestQueueing >= passage.deadline;
  answer.outcome.replayed = is_repeat || (answer.outcome.replayed && !is_newer);
}

void Line::look_up(Purchase purchase, LookedUp done) {
  lookups_.push_back(std::move(purchase));
  looked_up_.push_back(std::move(done));
}

Deadline Line::next_work() const {
  return std::min({reconcile_at_, chunk_ ? Deadline::max() : visit_at_,
                   arrivals_.empty() && admit_at_ < Steady::now() ? Deadline::max() : admit_at_});
}

void Line::work(bool may_admit) {
  if (chunk_ && chunk_->is_answered) finish_chunk(true);
  const auto snapshot = desk_->snapshot();
  const Deadline now = Steady::now();
  const bool exists = snapshot && snapshot->sale.exists();
  if (!exists || snapshot->stage != Stage::live || desk_->retired()) {
    bypass(true);
    if (exists && !chunk_) wiring_.gate.erase(snapshot->sale);
    erased_ = !chunk_ && (exists || desk_->retired());
    visit_at_ = reconcile_at_ = now + kReconcileInterval;
    return;
  }
  const Sale& sale = snapshot->sale;
  if (now >= reconcile_at_) {
    settle(sale, {});
    reconcile_at_ = now + kReconcileInterval;
    visit_at_ = std::min(visit_at_, now);  // in case the node that admitted something has died
  }
  if (!may_admit) bypass(false);
  if (!arrivals_.empty() && now >= admit_at_) admit(sale);
  if (!forgettable_.empty()) wiring_.gate.forget_refusals(sale, std::exchange(forgettable_, {}));
  if (!lookups_.empty()) answer_lookups(sale);
  if (!chunk_ && Steady::now() >= visit_at_) visit(sale);
}

void Line::admit(const Sale& sale) {
  const Deadline steady_now = Steady::now();
  const Instant now = wiring_.node.clock.now();
  std::vector<Attempt> attempts;
  attempts.reserve(arrivals_.size());
  for (const Letter& letter : arrivals_)
    attempts.push_back({.purchase = purchase_in(letter), .deadline = now + kLongestQueueing});
  const auto waiter_for = [&](size_t i, const Admission& admission) {
    return Waiter{.letter = std::move(arrivals_[i]),
                  .passage = {.bucket = admission.bucket,
                              .position = admission.position,
                              .deadline = attempts[i].deadline},
                  .is_repeat = admission.verdict == repeat,
                  .seq_when_sent = sale.seq};
  };

  // Past every cursor, even if the database's clock has gone back.
  const int64_t earliest_ms = std::max(to_unix_ms(now), desk_->latest_cursor_ms() + 1);
  std::vector<Admission> admissions;
  try {
    admissions = wiring_.gate.admit(sale, attempts, wiring_.queue_limit, now, earliest_ms);
  } catch (const GateError& error) {
    if (!error.may_have_run()) throw;
    for (size_t i = 0; i < arrivals_.size(); ++i) {
      wiring_.node.gate.count(GateResult::bypassed);
      const Admission at_worst{
          .bucket = bucket_of(attempts[i].purchase.buyer, sale.terms->buckets),
          .position = {.ms = earliest_ms + Gate::kLatestAdmissionMs, .serial = INT64_MAX}};
      send_to_writer(waiter_for(i, at_worst), Inbox::Lane::slow);
    }
    arrivals_.clear();
    throw;
  }

  GateMetrics& metrics = wiring_.node.gate;
  for (size_t i = 0; i < arrivals_.size(); ++i) {
    const Admission::Verdict verdict = admissions[i].verdict;
    if (verdict == admitted || verdict == repeat) {
      metrics.count(verdict == admitted ? GateResult::admitted : GateResult::repeat);
      waiters_.emplace(std::move(attempts[i].purchase.buyer), waiter_for(i, admissions[i]));
      if (waiters_.size() == 1 || steady_now < lease_ends_) visit_at_ = std::min(visit_at_, steady_now);
    } else if (verdict == no_permit || verdict == cold) {
      // Only the book refuses: the units may be in other buckets, or just have come back.
      metrics.count(GateResult::no_permit);
      unpermitted_.push_back({.letter = std::move(arrivals_[i]), .behind_ms = earliest_ms});
      visit_at_ = std::min(visit_at_, steady_now + kAdmitInterval);
      reconcile_at_ = std::min(reconcile_at_, steady_now + kRefillDelay);
    } else {
      metrics.count(GateResult::busy);
      arrivals_[i].done(
          Answer::failure(verdict == queue_is_full ? queue_full() : buyer_has_another_purchase()));
    }
  }
  arrivals_.clear();
  admit_at_ = steady_now + kAdmitInterval;
}

void Line::release_unpermitted(std::optional<QueuePosition> front, bool can_write) {
  for (; !unpermitted_.empty(); unpermitted_.pop_front()) {
    Letter& letter = unpermitted_.front().letter;
    if (!front || front->ms > unpermitted_.front().behind_ms) {
      desk_->inbox().add(Inbox::Lane::slow, std::move(letter));
      wiring_.wake_writer(*desk_);
    } else if (!can_write || Steady::now() > letter.sent_at + kPatienceWithoutPermit) {
      letter.done(Answer::failure(busy("every free unit has a purchase queued for it")));
    } else {
      return;
    }
  }
}

void Line::answer_lookups(const Sale& sale) {
  const std::vector<AttemptRecord> records = wiring_.gate.look_up(sale, lookups_, wiring_.node.clock.now());
  for (size_t i = 0; i < records.size(); ++i) looked_up_[i](records[i]);
  lookups_.clear();
  looked_up_.clear();
}

void Line::bypass(bool is_lost) {
  for (Letter& letter : std::exchange(arrivals_, {})) {
    wiring_.node.gate.count(GateResult::bypassed);
    forget_refusal(purchase_in(letter));
    desk_->inbox().add(Inbox::Lane::slow, std::move(letter));
    wiring_.wake_writer(*desk_);
  }
  if (!is_lost) return;
  release_unpermitted(std::nullopt, true);
  forgettable_.clear();
  for (LookedUp& done : std::exchange(looked_up_, {})) done({});
  lookups_.clear();
  if (chunk_ && chunk_->is_answered) finish_chunk(false);
  if (!chunk_) collect([](const Passage& /*passage*/) { return true; });
  reconcile_at_ = visit_at_ = Steady::now() + kReconcileInterval;
}

void Line::wind_down() {
  if (chunk_ && chunk_->is_answered) finish_chunk(true);
  bypass(true);
}

void Line::collect(const std::function<bool(const Passage&)>& has_left) {
  for (auto next = waiters_.begin(); next != waiters_.end();) {
    const auto place = next++;
    if (has_left(place->second.passage))
      send_to_writer(std::move(waiters_.extract(place).mapped()), Inbox::Lane::from_gate);
  }
}

void Line::send_to_writer(Waiter waiter, Inbox::Lane lane) {
  Letter letter{
      .command = std::move(waiter.letter.command), .sent_at = Steady::now(), .passage = waiter.passage};
  letter.done = [waiter = std::move(waiter)](Answer answer) mutable {
    waiter.mark_own_win(answer);
    if (!answer.is_verdict) answer.outcome.error = may_still_be_queued();
    waiter.letter.done(std::move(answer));
  };
  desk_->inbox().add(lane, std::move(letter));
  wiring_.wake_writer(*desk_);
}

}  // namespace doorbuster
