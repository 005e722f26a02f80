// A buyer's place in a draw or on a waiting list, and the draw's public list of tickets.

#include "api/buyer/eligibility.h"
#include "api/buyer/handlers.h"
#include "api/call.h"
#include "api/input.h"
#include "api/parking.h"
#include "api/replies.h"
#include "format/render.h"
#include "format/render_sale.h"
#include "web/caching.h"

namespace doorbuster::handlers {
namespace {

constexpr int64_t kShortTicketPage = 1000;

void send_standing(http::Reply& reply, const Answer& answer) {
  reply.send(http::Response{.body = json_object([&](JsonWriter& out) {
                              write_standing_members(out, answer.snapshot->sale, answer.outcome.standing,
                                                     answer.outcome.order);
                            })});
}

// `Kind` is Enter or Join.
template <class Kind>
HandlerResult sign_up(const Call& call) {
  auto basket = read_basket(call);
  if (!basket) return basket.error();
  if (auto refusal = check_eligibility(call)) return *refusal;
  return submit(call,
                Kind{.sign_up = {.buyer = call.identity.buyer, .lines = std::move(basket->lines)},
                     .expected_amount = basket->expected_amount},
                send_standing);
}

// `Kind` is Withdraw or Leave.
template <class Kind>
HandlerResult sign_off(const Call& call) {
  if (auto fault = check_no_fields(call)) return *fault;
  return submit(call, Kind{.buyer = call.identity.buyer}, send_standing);
}

// A long poll for the end of a wait. `Kind` is FindWaiter or FindEntrant.
//
// The book is asked when the poll begins and when it ends. In between, the view tells when it is worth
// asking, so that one offer does not send the whole list to the sequencer.
template <class Kind>
HandlerResult poll_standing(const Call& call, Deadline deadline) {
  if (call.visit.waits_ended && can_wait(call, deadline)) {
    const auto has_news = [buyer = call.identity.buyer, known = *call.visit.waits_ended](const View& view) {
      return view.sale().list_is_closed() || (view.sale().waits_ended != known && !view.is_stranger(buyer));
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a function passed by value
    if (!has_news(*call.view)) return revisit_on_news(call, has_news, deadline);
  }
  const bool goes_on = !call.visit.waits_ended && can_wait(call, deadline);
  return submit(call, Kind{.buyer = call.identity.buyer},
                [goes_on, next = revisit(call)](http::Reply& reply, const Answer& answer) mutable {
                  const Standing& standing = answer.outcome.standing;
                  const bool waits = standing.status == Standing::Status::waiting || standing.estimate;
                  if (!goes_on || !waits) return send_standing(reply, answer);
                  next.visit.waits_ended = standing.waits_ended;
                  next(reply);
                });
}

void send_tickets(http::Reply& reply, const Sale& sale, int64_t after, int64_t limit) {
  const auto& tickets = *present(sale.draw).tickets;
  const std::string body = json_object([&](JsonWriter& out) {
    auto next = std::ranges::upper_bound(tickets, after, {},
                                         [](const DrawTicket& ticket) { return int64_t{ticket.number}; });
    out.key("tickets").begin_array();
    for (int64_t count = 0; count < limit && next != tickets.end(); ++count, ++next) {
      out.begin_object()
          .field("ticket", next->number)
          .field("sku", sale.terms->items[next->item].sku)
          .field("quantity", next->quantity)
          .field("rank", next->rank)
          .field("won", next->won)
          .end_object();
    }
    out.end_array().field(
        "next", next == tickets.end() ? std::nullopt : std::optional(std::to_string((next - 1)->number)));
  });
  const bool has_token = !reply.request().header("Authorization").empty();
  reply.send(http::Response{.body = body, .cache_control = has_token ? "no-store" : kCacheForAMinute});
}

}  // namespace

HandlerResult enter_draw(Call& call) {
  return sign_up<Enter>(call);
}

HandlerResult withdraw_entry(Call& call) {
  return sign_off<Withdraw>(call);
}

HandlerResult own_entry(Call& call) {
  const auto deadline = read_wait(call);
  if (!deadline) return deadline.error();
  if (!call.sale().draw) return no_draw();
  if (!call.view->has_started() && can_wait(call, *deadline))
    return revisit_on_news(call, &View::has_started, *deadline);
  return poll_standing<FindEntrant>(call, *deadline);
}

HandlerResult show_draw(Call& call) {
  if (!call.sale().draw) return no_draw();
  call.reply.send(
      http::Response{.body = json_text([&](JsonWriter& out) { write_draw(out, call.sale()); }),
                     .cache_control = call.identity.buyer.empty() ? kCacheForASecond : "no-store"});
  return HandlerResult::handled();
}

HandlerResult draw_tickets(Call& call) {
  const auto after = read_page_start(call);
  if (!after) return after.error();
  const auto limit = read_number(call, "limit", kShortTicketPage, 1, 10'000);
  if (!limit) return limit.error();
  const Sale& sale = call.sale();
  if (!sale.draw) return no_draw();
  if (sale.purged_at) return sale_purged();
  if (!sale.is_drawn()) return Error{.code = Code::not_started, .detail = "the draw has not been made"};
  Services& services = call.services();
  if ((std::min(*limit, sale.draw->entrants) > kShortTicketPage &&
       !services.long_ticket_pages.allow({}, call.reply.now())) ||
      (!sale.draw->tickets && !services.loads_for_tickets.allow({}, call.reply.now()))) {
    return busy("too many are reading draws");
  }
  if (sale.draw->tickets) {
    send_tickets(call.reply, sale, *after, *limit);
    return HandlerResult::handled();
  }
  // Any question has a settled sale's book loaded, and with it the tickets.
  return submit(call, FindEntrant{},
                [after = *after, limit = *limit](http::Reply& reply, const Answer& answer) {
                  const Sale& loaded = answer.snapshot->sale;
                  if (!loaded.draw || !loaded.draw->tickets)
                    return reply.send(http::Problem(busy("the draw is not loaded")));
                  send_tickets(reply, loaded, after, limit);
                });
}

HandlerResult join_list(Call& call) {
  return sign_up<Join>(call);
}

HandlerResult leave_list(Call& call) {
  return sign_off<Leave>(call);
}

HandlerResult own_place(Call& call) {
  const auto deadline = read_wait(call);
  if (!deadline) return deadline.error();
  return poll_standing<FindWaiter>(call, *deadline);
}

}  // namespace doorbuster::handlers
