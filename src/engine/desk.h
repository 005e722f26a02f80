#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>

#include "engine/gate_status.h"
#include "engine/inbox.h"
#include "engine/snapshot.h"
#include "engine/traffic.h"

namespace doorbuster {

// Heads polls are numbered from 1 in the order in which they begin.
using PollNumber = uint64_t;

// Where other threads meet a sale's writer: commands go in, and snapshots come out. Thread-safe.
class Desk : public std::enable_shared_from_this<Desk> {
 public:
  Desk(SaleNumber number, std::string id, size_t queue_limit)
      : number_(number), id_(std::move(id)), inbox_(queue_limit) {}

  SaleNumber number() const { return number_; }
  const std::string& id() const { return id_; }
  Inbox& inbox() { return inbox_; }
  Traffic& traffic() { return traffic_; }

  // Null until the sale is loaded.
  std::shared_ptr<const Snapshot> snapshot() const {
    const std::lock_guard lock(mutex_);
    return snapshot_;
  }
  // Changes with the snapshot, so that a reader with a copy need not lock to know it is current.
  uint64_t version() const { return version_.load(std::memory_order_acquire); }
  void publish(std::shared_ptr<const Snapshot> snapshot) {
    const std::lock_guard lock(mutex_);
    snapshot_.swap(snapshot);
    version_.fetch_add(1, std::memory_order_release);
  }

  // A poll that finds another head in the database marks the desk; the writer clears the mark.
  void mark_behind(PollNumber poll) { behind_at_ = poll; }
  PollNumber behind_at() const { return behind_at_; }
  void mark_caught_up(PollNumber poll) { caught_up_with_ = poll; }
  bool is_behind() const { return caught_up_with_ < behind_at_; }
  // Whether the snapshot has all that polls up to this finished one saw.
  bool reflects(PollNumber poll) const { return caught_up_with_ >= std::min(poll, behind_at_.load()); }

  QueueStatus queue_status() const {
    const std::lock_guard lock(mutex_);
    return queue_status_;
  }
  void set_queue_status(QueueStatus status) {
    const std::lock_guard lock(mutex_);
    queue_status_ = status;
  }

  // Of the gate's queues.
  int64_t latest_cursor_ms() const { return latest_cursor_ms_; }
  void set_latest_cursor_ms(int64_t ms) { latest_cursor_ms_ = ms; }

  // For a sale that a restored database no longer has.
  void retire() { retired_ = true; }
  bool retired() const { return retired_; }

  // For a sale whose stored data cannot be used.
  void set_damaged(bool damaged) { damaged_ = damaged; }
  bool damaged() const { return damaged_; }

  // True if the desk was not already waiting for a turn.
  bool claim_turn() { return !wants_turn_.exchange(true); }
  void begin_turn() { wants_turn_ = false; }

 private:
  SaleNumber number_;
  std::string id_;
  Inbox inbox_;
  Traffic traffic_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Snapshot> snapshot_;
  QueueStatus queue_status_;
  std::atomic<int64_t> latest_cursor_ms_{0};
  std::atomic<uint64_t> version_{0};
  std::atomic<PollNumber> behind_at_{0};
  std::atomic<PollNumber> caught_up_with_{0};
  std::atomic<bool> retired_{false};
  std::atomic<bool> damaged_{false};
  std::atomic<bool> wants_turn_{false};
};

}  // namespace doorbuster
