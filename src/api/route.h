// One line of a port's routing table: the handler, and all that the dispatcher must see to before calling it.

#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "api/handler_result.h"
#include "guard/shedder.h"

namespace doorbuster {

struct Call;

struct Route {
  enum class Access : uint8_t {
    unlimited,  // no token, and no rate limit
    anyone,
    previewer,    // anyone, and ?preview= shows a sale that is hidden
    maybe_buyer,  // a token is checked if there is one
    buyer,
    shop,      // the admin role, or for a GET the support role
    checkout,  // likewise, or the checkout role
  };

  // What the pattern's first asterisk names. The dispatcher finds it, or answers 404.
  enum class Subject : uint8_t {
    none,
    sale,
    maybe_sale,  // the handler gets no view instead of the 404
    order,
  };

  // With a shared database, whether the view must have all that other nodes have acknowledged.
  enum class Freshness : uint8_t {
    last_known,
    to_refuse,  // an error that depends on the sale's state is judged again with a fresh view
    always,
  };

  std::string_view method;
  std::string_view pattern;
  HandlerResult (*handler)(Call&) = nullptr;
  Access access{};
  Subject subject = Subject::none;
  Freshness freshness = Freshness::last_known;
  Load load = Load::exempt;         // what the shedder counts it as
  bool takes_damaged_sale = false;  // only the audit does

  bool is_for_shop() const { return access == Access::shop || access == Access::checkout; }
  bool names_sale() const { return subject == Subject::sale || subject == Subject::maybe_sale; }
};

// The one route of the admin port that is open to the internet.
inline constexpr std::string_view kStripeHookPath = "/hooks/stripe";

std::span<const Route> buyer_routes();
std::span<const Route> admin_routes();

}  // namespace doorbuster
