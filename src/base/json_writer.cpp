#include "base/json_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace doorbuster {

JsonWriter& JsonWriter::foreign_key(std::string_view text) {
  value(text);
  out_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const auto needs_escape = [](char c) { return static_cast<uint8_t>(c) < 0x20 || c == '"' || c == '\\'; };
  open('"');
  while (true) {
    const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_escape) - text.begin());
    out_ += text.substr(0, plain);
    if (plain == text.size()) return close('"');
    const char c = text[plain];
    out_ += c == '"' || c == '\\' ? std::string{'\\', c} : fmt::format("\\u{:04x}", int{c});
    text.remove_prefix(plain + 1);
  }
}

JsonWriter& JsonWriter::value(Instant at) {
  open('"');
  append_time(out_, at);
  return close('"');
}

}  // namespace doorbuster
