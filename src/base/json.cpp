#include "base/json.h"

#include <algorithm>
#include <cmath>

#include "base/json_writer.h"
#include "base/text.h"

namespace doorbuster {
namespace {

void write(JsonWriter& out, const Json& value) {
  if (value.is(Json::Kind::object)) {
    out.begin_object();
    for (const Json& member : value.children) write(out.foreign_key(member.key), member);
    out.end_object();
  } else if (value.is(Json::Kind::array)) {
    out.begin_array();
    for (const Json& element : value.children) write(out, element);
    out.end_array();
  } else if (value.is(Json::Kind::string)) {
    out.value(value.text);
  } else {
    out.raw(value.text);
  }
}

}  // namespace

const Json* Json::find(std::string_view member) const {
  if (kind != Kind::object) return nullptr;
  for (const Json& child : children) {
    if (child.key == member) return &child;
  }
  return nullptr;
}

std::string_view Json::text_of(std::string_view member) const {
  const Json* value = find(member);
  return value == nullptr || value->is(Kind::null) ? std::string_view() : value->text;
}

std::span<const Json> Json::list_of(std::string_view member) const {
  const Json* value = find(member);
  return value == nullptr ? std::span<const Json>() : value->children;
}

int64_t Json::integer_of(std::string_view member) const {
  return parse_number<int64_t>(text_of(member)).value_or(0);
}

std::optional<int64_t> Json::integer() const {
  if (kind != Kind::number) return std::nullopt;
  std::string_view fraction = text;
  const auto whole = parse_number<int64_t>(take_until(fraction, '.'));
  if (whole && fraction.find_first_not_of('0') == std::string_view::npos) return whole;
  if (text.find_first_of("eE") == std::string::npos) return std::nullopt;
  const auto real = parse_number<double>(text);
  if (!real || std::abs(*real) > 1e15 || *real != std::trunc(*real)) return std::nullopt;
  return static_cast<int64_t>(*real);
}

std::string Json::dump() const {
  return json_text([&](JsonWriter& out) { write(out, *this); });
}

bool same_value(const Json& a, const Json& b) {
  if (a.kind != b.kind || a.text != b.text || a.children.size() != b.children.size()) return false;
  if (!a.is(Json::Kind::object)) return std::ranges::equal(a.children, b.children, same_value);
  return std::ranges::all_of(a.children, [&](const Json& member) {
    const Json* other = b.find(member.key);
    return other != nullptr && same_value(member, *other);
  });
}

}  // namespace doorbuster
