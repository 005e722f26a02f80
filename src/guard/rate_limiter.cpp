#include "guard/rate_limiter.h"

#include <algorithm>
#include <thread>

#include "base/hash.h"

namespace doorbuster {

RateLimiter::RateLimiter(int64_t per_second, size_t buckets) : RateLimiter(per_second, 1s, 2s, buckets) {}

RateLimiter::RateLimiter(int64_t count, Seconds period, Seconds burst, size_t buckets)
    : cost_(std::chrono::nanoseconds(period) / std::max<int64_t>(count, 1)),
      burst_(burst),
      buckets_(count > 0 ? buckets : 0) {}

Steady::duration RateLimiter::wait_for(std::string_view key, Deadline now) {
  if (!is_on()) return 0ns;
  const uint64_t hash = keyed_hash(key);
  const auto tag = static_cast<uint32_t>(hash >> 32U);
  Bucket& bucket = buckets_[static_cast<uint32_t>(hash) % static_cast<uint32_t>(buckets_.size())];

  while (bucket.locked.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
  auto slot = static_cast<size_t>(std::ranges::find(bucket.tags, tag) - bucket.tags.begin());
  if (slot == Bucket::kSlots) {
    slot = static_cast<size_t>(std::ranges::min_element(bucket.rested_at) - bucket.rested_at.begin());
    bucket.tags[slot] = tag;
    bucket.rested_at[slot] = now;
  }
  const Deadline rested_at = std::max(bucket.rested_at[slot], now) + cost_;
  const Steady::duration wait = std::max(0ns, rested_at - now - burst_);
  if (wait == 0ns) bucket.rested_at[slot] = rested_at;
  bucket.locked.clear(std::memory_order_release);
  return wait;
}

}  // namespace doorbuster
