#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sale/queue_position.h"

namespace doorbuster {

inline constexpr uint32_t kSlots = 16384;

// Redis Cluster's slot for a hash tag.
uint32_t slot_of(std::string_view tag);

// The same on every node.
Bucket bucket_of(std::string_view buyer, Bucket buckets);

// Shares differ by one at most, and add up to `total`. A bucket past the last has none.
int64_t share_of(int64_t total, Bucket bucket, Bucket buckets);

// A hash tag that starts with `sale`. However many buckets a sale has, their slots lie evenly around
// the cluster, where plain hashing would often put half of them on one master of three.
std::string tag_of(std::string_view sale, Bucket bucket);

}  // namespace doorbuster
