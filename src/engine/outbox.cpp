#include "engine/outbox.h"

namespace doorbuster {

void Outbox::publish(Snapshot snapshot) {
  // Even a hidden sale joins, since nothing is published when its time to be seen comes.
  if (const Sale& sale = snapshot.sale;
      sale.exists() && (!published_ || published_->sale.terms != sale.terms || sale.settled_at)) {
    const bool is_ever_shown = !sale.is_discarded && !sale.purged_at && !sale.terms->rehearsal;
    context_.campaigns.set(handle_.number, is_ever_shown ? sale.terms->campaign : "");
  }
  published_ = std::make_shared<const Snapshot>(std::move(snapshot));
  handle_.published.set(published_);
  handle_.condition = Condition::sound;
  ++context_.publications;
  for (SaleSet* changed : context_.change_sets) changed->add(handle_);
  context_.announce();
}

void Outbox::withdraw_buyer_filter() {
  if (!published_ || !published_->buyer_filter) return;
  publish({.sale = published_->sale, .tip = published_->tip, .stage = published_->stage});
}

void Outbox::mark_caught_up(PollNumber poll) {
  if (!handle_.freshness.is_behind()) return;
  handle_.freshness.mark_caught_up(poll);
  context_.announce();
}

void Outbox::answer(CommandBatch& batch, std::vector<Outcome> outcomes) {
  deliver(batch, std::move(outcomes), true);
}

void Outbox::answer_purges(CommandBatch& batch, const std::optional<Error>& error) {
  for (Done& done : std::exchange(batch.purges, {}))
    done({.outcome = {.error = error}, .snapshot = published_});
}

void Outbox::refuse(CommandBatch& batch, const Error& error) {
  deliver(batch, std::vector<Outcome>(batch.size(), {.error = error}), false);
  answer_purges(batch, error);
}

void Outbox::deliver(CommandBatch& batch, std::vector<Outcome> outcomes, bool were_decided) {
  auto outcome = outcomes.begin();
  for (auto* commands : {&batch.shop, &batch.buyers}) {
    for (PendingCommand& pending : *commands) {
      // The gate remembers the refusals of the purchases that went through it.
      const auto* purchase = pending.slot ? nullptr : std::get_if<Purchase>(&pending.command);
      if (const auto refusal = outcome->refusal(); purchase != nullptr && refusal) {
        context_.refusals.remember(RecentRefusals::attempt_id(handle_.number, purchase->buyer, purchase->key),
                                   *refusal);
      }
      pending.done({.outcome = std::move(*outcome++), .snapshot = published_, .was_decided = were_decided});
    }
    commands->clear();
  }
  batch.has_slow_lane = false;
}

}  // namespace doorbuster
