#include "client/published_draw.h"

#include <fmt/core.h>

#include <map>
#include <thread>

#include "base/text.h"
#include "base/url.h"
#include "client/admin_client.h"

namespace doorbuster {
namespace {

// A number that was cut down to fit would be checked in place of the one that was published.
template <class Number>
Number number_in(const Json& ticket, std::string_view member) {
  const auto number = parse_number<Number>(ticket.text_of(member));
  if (!number || *number < 1)
    throw Failure(ExitCode::failed, fmt::format("the draw's list has a ticket with a wrong \"{}\"", member));
  return *number;
}

// A page that is published on a CDN names where its API is.
std::optional<std::string> api_named_by(std::string_view page) {
  constexpr std::string_view kAttribute = "data-api=\"";
  const size_t at = page.find(kAttribute);
  if (at == std::string_view::npos) return std::nullopt;
  page.remove_prefix(at + kAttribute.size());
  return page.starts_with("http") ? std::optional(std::string(take_until(page, '"'))) : std::nullopt;
}

}  // namespace

SaleAddress locate_page(std::string_view page_url,
                        const std::function<std::string(const std::string&)>& get) {
  page_url = page_url.substr(0, page_url.find_first_of("?#"));
  const size_t at = page_url.rfind("/s/");
  if (at == std::string_view::npos)
    throw Failure(ExitCode::bad_usage, "SALE must be an id, or an address like https://host/s/ID");
  std::string_view rest = page_url.substr(at + 3);
  const std::string site(page_url.substr(0, at));
  const std::string sale(take_until(rest, '/'));
  return {.url = api_named_by(get(site + "/s/" + sale + "/")).value_or(site), .sale = sale};
}

PublishedDraw read_published_draw(const std::function<Json(const std::string& rest)>& get) {
  PublishedDraw draw;
  std::map<std::string, ItemIndex, std::less<>> items;
  for (int64_t after = 0;;) {
    const Json page = get(fmt::format("/tickets?limit=10000&after={}", after));
    for (const Json& ticket : page.list_of("tickets")) {
      const auto [item, is_new] = items.emplace(ticket.text_of("sku"), static_cast<ItemIndex>(items.size()));
      if (is_new) draw.items.push_back({.sku = item->first});
      draw.tickets.push_back({.number = number_in<uint32_t>(ticket, "ticket"),
                              .rank = number_in<uint32_t>(ticket, "rank"),
                              .item = item->second,
                              .won = ticket.text_of("won") == "true",
                              .quantity = number_in<Units>(ticket, "quantity")});
    }
    if (page.list_of("tickets").empty() || page.integer_of("next") <= after) break;
    after = page.integer_of("next");
  }
  // With a query of its own, past any copy from before the draw that a cache may hold.
  const Json facts = get("?drawn");
  draw.seed_hash = facts.text_of("seed_hash");
  draw.seed = facts.text_of("seed");
  draw.list_hash = facts.text_of("list_hash");
  return draw;
}

PublishedDraw fetch_draw(const std::string& url, const std::string& sale,
                         const std::vector<std::string>& headers) {
  HttpClient client;
  return read_published_draw([&](const std::string& rest) {
    const OutgoingRequest request{
        .url = fmt::format("{}/v1/sales/{}/draw{}", url, percent_encode(sale), rest), .headers = headers};
    for (int tries = 1;; ++tries, std::this_thread::sleep_for(1s)) {
      try {
        return fetch_json(client, request, "buyer's port");
      } catch (const Refused& refusal) {
        if (tries == 30 || (refusal.reason != Code::busy && refusal.reason != Code::rate_limited)) throw;
      }
    }
  });
}

}  // namespace doorbuster
