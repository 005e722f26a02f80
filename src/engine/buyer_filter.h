#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace doorbuster {

// The buyers who have orders in a sale, as hashes. One thread adds, and any number read without a
// lock. It never misses a buyer who was added before the reader got its snapshot; a false hit only
// sends a stranger to the writer.
class BuyerFilter {
 public:
  explicit BuyerFilter(size_t slots = 64) : slots_(slots) {}

  bool may_have(std::string_view buyer) const;

  // Replaces `filter` with a larger one when it fills. Readers keep the old one with their old snapshot.
  static void add(std::shared_ptr<BuyerFilter>& filter, std::string_view buyer);

 private:
  // Where `hash` is, or the empty slot where it would go.
  size_t place_of(uint64_t hash) const;
  void insert(uint64_t hash);

  std::vector<std::atomic<uint64_t>> slots_;  // a power of two; 0 is empty
  size_t used_ = 0;
};

}  // namespace doorbuster
