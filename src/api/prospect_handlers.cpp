// The draw and the waiting list.

#include "api/call.h"
#include "api/handlers.h"
#include "base/buyer_id.h"
#include "base/fields.h"
#include "sale/render.h"
#include "web/caching.h"

namespace doorbuster::handlers {
namespace {

constexpr int64_t kShortTicketPage = 1000;

void send_prospect(http::Reply& reply, const Answer& answer) {
  reply.send(http::Response{
      .body = render_prospect(answer.snapshot->sale, answer.outcome.prospect, answer.outcome.order)});
}

template <class SignUp>
Refusal sign_up(Call& call) {
  auto wish = call.read_wish();
  if (!wish) return wish.error();
  if (auto refusal = call.check_admission()) return refusal;
  wish->buyer = call.identity.buyer;
  return call.submit(SignUp{std::move(*wish)}, send_prospect);
}

// For the buyer themselves, or for the one whom the operator names.
template <class SignOff>
Refusal sign_off(Call& call) {
  const auto body = parse_object(call.request().body());
  if (!body) return body.error();
  SignOff command{.buyer = call.identity.buyer};
  Fields fields(*body);
  if (call.route.access == Route::Access::shop) {
    fields.allow_only({"buyer"});
    fields.require({"buyer"});
    fields.text("buyer", command.buyer, buyer_rule);
  } else {
    fields.allow_only({});
  }
  return fields.complaint() ? fields.complaint() : call.submit(std::move(command), send_prospect);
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

Refusal enter_draw(Call& call) {
  return sign_up<Enter>(call);
}

Refusal withdraw_entry(Call& call) {
  return sign_off<Withdraw>(call);
}

Refusal own_entry(Call& call) {
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  if (!call.sale().draw) return no_draw();
  if (!call.view->has_started() && call.can_wait(*deadline))
    return call.come_back_when(&View::has_started, *deadline);
  return call.submit(FindEntry{.buyer = call.identity.buyer}, send_prospect);
}

Refusal show_draw(Call& call) {
  const auto& draw = call.sale().draw;
  if (!draw) return no_draw();
  call.reply.send(
      http::Response{.body = json_text([&](JsonWriter& out) { write_draw(out, *draw); }),
                     .cache_control = call.identity.buyer.empty() ? kCacheForASecond : "no-store"});
  return std::nullopt;
}

Refusal draw_tickets(Call& call) {
  const auto after = call.page_start();
  if (!after) return after.error();
  const auto limit = call.number("limit", kShortTicketPage, 1, 10'000);
  if (!limit) return limit.error();
  const Sale& sale = call.sale();
  if (!sale.draw) return no_draw();
  if (sale.purged_at) return sale_purged();
  if (!sale.is_drawn()) return Error{.code = Code::not_started, .detail = "the draw has not been made"};
  Services& services = call.services();
  if ((std::min(*limit, sale.draw->entrants) > kShortTicketPage &&
       !services.long_ticket_pages.allow({}, call.reply.now())) ||
      (!sale.draw->tickets && !services.wakings_for_tickets.allow({}, call.reply.now()))) {
    return busy("too many are reading draws");
  }
  if (sale.draw->tickets) return send_tickets(call.reply, sale, *after, *limit), std::nullopt;
  // Any question wakes a settled sale's book, and with it the tickets.
  return call.submit(FindEntry{}, [after = *after, limit = *limit](http::Reply& reply, const Answer& answer) {
    const Sale& awake = answer.snapshot->sale;
    if (!awake.draw || !awake.draw->tickets) return reply.send(http::Problem(busy("the draw is not loaded")));
    send_tickets(reply, awake, after, limit);
  });
}

Refusal join_list(Call& call) {
  return sign_up<Join>(call);
}

Refusal leave_list(Call& call) {
  return sign_off<Leave>(call);
}

// The book is asked when the poll begins and when it ends. In between, the view tells when it is worth
// asking, so that one offer does not send the whole list to the writer.
Refusal own_place(Call& call) {
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  if (call.visit.waits_ended && call.can_wait(*deadline)) {
    const auto has_news = [buyer = call.identity.buyer, known = *call.visit.waits_ended](const View& view) {
      return view.sale().list_is_closed() || (view.sale().waits_ended != known && !view.is_stranger(buyer));
    };
    if (!has_news(*call.view)) return call.come_back_when(has_news, *deadline);
  }
  const bool goes_on = !call.visit.waits_ended && call.can_wait(*deadline);
  return call.submit(FindWaiter{.buyer = call.identity.buyer},
                     [goes_on, next = call.again()](http::Reply& reply, const Answer& answer) mutable {
                       if (!goes_on || answer.outcome.prospect.status != Prospect::Status::waiting)
                         return send_prospect(reply, answer);
                       next.visit.waits_ended = answer.outcome.prospect.waits_ended;
                       next(reply);
                     });
}

}  // namespace doorbuster::handlers
