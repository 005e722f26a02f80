#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/time.h"
#include "guard/keyring.h"

namespace doorbuster {

struct Identity {
  std::string buyer;
  std::optional<std::string> sale{};  // the only sale that the token is good for
};

// Buyers' tokens: JWTs that the shop signs with HS256.
class BuyerTokens {
 public:
  explicit BuyerTokens(const Secret& secret) : keys_(secret) {}

  // Takes the value of the Authorization header.
  Result<Identity> verify(std::string_view authorization, Instant now) const;
  std::string issue(const Identity& identity, Instant expires_at) const;

 private:
  Keyring keys_;
};

class AdminToken {
 public:
  explicit AdminToken(Secret secret) : secret_(std::move(secret)) {}

  Result<void> verify(std::string_view authorization) const;

 private:
  Secret secret_;
};

}  // namespace doorbuster
