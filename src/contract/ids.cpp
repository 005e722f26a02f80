#include "contract/ids.h"

#include <algorithm>

#include "base/text.h"

namespace doorbuster {

std::string_view buyer_rule(std::string_view text) {
  if (!is_utf8(text)) return "must be UTF-8";
  const bool fits = !text.empty() && text.size() <= 128 && !has_control_characters(text);
  return fits ? "" : "must have 1 to 128 bytes and no control characters";
}

std::string_view id_rule(std::string_view text) {
  const auto allowed = [](char c) { return is_alphanumeric(c) || c == '.' || c == '_' || c == '-'; };
  const bool fits = !text.empty() && text.size() <= 64 && is_alphanumeric(text[0]);
  return fits && std::ranges::all_of(text, allowed)
             ? ""
             : "must be 1 to 64 of A-Z a-z 0-9 . _ - and start with a letter or digit";
}

std::string_view sku_rule(std::string_view text) {
  if (text.starts_with(' ') || text.ends_with(' ') || !buyer_rule(text).empty())
    return "must have 1 to 128 bytes of UTF-8, no control characters, and no space at either end";
  return "";
}

std::string_view key_rule(std::string_view text) {
  const bool is_ascii = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
  return is_ascii && !text.empty() && text.size() <= 128 ? "" : "must be 1 to 128 printable ASCII characters";
}

}  // namespace doorbuster
