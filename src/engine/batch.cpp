#include "engine/batch.h"

#include "base/crypto.h"

namespace doorbuster {
namespace {

constexpr int kMaxExpiriesPerBatch = 1000;
constexpr int kMaxServedPerBatch = 4000;  // of a draw or a waiting list

bool is_refusal(const Decision& decision) {
  return decision.outcome.error && is_decided(decision.outcome.error->code);
}

// Decides letters in their order, and tracks how far that takes the gate's queues.
class Judge {
 public:
  explicit Judge(const Circumstances& given) : cursors(given.cursors), given_(given) {}

  Decision decide(const Book& book, const Letter& letter) {
    if (steady_now_ > letter.sent_at + kLongestQueueing) return dropped();
    Decision decision = book.decide(letter.command, {.now = given_.now, .random = random_number()});
    return letter.passage ? pass(*letter.passage, std::move(decision)) : std::move(decision);
  }

  Cursors cursors;

 private:
  static Decision dropped() {
    return Decision::refuse(busy("the request was dropped after 120 s in the queue"));
  }

  // A queued attempt gets one chance to win, however many times the gate hands it out.
  Decision pass(const Passage& passage, Decision decision) {
    // Attempts that were admitted together share a position, so drained ones look at the old cursors.
    const bool was_judged =
        (passage.is_drained ? given_.cursors : cursors).has_passed(passage.bucket, passage.position);
    if (passage.is_drained) cursors.advance(passage.bucket, passage.position);
    if (given_.now >= passage.deadline) return decision.entry ? dropped() : std::move(decision);
    if (was_judged) {
      return decision.entry ? Decision::refuse(lost_its_turn()) : std::move(decision);
    }
    // The gate failed before this one's turn, and may bring it back. Moving the cursor makes the refusal
    // final, at the price of the turns of any that are still queued ahead of it.
    if (is_refusal(decision)) cursors.advance(passage.bucket, passage.position);
    return decision;
  }

  const Circumstances& given_;
  Deadline steady_now_ = Steady::now();
};

}  // namespace

std::optional<Verdicts> decide_without_writing(const Book& book, const Mail& mail,
                                               const Circumstances& given) {
  if (book.next_deadline(given.up_since) <= given.now) return std::nullopt;
  Judge judge(given);
  Verdicts verdicts;
  for (const auto* letters : {&mail.shop, &mail.buyers}) {
    for (const Letter& letter : *letters) {
      Decision decision = judge.decide(book, letter);
      if (decision.entry || judge.cursors != given.cursors) return std::nullopt;
      verdicts.outcomes.push_back(std::move(decision.outcome));
    }
  }
  return verdicts;
}

Verdicts decide_and_apply(Replica& replica, const Mail& mail, const Circumstances& given) {
  const Book& book = replica.book();
  Judge judge(given);
  Verdicts verdicts;
  verdicts.outcomes.reserve(mail.shop.size() + mail.buyers.size());
  verdicts.entries.reserve(mail.shop.size() + mail.buyers.size());

  const auto write = [&](std::optional<Entry> entry) {
    if (entry) replica.apply_own(verdicts.entries.emplace_back(std::move(*entry)));
    return entry.has_value();
  };
  int served = 0;
  const auto write_what_is_due = [&] {
    while (auto entry = book.due({.now = given.now, .random = random_number()})) {
      const bool is_service = entry->order || entry->note;
      if (is_service && ++served > kMaxServedPerBatch) return;
      write(std::move(entry));
    }
  };
  const auto decide_all = [&](const std::vector<Letter>& letters) {
    for (const Letter& letter : letters) {
      Decision decision = judge.decide(book, letter);
      verdicts.outcomes.push_back(std::move(decision.outcome));
      if (write(std::move(decision.entry))) write_what_is_due();
    }
  };

  write_what_is_due();
  decide_all(mail.shop);
  for (int count = 0; count < kMaxExpiriesPerBatch && write(book.overdue(given.now, given.up_since));)
    ++count;
  write_what_is_due();  // what came back goes to the waiting list
  decide_all(mail.buyers);
  verdicts.cursors = std::move(judge.cursors);
  return verdicts;
}

}  // namespace doorbuster
