#pragma once

#include <vector>

#include "base/address.h"
#include "guard/path_signer.h"
#include "guard/rate_limiter.h"
#include "guard/tokens.h"

namespace doorbuster {

class Engine;
namespace http {
class Server;
}

// What the routes of all threads share.
struct Services {
  Engine& engine;
  AdminToken admin_token;
  BuyerTokens buyer_tokens;
  PathSigner paths;
  RateLimiter buyer_rate;
  RateLimiter address_rate;
  std::vector<AddressRange> trusted_proxies;
  std::vector<const http::Server*> servers{};  // for the metrics
};

}  // namespace doorbuster
