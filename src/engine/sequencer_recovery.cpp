// What a sequencer does after a turn has failed: it finds out what became of its commit, rests, or refuses.

#include "base/log.h"
#include "engine/sequencer.h"

namespace doorbuster {

void Sequencer::recover(const StoreError& error) {
  using enum StoreError::Kind;
  log::debug("{}: a turn failed while {}: {}", handle_->id, name(state_), error.what());
  const bool was_committing = state_ == State::committing;
  if (was_committing) {
    enter(State::in_doubt);
    present(decided_).may_be_committed = error.kind() == unavailable;
  }
  switch (error.kind()) {
    case unavailable:
      // One broken connection is no outage: the writer opens another at once.
      if (was_committing && is_patient() && !std::exchange(present(decided_).has_broken_off, true)) return;
      return rest_through_outage();
    case conflict:
      if (!blocked_at_) log::warn("{}: {}", handle_->id, error.what());
      if (ledger_) blocked_at_ = ledger_->tip();
      if (holds_answers() ? !is_patient() : batch_.has_waited(kLockTimeout)) {
        context_.doubts_commits = true;
        refuse_all(busy("the sale is locked by another node"));
      }
      return backoff_.after_lock_conflict(context_.clock.now());
    case damaged: return mark_unsound(Condition::damaged, error);
    case too_new: return mark_unsound(Condition::too_new, error);
  }
}

void Sequencer::resolve_doubt(Store& store) {
  using enum DecidedBatch::Fate;
  DecidedBatch& batch = present(decided_);
  const auto lock = take_lock(store);
  const DecidedBatch::Fate fate = lock ? batch.fate(store, lock->head) : overtaken;
  if (fate == rolled_back && !batch.is_given_up) {
    batch.may_be_committed = false;
    return commit(store);
  }
  store.release();
  if (fate == committed) {
    store.await_standby();
    return finish_batch();
  }
  if (!batch.is_given_up) batch_ = std::move(batch.commands);  // to be decided afresh
  if (!batch.result.entries.empty()) return discard_book();
  decided_.reset();
}

// Refuses the sale's commands until a later turn finds its stored data usable.
void Sequencer::mark_unsound(Condition condition, const StoreError& error) {
  if (ledger_) settled_.doubt_ledger();
  give_up_commit(condition == Condition::damaged ? damaged_sale() : too_new_sale());
  // A book that stopped before too new a row is right as far as it goes, and makes each further look cheap.
  const bool stopped_within_row = ledger_ && ledger_->book().sale().seq != ledger_->tip().seq;
  if (condition == Condition::damaged || decided_ || stopped_within_row) drop_book();
  fall_behind();
  outbox_.withdraw_buyer_filter();
  if (handle_->condition.exchange(condition) != condition) log::error("{}: {}", handle_->id, error.what());
  context_.announce();
  backoff_.after_unusable_data(context_.clock.now());
  refuse_all(handle_->why_unsound());
}

// A batch in doubt waits a little for the store. Once given up it could not be sent again, and the book would
// go with it.
void Sequencer::rest_through_outage() {
  if (!is_patient()) give_up_commit(store_is_failing());
  refuse_undecided(store_is_failing());
  backoff_.after_outage(context_.clock.now());
}

bool Sequencer::is_patient() const {
  return holds_answers() && Steady::now() < present(decided_).decided_at + kLockTimeout;
}

// Answers the senders of a batch whose commit failed. They get `error` if it certainly rolled back.
void Sequencer::give_up_commit(const Error& error) {
  if (!holds_answers()) return;
  DecidedBatch& batch = present(decided_);
  batch.is_given_up = true;
  if (!batch.commands.shop.empty()) shop_refused_at_ = context_.clock.now();
  outbox_.withdraw_buyer_filter();
  outbox_.refuse(batch.commands, batch.may_be_committed ? commit_in_doubt() : error);
}

void Sequencer::refuse_all(const Error& error) {
  give_up_commit(error);
  refuse_undecided(error);
}

void Sequencer::refuse_undecided(const Error& error) {
  if (!batch_.shop.empty() || handle_->inbox.has_shop_commands()) shop_refused_at_ = context_.clock.now();
  do {
    outbox_.refuse(batch_, error);
    batch_ = handle_->inbox.take(true);
  } while (!batch_.empty());
}

}  // namespace doorbuster
