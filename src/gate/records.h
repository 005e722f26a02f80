#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gate/gate.h"

namespace doorbuster {

// The text that the scripts pass around. Buyers and keys have no control characters, so a line
// break can part them; keys may have spaces, so they come last.

std::string buyer_field(std::string_view buyer);
std::string attempt_record(const Attempt& attempt);
std::string refusal_record(const Purchase& purchase, Code code, Instant now);

// Of a queue entry. Anyone who can write to Redis could have put them there, so what the API would
// not have taken is dropped.
std::vector<Attempt> parse_attempts(std::string_view lines);

// What a buyer's field says about this key.
AttemptRecord parse_record(std::string_view record, std::string_view key, Instant now);

// For settle.lua.
std::string describe_settlement(const Sale& sale, Bucket bucket, std::span<const QueueEntry> decided,
                                bool was_warm, Instant now);

}  // namespace doorbuster
