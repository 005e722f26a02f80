#pragma once

#include <string_view>

#include "base/text.h"

namespace doorbuster {

// Says what is wrong with a buyer's id, or returns an empty view.
inline std::string_view buyer_rule(std::string_view text) {
  const bool fits = !text.empty() && text.size() <= 128 && !has_control_characters(text);
  return fits ? "" : "must have 1 to 128 bytes and no control characters";
}

}  // namespace doorbuster
