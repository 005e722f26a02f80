#include "app/text_file.h"

#include <fmt/core.h>
#include <iconv.h>

#include <memory>
#include <stdexcept>

#include "base/file.h"
#include "base/text.h"

namespace doorbuster {
namespace {

constexpr size_t kMaxFileBytes = size_t{16} * 1024 * 1024;

// Without a BOM it shows in the zero half of the first character, which is ASCII in all our formats.
const char* utf16_flavour(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xff\xfe") || bytes[1] == '\0') return "UTF-16LE";
  return bytes.starts_with("\xfe\xff") || bytes[0] == '\0' ? "UTF-16BE" : nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding, const std::string& path) {
  const std::unique_ptr<void, int (*)(iconv_t)> converter(::iconv_open("UTF-8", encoding), ::iconv_close);
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  if (::iconv(converter.get(), &in, &in_left, &out, &out_left) == static_cast<size_t>(-1)) {
    throw std::runtime_error(path + " is neither UTF-8 nor whole UTF-16: save it as UTF-8");
  }
  text.resize(text.size() - out_left);
  return text;
}

}  // namespace

std::string read_text_file(const std::string& path) {
  std::string text = read_file(path, kMaxFileBytes);
  if (const char* encoding = utf16_flavour(text)) text = to_utf8(std::move(text), encoding, path);
  while (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  std::string_view rest = text;
  for (int line = 1; !rest.empty(); ++line) {
    if (!is_utf8(take_until(rest, '\n'))) {
      throw std::runtime_error(fmt::format("{} is not UTF-8 at line {}: save it as UTF-8", path, line));
    }
  }
  return text;
}

}  // namespace doorbuster
