#pragma once

#include <array>
#include <atomic>

#include "base/metrics.h"
#include "base/time.h"

namespace doorbuster {

// What this node's HTTP threads see of one sale. Thread-safe.
class Traffic {
 public:
  // Each thread counts on a cache line of its own, or nearly.
  void count_request() {
    static std::atomic<size_t> threads{0};
    thread_local const size_t shard = threads++ % kShards;
    requests_.at(shard).counter.add();
  }
  uint64_t requests() const {
    uint64_t sum = 0;
    for (const Shard& shard : requests_) sum += shard.counter.value();
    return sum;
  }

  // For a sale whose CAPTCHA depends on the load: call it for each request.
  void weigh(int64_t most_per_second, Deadline now) {
    if (now + kRushTime < rush_until_.load() + 1s) return;
    if (Deadline end = window_end_; now >= end && window_end_.compare_exchange_strong(end, now + 1s))
      in_window_ = 0;
    if (++in_window_ > most_per_second) rush_until_ = now + kRushTime;
  }
  bool is_rush(Deadline now) const { return now < rush_until_.load(); }

  Counter limited;  // by a rate limit or the capacity
  Counter queued;
  Histogram decision_seconds{Histogram::kSeconds};

 private:
  static constexpr size_t kShards = 8;
  static constexpr Seconds kRushTime = 60s;

  struct alignas(64) Shard {
    Counter counter;
  };

  std::array<Shard, kShards> requests_;
  std::atomic<Deadline> window_end_;
  std::atomic<int64_t> in_window_{0};
  std::atomic<Deadline> rush_until_;
};

}  // namespace doorbuster
