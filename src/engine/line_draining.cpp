// A line's queues: take, have the writer decide, and only then settle.

#include <algorithm>

#include "engine/line.h"

namespace doorbuster {
namespace {

constexpr size_t kChunkSize = 1000;
constexpr Millis kLease = 500ms;
constexpr auto kClaimInterval = 20ms;

// Each visit is a script call for each bucket.
auto visit_interval(const Sale& sale) {
  return 2ms + (250us * sale.most_buckets());
}

}  // namespace

void Line::visit(const Sale& sale) {
  const Deadline now = Steady::now();
  const bool has_lease = now < lease_ends_;
  Queues queues = wiring_.gate.take(sale, has_lease ? kChunkSize : 0);

  const Instant clock_now = wiring_.node.clock.now();
  std::optional<QueuePosition> first;
  for (const auto& front : queues.fronts) {
    if (front && (!first || front < first)) first = front;
  }
  const bool has_work = first.has_value();
  const Instant oldest = first ? from_unix_ms(first->ms) : clock_now;
  desk_->set_queue_status({.depth = queues.depth,
                           .oldest = clock_now - std::min(oldest, clock_now),
                           .drift_repaired = queues.drift_repaired});
  collect([&](const Passage& passage) {
    const auto bucket = static_cast<size_t>(passage.bucket);
    const auto front = bucket < queues.fronts.size() ? queues.fronts[bucket] : std::nullopt;
    return !front || passage.position < *front || clock_now >= passage.deadline;
  });
  if (!queues.entries.empty()) hand_to_writer(std::move(queues.entries));

  // Whoever has the lease watches the queues until it ends, so no other node needs to.
  const bool can_write = !desk_->damaged() && !wiring_.node.health.trouble();
  release_unpermitted(first, can_write);
  visit_at_ = has_lease || has_work ? now + (can_write ? visit_interval(sale) : 100ms) : Deadline::max();
  if (!has_work || !can_write || now < claim_at_) return;
  const bool claimed = wiring_.gate.claim(sale, kLease);
  lease_ends_ = claimed ? now + kLease : Deadline{};
  claim_at_ = now + (claimed ? kLease / 4 : kClaimInterval);
  if (claimed && !has_lease) visit_at_ = now;
}

void Line::hand_to_writer(std::vector<QueueEntry> entries) {
  chunk_ = std::make_shared<Chunk>();
  chunk_->entries = std::move(entries);
  std::vector<Letter> letters;
  const Deadline now = Steady::now();
  for (const QueueEntry& entry : chunk_->entries) {
    for (const Attempt& attempt : entry.attempts) {
      letters.push_back(
          {.command = attempt.purchase,
           .done = [chunk = chunk_.get()](Answer answer) { chunk->answers.push_back(std::move(answer)); },
           .sent_at = now,
           .passage = Passage{.bucket = entry.bucket,
                              .position = entry.position,
                              .deadline = attempt.deadline,
                              .is_drained = true}});
    }
  }
  if (letters.empty()) {
    chunk_->is_answered = true;
    return wiring_.wake_line(desk_);
  }
  chunk_->answers.reserve(letters.size());
  // The writer answers them in order.
  letters.back().done = [chunk = chunk_, desk = desk_, &wake = wiring_.wake_line](Answer answer) {
    chunk->answers.push_back(std::move(answer));
    chunk->is_answered = true;
    wake(desk);
  };
  desk_->inbox().add_drained(std::move(letters));
  wiring_.wake_writer(*desk_);
}

void Line::finish_chunk(bool can_settle) {
  const std::shared_ptr<Chunk> chunk = std::exchange(chunk_, nullptr);
  if (!std::ranges::all_of(chunk->answers, &Answer::is_verdict)) {
    // They stay queued. Letting the lease run out gives a node that can reach SQL its chance.
    lease_ends_ = {};
    claim_at_ = Steady::now() + kLease + (2 * kClaimInterval);
    return;
  }
  auto answer = chunk->answers.begin();
  for (QueueEntry& entry : chunk->entries) {
    while (entry.refusals.size() < entry.attempts.size()) {
      const auto& error = (answer++)->outcome.error;
      entry.refusals.push_back(error && is_decided(error->code) ? std::optional(error->code) : std::nullopt);
    }
  }
  // Settled first, or a buyer's next purchase could find this one still undecided.
  try {
    const auto snapshot = desk_->snapshot();
    if (can_settle && snapshot->sale.exists()) settle(snapshot->sale, chunk->entries);
  } catch (const GateError&) {
    answer_waiters(*chunk);
    throw;
  }
  answer_waiters(*chunk);
  visit_at_ = {};
}

void Line::settle(const Sale& sale, std::span<const QueueEntry> decided) {
  const Units drift = wiring_.gate.settle(sale, decided, is_warm_, wiring_.node.clock.now());
  wiring_.node.gate.drift_repaired.add(static_cast<uint64_t>(drift));
  is_warm_ = true;
}

void Line::answer_waiters(Chunk& chunk) {
  auto next_answer = chunk.answers.begin();
  for (const QueueEntry& entry : chunk.entries) {
    for (const Attempt& attempt : entry.attempts) {
      Answer& answer = *next_answer++;
      const auto place = waiters_.find(attempt.purchase.buyer);
      if (place == waiters_.end()) continue;
      Waiter& waiter = place->second;
      if (waiter.passage.bucket != entry.bucket || waiter.passage.position != entry.position ||
          std::get<Purchase>(waiter.letter.command).key != attempt.purchase.key) {
        continue;
      }
      waiter.mark_own_win(answer);
      waiter.letter.done(std::move(answer));
      waiters_.erase(place);
    }
  }
  // A refusal may have put a repeat of its purchase in the inbox.
  wiring_.wake_writer(*desk_);
}

}  // namespace doorbuster
