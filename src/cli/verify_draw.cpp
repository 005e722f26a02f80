// The `verify-draw` command.

#include <fmt/core.h>

#include <algorithm>

#include "base/json_writer.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "client/admin_client.h"
#include "client/published_draw.h"

namespace doorbuster {
namespace {

SaleAddress locate_sale(const Arguments& arguments) {
  if (!arguments.sale.contains("://"))
    return {.url = std::string(AdminClient(arguments.settings).call("GET", "/node").text_of("buyer_url")),
            .sale = arguments.sale};
  return locate_page(arguments.sale, [](const std::string& url) {
    const Exchange page = HttpClient().send({.url = url, .timeout = 10s});
    return page ? page->body : "";
  });
}

}  // namespace

void commands::verify_draw(const Arguments& arguments) {
  const SaleAddress address = locate_sale(arguments);
  const PublishedDraw draw = fetch_draw(address.url, address.sale);
  std::vector<std::string> problems = check_draw(draw);
  if (!arguments.seed_hash.empty() && !equals_ignoring_case(arguments.seed_hash, draw.seed_hash))
    problems.emplace_back("the seed's hash is not the one that you noted");
  const auto own = std::ranges::find(draw.tickets, arguments.ticket,
                                     [](const DrawTicket& ticket) { return int64_t{ticket.number}; });
  if (arguments.ticket != 0 && own == draw.tickets.end())
    problems.push_back(fmt::format("ticket {} is not on the list", arguments.ticket));

  const Json verdict =
      parse_json(json_object([&](JsonWriter& out) {
        out.field("ok", problems.empty()).field("sale", address.sale).field("seed_hash", draw.seed_hash);
        out.field("entrants", draw.tickets.size())
            .field("winners", std::ranges::count_if(draw.tickets, &DrawTicket::won));
        if (arguments.ticket != 0 && own != draw.tickets.end()) {
          out.key("ticket")
              .begin_object()
              .field("ticket", own->number)
              .field("sku", draw.items[own->item].sku);
          out.field("quantity", own->quantity).field("rank", own->rank).field("won", own->won).end_object();
        }
        out.key("problems").begin_array();
        for (const std::string& problem : problems) out.value(problem);
        out.end_array();
      })).value();
  std::string text = format_record(verdict, {"sale", "seed_hash", "entrants", "winners", "ok"});
  if (const Json* ticket = verdict.find("ticket"))
    text += "\n" + format_record(*ticket, {"ticket", "sku", "quantity", "rank", "won"});
  for (const std::string& problem : problems) text += problem + "\n";
  print(arguments, verdict, text);
  if (!problems.empty()) throw Failure(ExitCode::failed, "the draw does not follow from its seed and list");
}

}  // namespace doorbuster
