#include "engine/keeper.h"

#include "base/crypto.h"
#include "base/log.h"

namespace doorbuster {
namespace {

constexpr auto kRestAfterFailure = 200ms;
constexpr auto kRestWhenLocked = 50ms;
constexpr auto kLongestRest = 5s;
constexpr auto kPatienceForLock = 4500ms;
constexpr auto kAwakeTime = 60s;
// With a shared database even a refusal costs a read. Those that arrive within this time share one.
constexpr auto kQuietTime = 10ms;

double seconds_since(Deadline start) {
  return to_seconds(Steady::now() - start);
}

void log_milestone(const std::string& sale, const Entry& entry) {
  if (!entry.order && !entry.note && entry.type != EntryType::sale_sold_out)
    log::info("{}: {}", sale, name(entry.type));
  if (entry.order && entry.type == EntryType::payment_refund_due) {
    log::warn("{}: a refund is due on order {}", sale, entry.order->id.text());
  }
}

}  // namespace

Instant Keeper::now() const {
  return std::max(node_.clock.now(), replica_ ? replica_->book().time() : Instant{});
}

Instant Keeper::up_since(Instant now) const {
  return std::max(node_.health.up_since(now), std::min(now, turned_away_at_));
}

Instant Keeper::next_turn() const {
  if (unfinished_ || in_doubt_ || desk_->is_behind() || !mail_.empty() || desk_->inbox().has_shop_mail()) {
    return rest_until_;
  }
  const auto mail_in = desk_->inbox().ready_in();
  if (mail_in == 0ms) return std::max(rest_until_, quiet_until_);
  return std::max(rest_until_, std::min(next_deadline(), mail_in ? node_.clock.now() + *mail_in : kNever));
}

Instant Keeper::next_deadline() const {
  if (!replica_) return kNever;
  if (stage_ != Stage::live) return last_mail_at_ + kAwakeTime;
  return replica_->book().next_deadline(up_since(node_.clock.now()));
}

void Keeper::take_turn(Store& store) {
  const Instant clock_now = node_.clock.now();
  // The clock may have been put back since these were set.
  if (rest_until_ > clock_now + kLongestRest || quiet_until_ > clock_now + kQuietTime)
    rest_until_ = quiet_until_ = {};
  if (desk_->damaged() && clock_now < rest_until_) return refuse_all(damaged_sale());
  if (clock_now < next_turn()) return;

  // Both are taken before the head is read, so the head is newer than either.
  const PollNumber poll = desk_->behind_at();
  if (mail_.empty()) mail_ = desk_->inbox().take();
  if (mail_.has_commands()) last_mail_at_ = clock_now;

  // While no other node writes, there is nothing to catch up on before the lock.
  if (std::exchange(writes_alone_, false) && !desk_->is_behind() && mail_.purges.empty() &&
      !decide_cheaply()) {
    return write_batch(store);
  }

  const bool knows_head = !node_.shares_database && replica_ && !unfinished_;
  const auto head = knows_head ? Head{.tip = replica_->tip(), .stage = stage_, .cursors = cursors_}
                               : store.head(desk_->number());
  if (!head || (!knows_head && head->id != desk_->id())) {
    log::error("{}: the database no longer has this sale", desk_->id());
    node_.catalogue.retire(*desk_);
    return node_.announce();
  }
  const bool unneeded = !mail_.has_commands() && (!replica_ || clock_now >= last_mail_at_ + kAwakeTime);
  stage_ = head->stage;
  if (stage_ >= Stage::purging || (stage_ == Stage::settled && (unneeded || !mail_.purges.empty()))) {
    run_asleep(store, *head, poll);
  } else {
    run_live(store, *head, poll);
  }
}

void Keeper::run_live(Store& store, const Head& head, PollNumber poll) {
  if (stage_ == Stage::live) {
    for (Done& done : std::exchange(mail_.purges, {})) {
      done(Answer::failure({.code = Code::wrong_state, .detail = "only a settled sale can be purged"}));
    }
  }
  // Catching up before locking keeps the lock short.
  if (!reach(store, head)) return;
  publish_book();
  mark_caught_up(poll);
  auto verdicts = decide_cheaply();
  if (!verdicts) return write_batch(store);
  if (node_.shares_database && mail_.has_commands()) quiet_until_ = node_.clock.now() + kQuietTime;
  answer(std::move(verdicts->outcomes));
}

std::optional<Verdicts> Keeper::decide_cheaply() const {
  if (in_doubt_) return std::nullopt;
  const Instant at = now();
  return decide_without_writing(replica_->book(), mail_,
                                {.now = at, .up_since = up_since(at), .cursors = cursors_});
}

bool Keeper::reach(Store& store, const Head& head) {
  if (!replica_) replica_ = std::make_unique<Replica>(desk_->number());
  set_cursors(head.cursors);
  unfinished_ = true;
  const Replica::Progress progress = replica_->catch_up(store, head.tip);
  if (progress == Replica::Progress::forked) {
    log::error("{}: the database has lost or rewritten entries up to {}; following the database", desk_->id(),
               replica_->tip().seq);
    replica_.reset();
    withdraw_buyers();
  }
  unfinished_ = progress != Replica::Progress::there;
  return !unfinished_;
}

void Keeper::write_batch(Store& store) {
  // Waiting again for a holder that has written nothing since would only stall the writer's other sales.
  const Tip known = replica_->tip();
  const Deadline asked_at = Steady::now();
  const auto lock = store.lock(desk_->number(), stuck_at_ == known ? Patience::none : Patience::brief);
  node_.metrics.lock_wait_seconds.observe(seconds_since(asked_at));
  stuck_at_.reset();
  if (!lock || lock->head.stage >= Stage::purging || !reach(store, lock->head)) {
    unfinished_ = true;  // the next turn sorts it out, with the same mail
    return store.release();
  }
  in_doubt_ = false;
  desk_->inbox().add_shop_mail(mail_);  // a payment that came during the wait goes before any expiry

  const Instant at = std::max(lock->now, replica_->book().time());
  const std::vector<Stock> stock_before = replica_->book().sale().stock;
  Verdicts verdicts =
      decide_and_apply(*replica_, mail_, {.now = at, .up_since = up_since(at), .cursors = cursors_});
  if (mail_.has_slow) desk_->inbox().rest_slow_lane();
  if (verdicts.entries.empty() && verdicts.cursors == cursors_) {
    store.release();
  } else {
    const Deadline began_at = Steady::now();
    const auto id =
        verdicts.entries.empty() ? replica_->tip().batch : static_cast<BatchId>(random_number() >> 1U);
    store.commit({.parent = replica_->tip(),
                  .id = id,
                  .entries = verdicts.entries,
                  .stock_before = stock_before,
                  .after = &replica_->book().sale(),
                  .cursors = verdicts.cursors});
    set_cursors(std::move(verdicts.cursors));
    replica_->committed(id);
    rest_when_damaged_ = {};
    node_.metrics.commit_seconds.observe(seconds_since(began_at));
    node_.metrics.batch_entries.observe(static_cast<double>(verdicts.entries.size()));
  }
  if (replica_->book().sale().settled_at) stage_ = Stage::settled;
  writes_alone_ = node_.shares_database && lock->head.tip == known && stage_ == Stage::live;
  // In this order: whoever hears an answer must find it in the snapshot too.
  publish_book();
  answer(std::move(verdicts.outcomes));
  for (const Entry& entry : verdicts.entries) {
    // Nobody must be woken for pretend money.
    if (entry.type == EntryType::payment_refund_due && published_->sale.terms->rehearsal) continue;
    node_.metrics.entries.at(static_cast<size_t>(entry.type)).add();
    log_milestone(desk_->id(), entry);
  }
}

void Keeper::run_asleep(Store& store, Head head, PollNumber poll) {
  replica_.reset();
  if (head.stage == Stage::purging || (head.stage == Stage::settled && !mail_.purges.empty()))
    head = purge_some(store);
  stage_ = head.stage;
  if (!published_ || published_->buyers || published_->tip != head.tip || published_->stage != head.stage) {
    publish({.sale = store.summary(desk_->number()), .tip = head.tip, .stage = head.stage});
  }
  in_doubt_ = false;
  unfinished_ = head.stage == Stage::purging;
  mark_caught_up(poll);
  if (head.stage < Stage::purging) return;

  std::vector<Outcome> outcomes;
  for (const auto* letters : {&mail_.shop, &mail_.buyers}) {
    for (const Letter& letter : *letters) {
      const Error taken{.code = Code::sale_exists,
                        .detail = "a purged sale had this id, and ids are never reused"};
      outcomes.push_back({.error = std::holds_alternative<Create>(letter.command) ? taken : sale_purged()});
    }
  }
  answer(std::move(outcomes));
  if (unfinished_) return;
  for (Done& done : std::exchange(mail_.purges, {})) done({.outcome = {}, .snapshot = published_});
}

Head Keeper::purge_some(Store& store) {
  auto lock = store.lock(desk_->number(), Patience::brief);
  if (!lock || lock->head.stage == Stage::live)
    throw StoreError(StoreError::Kind::conflict, "the sale changed under a purge");
  if (lock->head.stage == Stage::settled) {
    Sale summary = store.summary(desk_->number());
    summary.purged_at = lock->now;
    store.commit_purge_start(summary);
    lock->head.stage = Stage::purging;
  } else if (store.commit_purge_step(desk_->number())) {
    log::info("{}: purged", desk_->id());
    lock->head.stage = Stage::purged;
  }
  return lock->head;
}

void Keeper::fail(const StoreError& error) {
  const bool damaged = error.kind() == StoreError::Kind::damaged;
  // There is no undo: a book that is ahead of the database is thrown away and folded again.
  if (replica_ && (damaged || replica_->has_uncommitted())) {
    if (!unfinished_ && !damaged) {
      in_doubt_ = true;
      refuse_mail({.code = Code::outcome_unknown,
                   .detail = "the store failed in mid-write: send the same request again"});
    }
    replica_.reset();
    unfinished_ = true;
    withdraw_buyers();
  }
  switch (error.kind()) {
    case StoreError::Kind::unavailable: return turn_away(busy("the store is failing"));
    case StoreError::Kind::conflict:
      if (!stuck_at_) log::warn("{}: {}", desk_->id(), error.what());
      if (replica_) stuck_at_ = replica_->tip();
      // The next turn tries again with the same mail: a frozen node's lock lasts only seconds.
      if (mail_.waited(kPatienceForLock)) refuse_all(busy("the sale is locked by another node"));
      rest_until_ = node_.clock.now() + kRestWhenLocked;
      return;
    case StoreError::Kind::damaged:
      log::error("{}: {}", desk_->id(), error.what());
      desk_->set_damaged(true);
      node_.announce();
      rest_when_damaged_ = std::clamp<Millis>(2 * rest_when_damaged_, kRestAfterFailure, kLongestRest);
      rest_until_ = node_.clock.now() + rest_when_damaged_;
      return turn_away(damaged_sale());
  }
}

void Keeper::turn_away(const Error& error) {
  refuse_all(error);
  rest_until_ = std::max(rest_until_, node_.clock.now() + kRestAfterFailure);
}

void Keeper::refuse_all(const Error& error) {
  if (!mail_.shop.empty() || desk_->inbox().has_shop_mail()) turned_away_at_ = node_.clock.now();
  for (refuse_mail(error); !(mail_ = desk_->inbox().take(true)).empty();) refuse_mail(error);
}

void Keeper::set_cursors(Cursors cursors) {
  cursors_ = std::move(cursors);
  desk_->set_latest_cursor_ms(cursors_.latest().ms);
}

void Keeper::fall_asleep() {
  last_mail_at_ = {};
}

void Keeper::publish(Snapshot snapshot) {
  desk_->publish(published_ = std::make_shared<const Snapshot>(std::move(snapshot)));
  ++node_.publications;
  desk_->set_damaged(false);
  node_.announce();
}

void Keeper::publish_book() {
  auto buyers = in_doubt_ ? nullptr : replica_->buyers();
  if (published_ && published_->tip == replica_->tip() && published_->buyers == buyers) return;
  publish({.sale = replica_->book().sale(),
           .tip = replica_->tip(),
           .stage = stage_,
           .buyers = std::move(buyers),
           .spent_buyers = replica_->spent_buyers()});
}

// The last snapshot still serves pages, but no buyer is refused on its word.
void Keeper::withdraw_buyers() {
  if (!published_ || !published_->buyers) return;
  publish({.sale = published_->sale, .tip = published_->tip, .stage = published_->stage});
}

void Keeper::mark_caught_up(PollNumber poll) {
  if (!desk_->is_behind()) return;
  desk_->mark_caught_up(poll);
  node_.announce();
}

void Keeper::answer(std::vector<Outcome> outcomes, bool are_verdicts) {
  auto outcome = outcomes.begin();
  for (auto* letters : {&mail_.shop, &mail_.buyers}) {
    for (Letter& letter : *letters) {
      const auto* purchase = std::get_if<Purchase>(&letter.command);
      if (const auto& error = outcome->error;
          purchase != nullptr && !letter.passage && error && is_decided(error->code)) {
        node_.refusals.remember(RecentRefusals::attempt_id(desk_->number(), purchase->buyer, purchase->key),
                                error->code);
      }
      letter.done({.outcome = std::move(*outcome++), .snapshot = published_, .is_verdict = are_verdicts});
    }
    letters->clear();
  }
  mail_.has_slow = false;
}

void Keeper::refuse_mail(const Error& error) {
  answer(std::vector<Outcome>(mail_.shop.size() + mail_.buyers.size(), {.error = error}), false);
  for (Done& done : std::exchange(mail_.purges, {})) done(Answer::failure(error));
}

}  // namespace doorbuster
