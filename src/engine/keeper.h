#pragma once

#include <memory>
#include <optional>

#include "engine/batch.h"
#include "engine/desk.h"
#include "engine/node.h"
#include "engine/replica.h"

namespace doorbuster {

// Keeps one sale on this node: follows its ledger, decides its mail a batch at a time, and publishes
// what is committed. It has no thread of its own; one writer gives it turns.
//
// A settled sale sleeps, with only its summary in memory, until a command needs its orders.
class Keeper {
 public:
  Keeper(Node& node, std::shared_ptr<Desk> desk) : node_(node), desk_(std::move(desk)) {}

  // Does a bounded piece of work. After it throws StoreError, call fail().
  void take_turn(Store& store);
  void fail(const StoreError& error);

  // Answers all that waits with `error`, and rests for a moment.
  void turn_away(const Error& error);

  // When, by the node's clock, it wants a turn even if no mail comes.
  Instant next_turn() const;
  bool has_mail() const { return !mail_.empty() || desk_->inbox().ready_in().has_value(); }

  bool is_settled_and_awake() const { return replica_ && stage_ != Stage::live; }
  void fall_asleep();

 private:
  Instant now() const;
  Instant next_deadline() const;
  Instant up_since(Instant now) const;
  std::optional<Verdicts> decide_cheaply() const;
  void run_live(Store& store, const Head& head, PollNumber poll);
  void run_asleep(Store& store, Head head, PollNumber poll);
  bool reach(Store& store, const Head& head);
  void write_batch(Store& store);
  Head purge_some(Store& store);

  void set_cursors(Cursors cursors);
  void publish(Snapshot snapshot);
  void publish_book();
  void withdraw_buyers();
  void mark_caught_up(PollNumber poll);
  void answer(std::vector<Outcome> outcomes, bool are_verdicts = true);
  void refuse_mail(const Error& error);
  void refuse_all(const Error& error);

  Node& node_;
  std::shared_ptr<Desk> desk_;
  std::unique_ptr<Replica> replica_;
  Stage stage_ = Stage::live;
  Cursors cursors_;
  std::shared_ptr<const Snapshot> published_;
  Mail mail_;                    // taken, and not yet answered
  bool unfinished_ = true;       // loading or purging
  bool in_doubt_ = false;        // a commit's outcome is unknown until we hold the lock again
  Instant rest_until_;           // after a failure
  Instant quiet_until_;          // after a turn that only read
  bool writes_alone_ = false;    // the last turn wrote, and no other node had
  std::optional<Tip> stuck_at_;  // where the ledger ended when the lock could not be had
  Instant turned_away_at_;       // when the shop was last refused: its retries get a grace period
  Instant last_mail_at_;
  Millis rest_when_damaged_{};
};

}  // namespace doorbuster
