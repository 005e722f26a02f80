#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "engine/node.h"
#include "gate/gate.h"

namespace doorbuster {

// One sale's way through the gate, on the porter's thread: it admits this node's purchases, drains
// the queues into the sale's writer while it has the lease, and keeps the permits true.
//
// A purchase waits here while it is queued. If this node drains it, it is answered from that batch.
// Otherwise, once it has left the queue, it goes to this node's writer, whose book says how it ended.
class Line {
 public:
  using LookedUp = std::move_only_function<void(AttemptRecord)>;

  struct Wiring {
    Node& node;
    Gate& gate;
    int64_t queue_limit;
    std::function<void(Desk&)> wake_writer;
    std::function<void(const std::shared_ptr<Desk>&)> wake_line;  // from any thread
  };

  Line(const Wiring& wiring, std::shared_ptr<Desk> desk) : wiring_(wiring), desk_(std::move(desk)) {}

  void add(Letter purchase) { arrivals_.push_back(std::move(purchase)); }
  void look_up(Purchase purchase, LookedUp done);

  // For a purchase that goes around the gate: its buyer's posted refusal is old news.
  void forget_refusal(Purchase purchase) { forgettable_.push_back(std::move(purchase)); }

  // Does what is due. After it throws GateError, call bypass().
  void work(bool may_admit);
  // Sends purchases straight to the writer: new ones, and also queued ones if the gate `is_lost`.
  void bypass(bool is_lost);

  // For a node that is stopping: settles what the writer has decided, and bypasses the rest.
  void wind_down();
  void reconcile_soon() { reconcile_at_ = {}; }

  Deadline next_work() const;
  bool awaits_writer() const { return chunk_ != nullptr; }
  // The sale is over, and its keys are gone.
  bool is_finished() const { return erased_ && arrivals_.empty() && lookups_.empty() && !chunk_; }

 private:
  struct Waiter {
    Letter letter;
    Passage passage;
    bool is_repeat = false;
    Seq seq_when_sent = 0;

    // The book calls it a replay whenever someone else decided it first.
    void mark_own_win(Answer& answer) const;
  };
  // It waits for those who were queued before it, and then takes the slow lane.
  struct Unpermitted {
    Letter letter;
    int64_t behind_ms = 0;
  };
  // What was taken and is with the writer.
  struct Chunk {
    std::vector<QueueEntry> entries;
    std::vector<Answer> answers;
    std::atomic<bool> is_answered{false};
  };

  // line.cpp
  void admit(const Sale& sale);
  void release_unpermitted(std::optional<QueuePosition> front, bool can_write);
  void answer_lookups(const Sale& sale);
  void collect(const std::function<bool(const Passage&)>& has_left);
  void send_to_writer(Waiter waiter, Inbox::Lane lane);

  // line_draining.cpp
  void visit(const Sale& sale);
  void hand_to_writer(std::vector<QueueEntry> entries);
  void finish_chunk(bool can_settle);
  void settle(const Sale& sale, std::span<const QueueEntry> decided);
  void answer_waiters(Chunk& chunk);

  const Wiring& wiring_;
  std::shared_ptr<Desk> desk_;

  std::vector<Letter> arrivals_;
  std::unordered_map<std::string, Waiter, KeyedHash, std::equal_to<>> waiters_;  // by buyer
  std::deque<Unpermitted> unpermitted_;
  std::vector<Purchase> forgettable_;
  std::vector<Purchase> lookups_;
  std::vector<LookedUp> looked_up_;
  std::shared_ptr<Chunk> chunk_;

  Deadline admit_at_;
  Deadline visit_at_;
  Deadline reconcile_at_;
  Deadline claim_at_;
  Deadline lease_ends_;
  bool is_warm_ = false;
  bool erased_ = false;
};

}  // namespace doorbuster
