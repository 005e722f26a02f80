#pragma once

#include <functional>
#include <memory>

#include "base/check.h"
#include "engine/buyer_filter.h"
#include "sale/command.h"
#include "sale/sale.h"
#include "store/store.h"

namespace doorbuster {

// A sale as of a commit. Immutable, so any thread may read it.
struct Snapshot {
  Sale sale;
  Tip tip;
  Stage stage = Stage::live;
  // Null while only the writer can say who has orders.
  std::shared_ptr<const BuyerFilter> buyers;
  // Those who have been at a limit, and would only waste the gate's permits. Null likewise.
  std::shared_ptr<const BuyerFilter> spent_buyers;
};

struct Answer {
  Outcome outcome;
  std::shared_ptr<const Snapshot> snapshot{};  // at least as new as the outcome; may be null with an error

  bool is_verdict = true;  // false if the store kept the command from being judged

  // For a command whose success always has one.
  const Order& order() const { return present(outcome.order); }

  static Answer failure(Error error) { return {.outcome = {.error = std::move(error)}}; }
};

// Called exactly once, on any thread.
using Done = std::move_only_function<void(Answer)>;

inline Error busy(std::string why) {
  return {.code = Code::busy, .detail = std::move(why)};
}

inline Error buyer_has_another_purchase() {
  return busy("another purchase of yours is still undecided");
}

inline Error queue_full() {
  return busy("the queue is full");
}

// It was refused, and since then has become able to win.
inline Error lost_its_turn() {
  return busy("the purchase has lost its turn in the queue");
}

inline Error may_still_be_queued() {
  return {.code = Code::outcome_unknown,
          .detail = "the purchase may still be in the queue: send the same request again"};
}

inline Error damaged_sale() {
  return busy("this sale's stored data is damaged: see the log and the audit");
}

}  // namespace doorbuster
