#include "base/time.h"

#include <optional>

#include "base/text.h"

namespace doorbuster {
namespace {

namespace chrono = std::chrono;

// In `shape` a 0 stands for any digit.
bool starts_with_shape(std::string_view text, std::string_view shape) {
  if (text.size() < shape.size()) return false;
  for (size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == '0' ? !is_digit(text[i]) : text[i] != shape[i]) return false;
  }
  return true;
}

unsigned digits_at(std::string_view text, size_t at, size_t count = 2) {
  return parse_number<unsigned>(text.substr(at, count)).value_or(0);
}

Millis take_fraction(std::string_view& text) {
  if (!starts_with_shape(text, ".0")) return {};
  text.remove_prefix(1);
  Millis fraction{};
  for (int64_t weight = 100; !text.empty() && is_digit(text[0]); weight /= 10) {
    fraction += Millis((text[0] - '0') * weight);
    text.remove_prefix(1);
  }
  return fraction;
}

std::optional<chrono::minutes> parse_offset(std::string_view text) {
  if (text == "Z" || text == "z") return 0min;
  if (text.size() != 6 || !(starts_with_shape(text, "+00:00") || starts_with_shape(text, "-00:00"))) {
    return std::nullopt;
  }
  const chrono::hours hours(digits_at(text, 1));
  const chrono::minutes minutes(digits_at(text, 4));
  if (hours > 23h || minutes > 59min) return std::nullopt;
  return text[0] == '-' ? -(hours + minutes) : hours + minutes;
}

}  // namespace

void append_time(std::string& out, Instant at) {
  const auto day = chrono::floor<chrono::days>(at);
  const chrono::year_month_day date(day);
  const chrono::hh_mm_ss clock(at - day);
  const size_t start = out.size();
  out += "0000-00-00T00:00:00.000Z";
  const auto put = [&](size_t last_digit, int64_t value) {
    for (size_t i = start + last_digit; value > 0; value /= 10) {
      out[i--] = static_cast<char>('0' + (value % 10));
    }
  };
  put(3, static_cast<int>(date.year()) % 10000);
  put(6, static_cast<unsigned>(date.month()));
  put(9, static_cast<unsigned>(date.day()));
  put(12, clock.hours().count());
  put(15, clock.minutes().count());
  put(18, clock.seconds().count());
  put(22, clock.subseconds().count());
}

std::string format_time(Instant at) {
  std::string text;
  append_time(text, at);
  return text;
}

std::expected<Instant, std::string_view> parse_time(std::string_view text) {
  constexpr std::string_view kShape = "must be an RFC 3339 time, like 2027-01-05T10:00:00+08:00";
  if (text.size() < 19 || !starts_with_shape(text, "0000-00-00") ||
      !std::string_view("Tt ").contains(text[10]) || !starts_with_shape(text.substr(11), "00:00:00")) {
    return std::unexpected(kShape);
  }
  const chrono::year_month_day date(chrono::year(static_cast<int>(digits_at(text, 0, 4))),
                                    chrono::month(digits_at(text, 5)), chrono::day(digits_at(text, 8)));
  const chrono::hours hours(digits_at(text, 11));
  const chrono::minutes minutes(digits_at(text, 14));
  const Seconds seconds(digits_at(text, 17));
  if (!date.ok() || hours > 23h || minutes > 59min || seconds > 60s) {
    return std::unexpected("names a day or a time of day that does not exist");
  }
  text.remove_prefix(19);
  const Millis fraction = take_fraction(text);
  if (text.empty()) return std::unexpected("has no offset: end it with Z or one like +08:00");
  const auto offset = parse_offset(trim(text));
  if (!offset) return std::unexpected(kShape);
  const Instant at = chrono::sys_days(date) + hours + minutes + seconds + fraction - *offset;
  if (at < Instant{} || at >= chrono::sys_days(chrono::year(10000) / 1 / 1)) {
    return std::unexpected("must lie in the years 1970 to 9999");
  }
  return at;
}

}  // namespace doorbuster
