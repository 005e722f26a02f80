#include "api/call.h"

#include <fmt/core.h>

#include "base/base64.h"
#include "base/buyer_id.h"
#include "base/fields.h"
#include "base/text.h"
#include "guard/client_address.h"
#include "sale/render.h"

namespace doorbuster {
namespace {

using Wait = http::Reply::Wait;

constexpr double kLongestWaitSeconds = 30;
constexpr auto kPatienceForPoll = 1s;

http::Continuation answer_with(Code code, std::string_view detail) {
  return
      [=](http::Reply& reply) { reply.send(http::Problem({.code = code, .detail = std::string(detail)})); };
}

http::Continuation say_store_is_slow(const Route& route) {
  return route.method == "GET"
             ? answer_with(Code::busy, "the store is slow")
             : answer_with(Code::outcome_unknown, "the store is slow: send the same request again");
}

}  // namespace

Result<int64_t> Call::number(std::string_view name, int64_t fallback, int64_t least, int64_t most) const {
  const auto text = request().query(name);
  if (!text || text->empty()) return fallback;
  const auto value = parse_number<int64_t>(*text);
  if (value && *value >= least && *value <= most) return *value;
  return std::unexpected(
      invalid_field(std::string(name), fmt::format("must be a whole number from {} to {}", least, most)));
}

Result<Deadline> Call::wait_deadline(Seconds fallback) const {
  const auto text = request().query("wait");
  if (!text || text->empty()) return visit.arrived_at + fallback;
  const auto seconds = parse_number<double>(*text);
  if (seconds && *seconds >= 0 && *seconds <= kLongestWaitSeconds) {
    return visit.arrived_at + std::chrono::ceil<Millis>(std::chrono::duration<double>(*seconds));
  }
  return std::unexpected(invalid_field("wait", "must be a number of seconds from 0 to 30"));
}

Result<std::string> Call::idempotency_key() const {
  const std::string_view header = request().header("Idempotency-Key");
  if (header.empty()) return fail(Code::bad_request, "the Idempotency-Key header is missing");
  std::string key = unquote(header);
  if (const std::string_view fault = key_rule(key); !fault.empty()) {
    return fail(Code::bad_request, fmt::format("the Idempotency-Key {}", fault));
  }
  return key;
}

Result<std::optional<std::string>> Call::buyer_filter() const {
  auto buyer = request().query("buyer");
  if (!buyer || (buyer_rule(*buyer).empty() && is_utf8(*buyer))) return buyer;
  return std::unexpected(
      invalid_field("buyer", "must be 1 to 128 bytes of UTF-8 without control characters"));
}

Result<Wish> Call::read_wish() const {
  const auto body = parse_object(request().body());
  if (!body) return std::unexpected(body.error());
  std::string sku;
  Units quantity = 1;
  Fields fields(*body);
  fields.allow_only({"sku", "quantity"});
  fields.text("sku", sku, id_rule);
  fields.integer("quantity", quantity, 1, kMaxUnits);
  if (const auto& complaint = fields.complaint()) return std::unexpected(*complaint);
  const auto item = sale().terms->find_item(sku);
  if (!item) return std::unexpected(item.error());
  return Wish{.item = *item, .quantity = quantity};
}

bool Call::has_etag(std::string_view etag) const {
  const std::string_view known = request().header("If-None-Match");
  return known == "*" || known.contains(etag);
}

Address Call::client() const {
  return client_address(request().peer(), request().joined_header("X-Forwarded-For"),
                        services().trusted_proxies);
}

bool Call::is_barred() const {
  const DenyList& denied = dispatcher_.deny_list();
  return (identity.is_guest && !sale().terms->guests) || denied.has_buyer(identity.buyer) ||
         (denied.has_ranges() && denied.has_address(client()));
}

Refusal Call::check_admission() const {
  if (is_barred()) return barred();
  const Terms& terms = *sale().terms;
  if (terms.captcha == CaptchaMode::off) return std::nullopt;
  if (terms.captcha == CaptchaMode::under_load && !view->desk().traffic().is_rush(reply.now()))
    return std::nullopt;
  if (services().passes.verify(request().header("Doorbuster-Pass"), terms.id, identity.buyer) > now)
    return std::nullopt;
  return Error{.code = Code::captcha_required,
               .detail = "solve the sale's CAPTCHA, and send its pass as Doorbuster-Pass"};
}

Refusal Call::expect_no_fields() const {
  const auto body = parse_object(request().body());
  if (!body) return body.error();
  Fields fields(*body);
  fields.allow_only({});
  return fields.complaint();
}

Refusal Call::send(std::string_view json) {
  reply.send(http::Response{.body = json});
  return std::nullopt;
}

Refusal Call::come_back_when_fresh() {
  const Deadline deadline = reply.now() + kPatienceForPoll;
  const http::Ticket ticket = reply.park(Wait::for_result, deadline,
                                         answer_with(Code::busy, "the sale's latest state is not known yet"));
  SaleKey key{.number = order.sale};
  if (route.names_sale()) key.id = parts[0];
  Revisit next = again();
  next.visit.is_fresh = true;
  next.visit.at_gate = visit.at_gate;
  next.visit.captcha = visit.captcha;
  dispatcher_.edge().when_fresh(std::move(key), deadline, [ticket, next] { ticket.resume(next); });
  return std::nullopt;
}

Revisit Call::after_waiting() const {
  Revisit next = again();
  next.visit.has_waited = true;
  return next;
}

Done Call::come_back_on_answer(Deadline deadline) {
  const auto come_back = after_waiting();
  return [ticket = reply.park(Wait::for_result, deadline, come_back), come_back](const Answer& /*answer*/) {
    ticket.post(come_back);
  };
}

Refusal Call::come_back_when(std::move_only_function<bool(const View&)> has_news, Deadline deadline,
                             View::News news) {
  const auto come_back = after_waiting();
  const http::Ticket ticket = reply.park(Wait::for_news, deadline, come_back);
  dispatcher_.edge().watch(*view, news,
                           [ticket, come_back, has_news = std::move(has_news)](const View& changed) mutable {
                             if (changed.desk().retired() || !changed.sale().exists() || has_news(changed))
                               ticket.resume(come_back);
                             return !ticket.is_waiting();
                           });
  return std::nullopt;
}

Refusal Call::come_back_from_gate(const std::string& key) {
  const http::Ticket ticket = park_for_result(kPatienceForPoll, "the gate is slow");
  engine().look_up(view->desk(), {.buyer = identity.buyer, .key = key},
                   [ticket, next = again()](AttemptRecord record) mutable {
                     next.visit.at_gate = record;
                     ticket.post(next);
                   });
  return std::nullopt;
}

Refusal Call::come_back_at(Deadline when) {
  reply.park(Wait::for_news, when, [when, next = again()](http::Reply& parked) mutable {
    next.visit.has_waited = parked.now() < when;  // it was hurried
    next(parked);
  });
  return std::nullopt;
}

Refusal Call::submit(Command command, Respond respond) {
  engine().submit(view->desk(), std::move(command), await_answer(std::move(respond)));
  return std::nullopt;
}

http::Ticket Call::park_for_result(Seconds patience, std::string_view if_late) {
  return reply.park(Wait::for_result, reply.now() + patience, answer_with(Code::busy, if_late));
}

Done Call::await_answer(Respond respond, Seconds patience) {
  return await_any_answer(reply.now() + patience, say_store_is_slow(route),
                          [respond = std::move(respond)](http::Reply& parked, const Answer& answer) mutable {
                            answer.outcome.error ? send_failure(parked, answer) : respond(parked, answer);
                          });
}

Done Call::await_any_answer(Deadline deadline, http::Continuation on_deadline, Respond respond) {
  const http::Ticket ticket = reply.park(Wait::for_result, deadline, std::move(on_deadline));
  return [ticket, respond = std::move(respond)](Answer result) mutable {
    ticket.post([answer = std::move(result), respond = std::move(respond)](http::Reply& parked) mutable {
      respond(parked, answer);
    });
  };
}

std::move_only_function<void(Result<std::string>)> Call::await_json(Seconds patience) {
  const http::Ticket ticket = reply.park(Wait::for_result, reply.now() + patience, say_store_is_slow(route));
  return [ticket](Result<std::string> result) {
    ticket.post([json = std::move(result)](http::Reply& parked) {
      if (!json) return parked.send(http::Problem(json.error()));
      parked.send(http::Response{.body = *json});
    });
  };
}

std::string etag_of(std::string_view body) {
  return '"' + base64url_encode(sha256(body).view().substr(0, 12)) + '"';
}

void send_failure(http::Reply& reply, const Answer& answer) {
  const Outcome& outcome = answer.outcome;
  if (outcome.orders.empty()) return reply.send(problem_for(present(outcome.error)));
  reply.send(problem_for(present(outcome.error), render_own_orders(answer.snapshot->sale, outcome.orders)));
}

http::Problem problem_for(const Error& error, std::string_view own_orders) {
  http::Problem problem(error);
  if (error.code == Code::limit_reached) problem.add("orders", own_orders);
  return problem;
}

std::string unquote(std::string_view key) {
  if (key.size() < 2 || !key.starts_with('"') || !key.ends_with('"')) return std::string(key);
  std::string bare;
  for (key = key.substr(1, key.size() - 2); !key.empty(); key.remove_prefix(1)) {
    if (key.starts_with("\\\"") || key.starts_with("\\\\")) key.remove_prefix(1);
    bare += key.front();
  }
  return bare;
}

}  // namespace doorbuster
