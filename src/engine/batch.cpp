#include "engine/batch.h"

#include "base/crypto.h"

namespace doorbuster {
namespace {

constexpr int kMaxExpiriesPerBatch = 1000;
constexpr auto kLongestQueueing = 120s;

Decision decide(const Book& book, const Letter& letter, Instant now, Deadline steady_now) {
  if (steady_now > letter.sent_at + kLongestQueueing) {
    return Decision::refuse(busy("the request was dropped after 120 s in the queue"));
  }
  return book.decide(letter.command, {.now = now, .random = random_number()});
}

}  // namespace

std::optional<Verdicts> decide_without_writing(const Book& book, const Mail& mail, Instant now,
                                               Instant up_since) {
  if (book.next_deadline(up_since) <= now) return std::nullopt;
  const Deadline steady_now = Steady::now();
  Verdicts verdicts;
  for (const auto* letters : {&mail.shop, &mail.buyers}) {
    for (const Letter& letter : *letters) {
      Decision decision = decide(book, letter, now, steady_now);
      if (decision.entry) return std::nullopt;
      verdicts.outcomes.push_back(std::move(decision.outcome));
    }
  }
  return verdicts;
}

Verdicts decide_and_apply(Replica& replica, const Mail& mail, Instant now, Instant up_since) {
  const Book& book = replica.book();
  const Deadline steady_now = Steady::now();
  Verdicts verdicts;
  verdicts.outcomes.reserve(mail.shop.size() + mail.buyers.size());
  verdicts.entries.reserve(mail.shop.size() + mail.buyers.size());

  const auto write = [&](std::optional<Entry> entry) {
    if (entry) replica.apply_own(verdicts.entries.emplace_back(std::move(*entry)));
    return entry.has_value();
  };
  const auto write_what_is_due = [&] {
    while (write(book.due(now))) {
    }
  };
  const auto decide_all = [&](const std::vector<Letter>& letters) {
    for (const Letter& letter : letters) {
      Decision decision = decide(book, letter, now, steady_now);
      verdicts.outcomes.push_back(std::move(decision.outcome));
      if (write(std::move(decision.entry))) write_what_is_due();
    }
  };

  write_what_is_due();
  decide_all(mail.shop);
  for (int count = 0; count < kMaxExpiriesPerBatch && write(book.overdue(now, up_since));) ++count;
  decide_all(mail.buyers);
  return verdicts;
}

}  // namespace doorbuster
