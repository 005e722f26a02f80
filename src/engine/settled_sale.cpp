#include "engine/settled_sale.h"

#include "base/log.h"

namespace doorbuster {
namespace {

constexpr auto kBookLifetime = 60s;

// Returns the buyer whose own command this is, if it is one.
std::string_view sender_of(const Command& command) {
  return std::visit(
      [](const auto& chosen) -> std::string_view {
        if constexpr (requires { chosen.sign_up; }) {
          return chosen.sign_up.buyer;
        } else if constexpr (requires { chosen.buyer.empty(); }) {
          return chosen.buyer;
        }
        return {};
      },
      command);
}

}  // namespace

void SettledSale::note_commands(const CommandBatch& batch, Instant now) {
  if (needs_book(batch)) book_expires_at_ = now + kBookLifetime;
}

void SettledSale::remember(FoldedLedger& ledger) {
  const Sale& sale = ledger.book().sale();
  doubts_ledger_ = false;
  participants_ = {.settled_at = present(sale.settled_at),
                   .buyers = ledger.buyer_filter(),
                   .signed_up = ledger.signed_up(),
                   .tickets = sale.draw ? sale.draw->tickets : nullptr};
}

bool SettledSale::needs_book(const CommandBatch& batch) const {
  return !batch.shop.empty() || std::ranges::any_of(batch.buyers, [&](const PendingCommand& pending) {
    const std::string_view buyer = sender_of(pending.command);
    return !participants_ || buyer.empty() || participants_->buyers->may_have(buyer) ||
           participants_->signed_up->may_have(buyer);
  });
}

bool SettledSale::can_serve(const Head& head, const CommandBatch& batch, bool has_book, Instant now) const {
  if (head.stage == Stage::live) return false;
  if (!takes_commands(head.stage) || !batch.purges.empty()) return true;
  return !doubts_ledger_ && !needs_book(batch) && (!has_book || now >= book_expires_at_);
}

Stage SettledSale::serve(Store& store, Head head, CommandBatch& batch, PollNumber poll) {
  if (head.stage == Stage::purging || (head.stage == Stage::settled && !batch.purges.empty()))
    head = purge_some(store);
  const auto& shown = outbox_.published();
  const bool shows_summary = shown && !shown->buyers_at_limit;  // only a book makes the filter
  if (!shows_summary || shown->tip != head.tip || shown->stage != head.stage || !handle_.is_sound()) {
    publish_summary(store, head);
  }
  outbox_.mark_caught_up(poll);
  if (!takes_commands(head.stage)) refuse_as_purged(batch);
  if (head.stage == Stage::purged) outbox_.answer_purges(batch);
  if (batch.has_commands() && !needs_book(batch)) answer_strangers(batch);
  return head.stage;
}

void SettledSale::publish_summary(Store& store, const Head& head) {
  Snapshot snapshot{.sale = store.summary(handle_.number), .tip = head.tip, .stage = head.stage};
  store.await_standby();
  if (participants_ &&
      (head.stage != Stage::settled || participants_->settled_at != snapshot.sale.settled_at))
    participants_.reset();
  if (participants_) snapshot.buyer_filter = participants_->buyers;
  if (participants_ && snapshot.sale.draw) snapshot.sale.draw->tickets = participants_->tickets;
  outbox_.publish(std::move(snapshot));
}

// To someone who took no part, a book without orders says the same as the whole one.
void SettledSale::answer_strangers(CommandBatch& batch) {
  const Book book(outbox_.published()->sale);
  std::vector<Outcome> outcomes;
  outcomes.reserve(batch.buyers.size());
  for (const PendingCommand& pending : batch.buyers)
    outcomes.push_back(book.decide(pending.command, {.now = present(book.sale().settled_at)}).outcome);
  outbox_.answer(batch, std::move(outcomes));
}

Head SettledSale::purge_some(Store& store) {
  auto lock = store.lock(handle_.number, LockWait::brief);
  if (!lock || lock->head.stage == Stage::live)
    throw StoreError(StoreError::Kind::conflict, "the sale changed under a purge");
  if (lock->head.stage == Stage::settled) {
    Sale summary = store.summary(handle_.number);
    summary.purged_at = lock->now;
    store.commit_purge_start(summary);
    lock->head.stage = Stage::purging;
  } else if (store.commit_purge_step(handle_.number)) {
    log::info("{}: purged", handle_.id);
    lock->head.stage = Stage::purged;
  }
  return lock->head;
}

void SettledSale::refuse_as_purged(CommandBatch& batch) {
  const Error id_taken{.code = Code::sale_exists, .detail = "a purged sale had this id, and keeps it"};
  std::vector<Outcome> outcomes;
  for (const auto* commands : {&batch.shop, &batch.buyers}) {
    for (const PendingCommand& pending : *commands)
      outcomes.push_back(
          {.error = std::holds_alternative<Create>(pending.command) ? id_taken : sale_purged()});
  }
  outbox_.answer(batch, std::move(outcomes));
}

}  // namespace doorbuster
