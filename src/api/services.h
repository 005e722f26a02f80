#pragma once

#include <string>
#include <vector>

#include "base/address.h"
#include "base/metrics.h"
#include "guard/altcha.h"
#include "guard/captcha_provider.h"
#include "guard/rate_limiter.h"
#include "guard/shedder.h"
#include "guard/stamper.h"
#include "guard/tokens.h"
#include "web/page.h"

namespace doorbuster {

class AuditSchedule;
class Denials;
class Engine;
class Feed;
class Publisher;
class Sampler;
namespace http {
class Server;
}

// For the console.
struct NodeFacts {
  std::string name;
  std::string_view version;
  std::string_view store;
  std::string buyer_url;
};

// What the routes of all threads share.
struct Services {
  Engine& engine;
  AdminTokens admin_tokens;
  BuyerTokens buyer_tokens;
  Stamper paths;
  Stamper passes;
  RateLimiter buyer_rate;
  RateLimiter address_rate;
  RateLimiter guest_rate;
  Shedder shedder;
  std::vector<AddressRange> trusted_proxies;
  Altcha altcha;
  CaptchaProvider& captcha_provider;
  Site site;
  Denials& denials;
  Sampler& sampler;
  AuditSchedule& audits;
  std::vector<Feed*> feeds{};
  const Publisher* publisher = nullptr;
  std::vector<const http::Server*> servers{};
  NodeFacts node{};
  // A draw's list needs no token, and costs far more than other reads. These are for all callers together.
  RateLimiter long_ticket_pages{50, 1};
  RateLimiter wakings_for_tickets{1, 1};
  std::array<Counter, kNames<CaptchaResult>.size()> captchas{};
  Counter guests{};
};

}  // namespace doorbuster
