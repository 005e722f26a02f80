#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"
#include "guard/keyring.h"

namespace doorbuster {

// Makes the secret last part of a purchase path, so that no script can buy without first being told
// that the sale is open. It needs no storage: any node with the secret can check it.
class PathSigner {
 public:
  static constexpr Seconds kLifetime = 60s;

  explicit PathSigner(const Secret& secret) : keys_(secret, "doorbuster purchase path") {}

  std::string sign(std::string_view sale, std::string_view buyer, Instant expires_at) const;
  // When it expires, if it was made for this sale and buyer.
  std::optional<Instant> verify(std::string_view signature, std::string_view sale,
                                std::string_view buyer) const;

 private:
  Keyring keys_;
};

}  // namespace doorbuster
