#include "guard/altcha.h"

#include <fmt/core.h>

#include "base/base64.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace doorbuster {
namespace {

constexpr auto kChallengeLifetime = 10min;

// As text, so that a shop can give the same key to ALTCHA's own libraries.
std::string altcha_key(const std::string& secret) {
  return secret.empty() ? "" : hex(Hmac(secret).sign("doorbuster altcha").view());
}

std::string fingerprint(std::string_view buyer) {
  return hex(sha256(buyer).view().substr(0, 16));
}

std::string_view salt_parameter(std::string_view salt, std::string_view name) {
  for (take_until(salt, '?'); !salt.empty();) {
    std::string_view value = take_until(salt, '&');
    if (take_until(value, '=') == name) return value;
  }
  return {};
}

std::unexpected<Error> unsolved(std::string_view why) {
  return fail(Code::captcha_required, fmt::format("the solution {}", why));
}

}  // namespace

std::string new_guest_id() {
  return hex(random_bytes(16));
}

Altcha::Altcha(const Secret& secret, int64_t work)
    : keys_({.current = altcha_key(secret.current), .previous = altcha_key(secret.previous)}), work_(work) {}

std::string Altcha::challenge(std::string_view sale, std::string_view buyer, Instant now) const {
  const std::string salt = fmt::format(
      "{}?expires={}&sale={}&{}&", hex(random_bytes(12)), to_unix_seconds(now + kChallengeLifetime), sale,
      buyer.empty() ? "guest=" + new_guest_id() : "for=" + fingerprint(buyer));
  const std::string hash =
      hex(sha256(salt + std::to_string(random_number() % static_cast<uint64_t>(work_ + 1))).view());
  return json_object([&](JsonWriter& out) {
    out.field("algorithm", "SHA-256")
        .field("challenge", hash)
        .field("maxnumber", work_)
        .field("salt", salt)
        .field("signature", hex(keys_.sign(hash).view()));
  });
}

Result<std::string> Altcha::verify(std::string_view payload, std::string_view sale, std::string_view buyer,
                                   Instant now) const {
  const auto solution = parse_json(base64_decode(payload).value_or(""));
  if (!solution || solution->text_of("algorithm") != "SHA-256") return unsolved("is not ALTCHA's payload");
  const std::string_view salt = solution->text_of("salt");
  const auto number = parse_number<uint64_t>(solution->text_of("number"));
  // Without the last &, digits could move from the number into the salt.
  if (!number || !salt.ends_with('&')) return unsolved("is not ALTCHA's payload");
  const std::string hash = hex(sha256(fmt::format("{}{}", salt, *number)).view());
  if (hash != solution->text_of("challenge")) return unsolved("is wrong");
  if (!keys_.verify(hash, unhex(solution->text_of("signature"))))
    return unsolved("is to a challenge that we did not set");
  if (to_unix_seconds(now) >= parse_number<int64_t>(salt_parameter(salt, "expires")).value_or(0))
    return unsolved("has expired: ask for a new challenge");

  const std::string_view guest = salt_parameter(salt, "guest");
  const bool is_theirs = buyer.empty() ? !guest.empty() : salt_parameter(salt, "for") == fingerprint(buyer);
  if (!is_theirs || salt_parameter(salt, "sale") != sale) return unsolved("is for another buyer or sale");
  return std::string(guest);
}

}  // namespace doorbuster
