// What `verify-draw` reads, a line each: a page's address, the page, the pages of the draw's list, and then
// its seed and hashes.

#include <algorithm>

#include "base/text.h"
#include "client/published_draw.h"
#include "fuzz.h"
#include "settings/failure.h"

namespace doorbuster {

void fuzz(std::string_view input) try {
  const std::string_view page_url = take_until(input, '\n');
  const SaleAddress address =
      locate_page(page_url, [&](const std::string& /*url*/) { return std::string(take_until(input, '\n')); });
  check(page_url.contains("/s/" + address.sale), "the sale is the one that was named");

  std::vector<int64_t> published;  // the tickets' numbers
  size_t pages = 0;
  const PublishedDraw draw = read_published_draw([&](const std::string& rest) {
    Json reply = parse_json(take_until(input, '\n')).value_or(Json{});
    if (!rest.starts_with("/tickets")) return reply;
    check(pages++ <= published.size(), "empty pages do not keep the reader asking");
    for (const Json& ticket : reply.list_of("tickets")) published.push_back(ticket.integer_of("ticket"));
    return reply;
  });
  const auto number_of = [](const DrawTicket& ticket) { return int64_t{ticket.number}; };
  check(std::ranges::equal(draw.tickets, published, {}, number_of),
        "the list is checked as it was published");
  if (!check_draw(draw).empty()) return;
  std::vector<bool> is_taken(draw.tickets.size());
  for (const DrawTicket& ticket : draw.tickets) {
    check(ticket.rank <= is_taken.size() && !is_taken[ticket.rank - 1], "a good draw gives each rank once");
    is_taken[ticket.rank - 1] = true;
  }
} catch (const Failure& refusal) {
  check(*refusal.what() != '\0', "a refusal says why");
}

}  // namespace doorbuster
