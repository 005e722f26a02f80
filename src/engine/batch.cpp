#include "engine/batch.h"

#include "base/crypto.h"
#include "engine/errors.h"
#include "gate/gate.h"

namespace doorbuster {
namespace {

constexpr int kMaxExpiriesPerBatch = 1000;
constexpr int kMaxServedPerBatch = 2000;  // of a draw or a waiting list

// Decides commands one after the other, and tracks how far that takes the gate's queues.
class Decider {
 public:
  explicit Decider(const BatchContext& given) : cursors(given.cursors), given_(given) {}

  Decision decide(const Book& book, const PendingCommand& pending) {
    if (steady_now_ > pending.sent_at + kMaxQueueTime) return dropped();
    Decision decision = book.decide(pending.command, {.now = given_.now, .random = random_number()});
    if (decision.entry) decision.entry->actor = pending.actor;
    return pending.slot ? apply_cursors(*pending.slot, std::move(decision)) : std::move(decision);
  }

  QueueCursors cursors;

 private:
  static Decision dropped() {
    return Decision::refuse(busy("the request was dropped after 120 s in the queue"));
  }

  // A seal does not cover the position, so whoever can write to Redis could drive a cursor out of range.
  bool could_be_admitted(const QueueSlot& slot) const {
    return slot.position.ms <= to_unix_ms(slot.deadline) ||
           slot.position.ms <= given_.cursors.latest().ms + 1 + Gate::kLatestAdmissionMs;
  }

  // Gives a queued attempt one chance to win, however many times the gate hands it out.
  Decision apply_cursors(const QueueSlot& slot, Decision decision) {
    if (!could_be_admitted(slot))
      return decision.entry || decision.outcome.refusal() ? Decision::refuse(lost_queue_position())
                                                          : std::move(decision);
    // Attempts that were admitted together share a position, so drained ones look at the old cursors.
    const bool cursor_has_passed =
        (slot.is_drained ? given_.cursors : cursors).has_passed(slot.bucket, slot.position);
    if (slot.is_drained) cursors.advance(slot.bucket, slot.position);
    if (given_.now >= slot.deadline) return decision.entry ? dropped() : std::move(decision);
    if (cursor_has_passed) {
      return decision.entry ? Decision::refuse(lost_queue_position()) : std::move(decision);
    }
    // If the gate failed before this attempt's turn, it may bring the attempt back. Moving the cursor makes
    // the refusal final, at the price of the turns of any attempts that are still queued ahead of it.
    if (decision.outcome.refusal()) cursors.advance(slot.bucket, slot.position);
    return decision;
  }

  const BatchContext& given_;
  Deadline steady_now_ = Steady::now();
};

}  // namespace

std::optional<BatchResult> decide_without_writing(const Book& book, const CommandBatch& batch,
                                                  const BatchContext& given) {
  if (book.next_deadline(given.up_since) <= given.now) return std::nullopt;
  Decider decider(given);
  BatchResult result;
  for (const auto* commands : {&batch.shop, &batch.buyers}) {
    for (const PendingCommand& pending : *commands) {
      Decision decision = decider.decide(book, pending);
      if (decision.entry || decider.cursors != given.cursors) return std::nullopt;
      result.outcomes.push_back(std::move(decision.outcome));
    }
  }
  return result;
}

BatchResult decide_and_apply(FoldedLedger& ledger, const CommandBatch& batch, const BatchContext& given) {
  const Book& book = ledger.book();
  Decider decider(given);
  BatchResult result;
  result.outcomes.reserve(batch.shop.size() + batch.buyers.size());
  result.entries.reserve(batch.shop.size() + batch.buyers.size());

  const auto write = [&](std::optional<Entry> entry) {
    if (entry) ledger.apply_own(result.entries.emplace_back(std::move(*entry)));
    return entry.has_value();
  };
  int served = 0;
  const auto write_what_is_due = [&] {
    while (auto entry = book.due({.now = given.now, .random = random_number()})) {
      const bool serves_a_sign_up = entry->type == EntryType::order_reserved || entry->note;
      if (serves_a_sign_up && ++served > kMaxServedPerBatch) return;
      write(std::move(entry));
    }
  };
  const auto decide_all = [&](const std::vector<PendingCommand>& commands) {
    for (const PendingCommand& pending : commands) {
      Decision decision = decider.decide(book, pending);
      result.outcomes.push_back(std::move(decision.outcome));
      if (write(std::move(decision.entry))) write_what_is_due();
    }
  };

  write_what_is_due();
  decide_all(batch.shop);
  for (int count = 0; count < kMaxExpiriesPerBatch && write(book.overdue(given.now, given.up_since));)
    ++count;
  write_what_is_due();  // what came back goes to the waiting list
  decide_all(batch.buyers);
  result.cursors = std::move(decider.cursors);
  return result;
}

}  // namespace doorbuster
