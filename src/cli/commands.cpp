#include "cli/commands.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/base64.h"
#include "base/json_writer.h"
#include "base/url.h"
#include "client/admin_client.h"
#include "contract/ids.h"
#include "format/currency.h"
#include "guard/tokens.h"

namespace doorbuster::commands {

std::string sale_path(std::string_view sale) {
  return "/sales/" + percent_encode(sale);
}

Json get_sales(const Arguments& arguments, std::string_view query) {
  Json all = AdminClient(arguments.settings).get_all(fmt::format("/sales?{}", query), "sales");
  for (const Json& id : all.list_of("damaged")) warn(arguments, fmt::format("{} is damaged", id.text));
  for (const Json& id : all.list_of("too_new"))
    warn(arguments, fmt::format("{} is left out, as it needs a newer doorbuster", id.text));
  return all;
}

void require(std::string_view argument, std::string_view text, std::string_view (*rule)(std::string_view)) {
  const std::string_view fault = rule(text);
  if (!fault.empty()) throw Failure(ExitCode::bad_usage, fmt::format("{} {}", argument, fault));
}

void print(const Arguments& arguments, const Json& reply, const std::string& for_people) {
  fmt::print("{}", arguments.json ? reply.dump() + "\n" : for_people);
}

void warn(const Arguments& arguments, std::string_view text) {
  if (!arguments.json) fmt::print(stderr, "warning: {}\n", printable(text));
}

std::vector<Json> with_money(std::span<const Json> objects, std::string_view currency,
                             std::initializer_list<std::string_view> members) {
  std::vector<Json> written(objects.begin(), objects.end());
  for (Json& object : written) {
    for (Json& member : object.children) {
      const auto amount = std::ranges::count(members, member.key) > 0 ? member.integer() : std::nullopt;
      if (amount) member.text = fmt::format("{} {}", format_amount(*amount, currency, '.'), currency);
    }
  }
  return written;
}

Json post_once(const Arguments& arguments, const std::string& path, std::string_view body) {
  const std::string key = arguments.key.empty() ? "cli-" + base64url_encode(random_bytes(12)) : arguments.key;
  require("--key", key, key_rule);
  try {
    return AdminClient(arguments.settings).call("POST", path, body, key);
  } catch (const Refused& refusal) {
    if (refusal.reason != Code::outcome_unknown) throw;
    throw Failure(ExitCode::failed, fmt::format("{}; repeat it with --key {}", refusal.what(), key));
  }
}

void issue_token(const Arguments& arguments) {
  require("BUYER", arguments.buyer, buyer_rule);
  Identity identity{.buyer = arguments.buyer};
  if (!arguments.sale.empty()) require("--sale", identity.sale.emplace(arguments.sale), id_rule);

  const std::string token = BuyerTokens(find_buyer_secret(arguments.settings))
                                .issue(identity, system_now() + Seconds(arguments.valid_seconds));
  fmt::print("{}\n",
             arguments.json ? json_object([&](JsonWriter& out) { out.field("token", token); }) : token);
}

}  // namespace doorbuster::commands
