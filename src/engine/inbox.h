// The commands that wait for one sale's sequencer. Each kind of sender has a bounded lane of its own, so
// that no crowd can keep a payment out.

#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string_view>
#include <vector>

#include "engine/command_batch.h"
#include "engine/undecided_purchases.h"

namespace doorbuster {

// Whether the command is a payment or comes from the operator. Those go before every buyer's.
bool is_from_shop(const Command& command);

// Thread-safe. A call that returns an error has not taken `done`.
class Inbox {
 public:
  // The lanes for purchases that come by way of the gate's driver.
  enum class Lane : uint8_t {
    from_gate,  // the purchase has left the gate's queue, and the book is to say how it ended
    slow,       // the purchase has no permit: those that have one go first, and SQL gets only a trickle
  };

  explicit Inbox(size_t queue_limit) : undecided_(queue_limit) {}

  // For the HTTP threads.

  // A purchase joins its buyer's undecided one if the two are the same, and is otherwise `busy`.
  std::optional<Error> add(Command command, Done& done, std::string_view actor = {});
  // For the question that ends a long poll. News or a stop ends them all at once, and each was accepted
  // when it came, so their lane has no limit but that on connections.
  void add_woken(Command question, Done done);
  std::optional<Error> add_purge(Done& done);
  // Counts a purchase as undecided, as add() does, but returns it for the caller to take through the gate.
  // Returns nothing if it joined another.
  Result<std::optional<PendingCommand>> begin_purchase(Purchase purchase, Done& done);

  // Whether the buyer has an undecided purchase: with this key, if one is given.
  bool has_undecided(std::string_view buyer, std::string_view key = {}) const;
  // Calls `done` once that purchase is decided, which may be at once.
  void follow(std::string_view buyer, std::string_view key, Done done);
  // Counts the purchases that are queued, at the gate or in a batch.
  size_t undecided() const { return undecided_count_.load(std::memory_order_acquire); }

  // For the gate's driver.

  void add(Lane lane, PendingCommand purchase);
  // These are decided in one batch. Requires that the last lot has been taken.
  void add_drained(std::vector<PendingCommand> purchases);

  // For the sequencer.

  bool has_shop_commands() const;
  // Returns how long it is until take() has something, or nothing if the inbox is empty.
  std::optional<Millis> ready_in() const;
  // Removes a batch of bounded size. With `hurry` the slow lane does not wait.
  CommandBatch take(bool hurry = false);
  // Adds the shop's latest commands, and the latest purchases, to a batch that was taken a while ago.
  void top_up(CommandBatch& batch);
  // Keeps the slow lane shut for a moment. Call it when its purchases have cost the sale's lock.
  void rest_slow_lane();

 private:
  std::optional<Error> queue_purchase(Purchase purchase, Done& done);
  Result<std::optional<PendingCommand>> open_purchase(Purchase purchase, Done& done, uint64_t serial);
  void close_purchase(const std::string& buyer, Answer answer);

  mutable std::mutex mutex_;
  std::deque<PendingCommand> shop_;
  std::deque<PendingCommand> own_orders_;  // buyers' cancellations, and their questions about orders
  std::deque<PendingCommand> sign_ups_;    // all that concerns the draw and the waiting list
  std::deque<PendingCommand> woken_;
  std::deque<PendingCommand> purchases_;
  std::vector<PendingCommand> drained_;
  std::deque<PendingCommand> from_gate_;
  std::deque<PendingCommand> slow_;
  std::vector<Done> purges_;
  Deadline slow_rests_until_;
  uint64_t purchases_queued_ = 0;  // ever, in purchases_
  UndecidedPurchases undecided_;
  std::atomic<size_t> undecided_count_{0};
};

}  // namespace doorbuster
