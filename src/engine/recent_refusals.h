#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "base/error.h"
#include "base/time.h"
#include "sale/order.h"

namespace doorbuster {

// Why queued purchases lost, kept a while for buyers who were told "queued" and have yet to poll.
// It judges nothing: forgetting one only makes the buyer send the purchase again.
class RecentRefusals {
 public:
  static uint64_t attempt_id(SaleNumber sale, std::string_view buyer, std::string_view key);

  void remember(uint64_t attempt, Code code);
  void forget(uint64_t attempt);
  std::optional<Code> find(uint64_t attempt);

 private:
  void age();

  std::mutex mutex_;
  std::unordered_map<uint64_t, Code> newer_;
  std::unordered_map<uint64_t, Code> older_;
  Deadline newer_since_ = Steady::now();
};

}  // namespace doorbuster
