// How the queues are drained: take attempts, have the sequencer decide them, and only then acknowledge them.

#include <algorithm>

#include "base/log.h"
#include "engine/gate/gate_queue.h"

namespace doorbuster {
namespace {

constexpr size_t kLotSize = 1000;
constexpr Millis kLease = 500ms;
constexpr auto kClaimInterval = 20ms;
constexpr auto kFullLookInterval = 100ms;

// A look at all the queues is a script call for each bucket.
auto drain_interval(const Sale& sale) {
  return 2ms + (250us * sale.most_buckets());
}

}  // namespace

void GateQueue::drain(const Sale& sale) {
  const Deadline now = Steady::now();
  const bool has_lease = now < lease_ends_;
  if (has_lease || !has_first_stayed(sale, now)) look_at_queues(sale, has_lease ? kLotSize : 0);

  // Whoever has the lease watches the queues until it ends, so no other node needs to.
  const bool has_work = first_.has_value();
  const bool can_write = handle_->is_sound() && !wiring_.context.health.why_not_ready();
  release_those_without_permit(first_.transform([](const First& first) { return first.position; }),
                               can_write);
  const auto interval =
      std::max<Steady::duration>(drain_interval(sale), can_write ? gather_time() / 2 : 100ms);
  drain_at_ = has_lease || has_work ? now + interval : Deadline::max();
  if (!has_work || !can_write || now < claim_at_) return;
  const bool claimed = wiring_.gate.claim(sale, kLease);
  lease_ends_ = claimed ? now + kLease : Deadline{};
  claim_at_ = now + (claimed ? kLease / 4 : kClaimInterval);
  if (claimed && !has_lease) drain_at_ = now;
}

// Every lot has the first attempt in it, so while that is there one bucket speaks for all.
bool GateQueue::has_first_stayed(const Sale& sale, Deadline now) const {
  return first_ && sale.most_buckets() > 1 && now < first_->seen_at + kFullLookInterval &&
         wiring_.gate.front(sale, first_->bucket) == first_->position;
}

void GateQueue::look_at_queues(const Sale& sale, size_t most) {
  Queues queues = wiring_.gate.take(sale, most);
  first_.reset();
  for (Bucket bucket = 0; const auto& front : queues.fronts) {
    if (front && (!first_ || *front < first_->position))
      first_ = {.position = *front, .bucket = bucket, .seen_at = Steady::now()};
    ++bucket;
  }
  const Instant now = wiring_.context.clock.now();
  handle_->gate.depth = queues.depth;
  handle_->gate.oldest = first_ ? std::max(0ms, now - from_unix_ms(first_->position.ms)) : 0ms;
  handle_->gate.drift_repaired = queues.drift_repaired;
  ask_book_about([&](const QueueSlot& slot) {
    const auto bucket = static_cast<size_t>(slot.bucket);
    const auto front = bucket < queues.fronts.size() ? queues.fronts[bucket] : std::nullopt;
    return !front || slot.position < *front || now >= slot.deadline;
  });
  if (!queues.groups.empty()) hand_to_writer(std::move(queues.groups));
}

void GateQueue::hand_to_writer(std::vector<AttemptGroup> groups) {
  lot_ = std::make_shared<DrainedLot>();
  lot_->groups = std::move(groups);
  std::vector<PendingCommand> purchases;
  const Deadline now = Steady::now();
  for (const AttemptGroup& group : lot_->groups) {
    for (const Attempt& attempt : group.attempts) {
      purchases.push_back(
          {.command = attempt.purchase,
           .done = [lot = lot_.get()](Answer answer) { lot->answers.push_back(std::move(answer)); },
           .sent_at = now,
           .slot = QueueSlot{.bucket = group.bucket,
                             .position = group.position,
                             .deadline = attempt.deadline,
                             .is_drained = true}});
    }
  }
  if (purchases.empty()) {
    lot_->is_answered = true;
    return wiring_.wake_queue(handle_);
  }
  log::debug("{}: drained {} purchases from the gate", handle_->id, purchases.size());
  lot_->answers.reserve(purchases.size());
  // The sequencer answers them in order.
  purchases.back().done = [lot = lot_, handle = handle_, &wake = wiring_.wake_queue](Answer answer) {
    lot->answers.push_back(std::move(answer));
    lot->is_answered = true;
    wake(handle);
  };
  handle_->inbox.add_drained(std::move(purchases));
  wiring_.wake_writer(*handle_);
}

void GateQueue::finish_lot(bool can_acknowledge) {
  const std::shared_ptr<DrainedLot> lot = std::exchange(lot_, nullptr);
  if (!std::ranges::all_of(lot->answers, &Answer::was_decided)) {
    // They stay queued. Letting the lease run out gives a node that can reach SQL its chance.
    lease_ends_ = {};
    claim_at_ = Steady::now() + kLease + (2 * kClaimInterval);
    return;
  }
  auto answer = lot->answers.begin();
  for (AttemptGroup& group : lot->groups) {
    while (group.refusals.size() < group.attempts.size())
      group.refusals.push_back((answer++)->outcome.refusal());
  }
  // Acknowledging comes first, or a buyer's next purchase could find this one still undecided.
  try {
    const auto snapshot = handle_->snapshot();
    if (can_acknowledge && snapshot->sale.exists()) acknowledge(snapshot->sale, lot->groups);
  } catch (const GateError&) {
    answer_queued(*lot);
    throw;
  }
  answer_queued(*lot);
  drain_at_ = {};
}

void GateQueue::acknowledge(const Sale& sale, std::span<const AttemptGroup> decided) {
  const Units drift = wiring_.gate.acknowledge(sale, decided, is_warm_, wiring_.context.clock.now());
  wiring_.context.gate.drift_repaired.add(static_cast<uint64_t>(drift));
  is_warm_ = true;
}

void GateQueue::answer_queued(DrainedLot& lot) {
  auto next_answer = lot.answers.begin();
  for (const AttemptGroup& group : lot.groups) {
    for (const Attempt& attempt : group.attempts) {
      Answer& answer = *next_answer++;
      const auto place = queued_.find(attempt.purchase.buyer);
      if (place == queued_.end()) continue;
      QueuedPurchase& queued = place->second;
      if (queued.slot.bucket != group.bucket || queued.slot.position != group.position ||
          std::get<Purchase>(queued.pending.command).key != attempt.purchase.key) {
        continue;
      }
      queued.mark_own_win(answer);
      queued.pending.done(std::move(answer));
      queued_.erase(place);
    }
  }
  // A refusal may have put a repeat of its purchase in the inbox.
  wiring_.wake_writer(*handle_);
}

}  // namespace doorbuster
