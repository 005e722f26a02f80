#include "gate/buckets.h"

#include <fmt/core.h>

#include "base/hash.h"

namespace doorbuster {

uint32_t slot_of(std::string_view tag) {
  uint32_t crc = 0;  // CRC-16/XMODEM
  for (const char c : tag) {
    crc ^= uint32_t{static_cast<uint8_t>(c)} << 8U;
    for (int bit = 0; bit < 8; ++bit) crc = (crc << 1U) ^ ((crc & 0x8000U) != 0 ? 0x1021U : 0);
  }
  return crc % kSlots;
}

Bucket bucket_of(std::string_view buyer, Bucket buckets) {
  return buckets == 1 ? 0 : static_cast<Bucket>(sip_hash({}, buyer) % static_cast<uint64_t>(buckets));
}

int64_t share_of(int64_t total, Bucket bucket, Bucket buckets) {
  return bucket >= buckets ? 0 : (total / buckets) + (bucket < total % buckets ? 1 : 0);
}

std::string tag_of(std::string_view sale, Bucket bucket) {
  constexpr uint32_t kGoldenStep = 10126;  // kSlots over the golden ratio
  constexpr uint32_t kNearEnough = 128;
  const uint32_t aim = slot_of(sale) + (static_cast<uint32_t>(bucket) * kGoldenStep);
  for (int salt = 0;; ++salt) {
    std::string tag = fmt::format("{}:{}:{}", sale, bucket, salt);
    if ((slot_of(tag) - aim) % kSlots < kNearEnough) return tag;
  }
}

}  // namespace doorbuster
