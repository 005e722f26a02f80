#include "base/base64.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace doorbuster {
namespace {

constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
constexpr uint8_t kForeign = 0x80;

constexpr auto kValues = [] {
  std::array<uint8_t, 256> values{};
  values.fill(kForeign);
  for (uint8_t i = 0; i < 64; ++i) values[static_cast<uint8_t>(kAlphabet[i])] = i;
  return values;
}();

}  // namespace

std::string base64url_encode(std::string_view bytes) {
  std::string out;
  out.reserve((bytes.size() * 4 / 3) + 1);
  uint32_t bits = 0;
  unsigned count = 0;
  for (const char byte : bytes) {
    bits = (bits << 8U) | static_cast<uint8_t>(byte);
    for (count += 8; count >= 6; count -= 6) out += kAlphabet[(bits >> (count - 6)) & 63U];
  }
  if (count > 0) out += kAlphabet[(bits << (6 - count)) & 63U];
  return out;
}

bool base64url_decode(std::string_view text, std::string& out) {
  out.resize(text.size() * 3 / 4);
  char* next = out.data();
  uint32_t bits = 0;
  uint32_t seen = 0;
  const auto take = [&](size_t at) {
    const uint32_t value = kValues[static_cast<uint8_t>(text[at])];
    seen |= value;
    return value;
  };
  // Written out, because the compiler does not unroll it and every token passes through.
  for (; text.size() >= 4; text.remove_prefix(4), next += 3) {
    const uint32_t group = take(0) << 18U | take(1) << 12U | take(2) << 6U | take(3);
    next[0] = static_cast<char>(group >> 16U);
    next[1] = static_cast<char>(group >> 8U);
    next[2] = static_cast<char>(group);
  }
  unsigned count = 0;
  for (size_t i = 0; i < text.size(); ++i, count += 6) bits = (bits << 6U) | take(i);
  for (; count >= 8; count -= 8) *next++ = static_cast<char>(bits >> (count - 8));
  return (seen & kForeign) == 0 && count < 6 && (bits & ((1U << count) - 1)) == 0;
}

std::string base64_encode(std::string_view bytes) {
  std::string text = base64url_encode(bytes);
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  return text.append((4 - (text.size() % 4)) % 4, '=');
}

std::optional<std::string> base64_decode(std::string_view text) {
  std::string url_safe(text.substr(0, text.find_last_not_of('=') + 1));
  std::ranges::replace(url_safe, '+', '-');
  std::ranges::replace(url_safe, '/', '_');
  std::string bytes;
  if (!base64url_decode(url_safe, bytes)) return std::nullopt;
  return bytes;
}

}  // namespace doorbuster
