#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace doorbuster {

// The URL-safe alphabet, without padding.
std::string base64url_encode(std::string_view bytes);

// Replaces `out`. False unless `text` is exactly what the encoder writes, so that no two strings
// decode to the same signature.
[[nodiscard]] bool base64url_decode(std::string_view text, std::string& out);

// The standard alphabet, as other people's formats have it. Decoding takes either, padded or not.
std::string base64_encode(std::string_view bytes);
std::optional<std::string> base64_decode(std::string_view text);

}  // namespace doorbuster
