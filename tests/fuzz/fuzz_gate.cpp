// What a node reads back from Redis.

#include "fuzz.h"
#include "gate/records.h"

namespace doorbuster {

void fuzz(std::string_view input) {
  for (const Attempt& attempt : parse_attempts(input)) {
    const auto again = parse_attempts(buyer_field(attempt.purchase.buyer) + "\n" + attempt_record(attempt));
    check(again.size() == 1 && again[0].purchase.buyer == attempt.purchase.buyer &&
              attempt_record(again[0]) == attempt_record(attempt),
          "an attempt survives its text");
  }
  parse_record(input, "key", from_unix_ms(1'800'000'000'000));
}

}  // namespace doorbuster
