#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <thread>

#include "engine/node.h"

namespace doorbuster {

// Learns what other nodes wrote, with one query for the heads of all live sales. Whoever must not be
// stale waits for the next poll to begin and finish; thousands share it, and polls have a bounded
// rate, so the database does not feel the size of the crowd.
class Follower {
 public:
  // `wake` gives a desk's writer a turn.
  Follower(Node& node, std::unique_ptr<Store> store, std::function<void(Desk&)> wake)
      : node_(node), store_(std::move(store)), wake_(std::move(wake)) {}

  // Polls once, throwing StoreError if that fails, and goes on polling if the database is shared.
  void start();
  void stop();

  // The number of a poll that has not begun, and soon will.
  PollNumber demand();
  PollNumber finished() const { return finished_; }

 private:
  void run(const std::stop_token& stop);
  void poll();

  Node& node_;
  std::unique_ptr<Store> store_;
  std::function<void(Desk&)> wake_;

  std::atomic<PollNumber> begun_{0};
  std::atomic<PollNumber> finished_{0};
  std::atomic<bool> demanded_{false};
  std::mutex mutex_;
  std::condition_variable_any wakeup_;

  // The thread's own.
  int64_t revision_ = 0;       // 0 makes the next poll read every sale
  std::set<SaleNumber> live_;  // in the last poll

  std::jthread thread_;
};

}  // namespace doorbuster
