#include "engine/recent_refusals.h"

#include <utility>

#include "base/hash.h"

namespace doorbuster {
namespace {

constexpr size_t kGenerationSize = 100'000;
constexpr auto kGenerationTime = 120s;

}  // namespace

uint64_t RecentRefusals::attempt_id(SaleNumber sale, std::string_view buyer, std::string_view key) {
  return sip_hash({keyed_hash(buyer), static_cast<uint64_t>(sale)}, key);
}

void RecentRefusals::remember(uint64_t attempt, Code code) {
  const std::lock_guard lock(mutex_);
  age();
  newer_[attempt] = code;
}

void RecentRefusals::forget(uint64_t attempt) {
  const std::lock_guard lock(mutex_);
  newer_.erase(attempt);
  older_.erase(attempt);
}

std::optional<Code> RecentRefusals::find(uint64_t attempt) {
  const std::lock_guard lock(mutex_);
  age();
  for (const auto* generation : {&newer_, &older_}) {
    if (const auto found = generation->find(attempt); found != generation->end()) return found->second;
  }
  return std::nullopt;
}

void RecentRefusals::age() {
  if (newer_.size() < kGenerationSize && Steady::now() < newer_since_ + kGenerationTime) return;
  older_ = std::exchange(newer_, {});
  newer_since_ = Steady::now();
}

}  // namespace doorbuster
