#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace doorbuster {

using Bucket = int64_t;  // of a sale's permits and queue in the gate, from 0
inline constexpr Bucket kMaxBuckets = 64;

// A place in a bucket's queue, shared by the attempts that were admitted together.
struct QueuePosition {
  int64_t ms = 0;  // by the database's clock, so that a new Redis does not start behind the old
  int64_t serial = 0;

  auto operator<=>(const QueuePosition&) const = default;

  std::string text() const;
  static std::optional<QueuePosition> parse(std::string_view text);
};

// How far each bucket's queue has been judged. It is committed with the sale, because Redis can bring
// back an attempt whose buyer has been told that it lost.
class Cursors {
 public:
  bool operator==(const Cursors&) const = default;

  bool has_passed(Bucket bucket, QueuePosition position) const;
  QueuePosition latest() const;
  void advance(Bucket bucket, QueuePosition position);

  std::string text() const;
  static std::optional<Cursors> parse(std::string_view text);

 private:
  std::map<Bucket, QueuePosition> positions_;
};

}  // namespace doorbuster
