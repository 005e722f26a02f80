#include <fmt/core.h>

#include "api/call.h"
#include "api/handlers.h"
#include "sale/render.h"
#include "web/caching.h"

namespace doorbuster::handlers {
namespace {

constexpr std::string_view kQueued = R"({"status":"queued"})";
constexpr auto kUsualPurchaseWait = 10s;
constexpr auto kPathLifetime = 60s;
constexpr Millis kTimeToReachGate = 50ms;
constexpr auto kGatePollInterval = 100ms;

Result<Purchase> read_purchase(Call& call) {
  const Terms& terms = *call.sale().terms;
  const auto path_expires_at = call.services().paths.verify(call.parts[1], terms.id, call.identity.buyer);
  if (!path_expires_at) return fail(Code::bad_path, "this path was not given to this buyer for this sale");
  auto key = call.idempotency_key();
  if (!key) return std::unexpected(std::move(key.error()));
  const auto wish = call.read_wish();
  if (!wish) return std::unexpected(wish.error());
  const bool is_barred = call.is_barred();
  return Purchase{.buyer = std::move(call.identity.buyer),
                  .key = std::move(*key),
                  .item = wish->item,
                  .quantity = wish->quantity,
                  .is_member = call.identity.is_member(),
                  .path_expired = call.now >= *path_expires_at,
                  .is_barred = is_barred};
}

void send_queued(http::Reply& reply, const Desk& desk) {
  const std::string_view sent = reply.request().header("Idempotency-Key");
  // The poll unquotes too, so a key with quotes of its own stays as it was sent.
  const std::string key = unquote(sent);
  const std::string location = fmt::format("Location: /v1/sales/{}/attempt?key={}\r\n", desk.id(),
                                           percent_encode(key.starts_with('"') ? sent : key));
  reply.send(http::Response{.status = 202, .body = kQueued, .headers = location});
}

void send_new_order(http::Reply& reply, const Answer& answer) {
  reply.send(http::Response{.status = 201,
                            .body = render_order(answer.snapshot->sale, answer.order(), Audience::buyer),
                            .headers = answer.outcome.replayed ? "Idempotent-Replayed: true\r\n" : ""});
}

void send_won(http::Reply& reply, const Answer& answer) {
  reply.send(http::Response{.body = json_object([&](JsonWriter& out) {
                              write_order(out.field("status", "won").key("order"), answer.snapshot->sale,
                                          answer.order(), Audience::buyer);
                            })});
}

void send_not_won(http::Reply& reply, std::optional<Code> refusal) {
  if (!refusal) {
    return reply.send(
        http::Problem({.code = Code::unknown_attempt,
                       .detail = "no purchase with this key is known, which is no loss: send it again"}));
  }
  reply.send(http::Response{
      .body = json_object([&](JsonWriter& out) { out.field("status", "lost").field("code", *refusal); })});
}

}  // namespace

Refusal status(Call& call) {
  const View::Rendered& status = call.view->status([](const Sale& sale) {
    View::Rendered fresh;
    fresh.body = render_status(sale);
    fresh.etag = etag_of(fresh.body);
    fresh.headers = "ETag: " + fresh.etag + "\r\n";
    return fresh;
  });
  call.reply.send(http::Response{.status = call.has_etag(status.etag) ? 304 : 200,
                                 .body = status.body,
                                 .headers = status.headers,
                                 .cache_control = kCacheForASecond});
  return std::nullopt;
}

Refusal signal(Call& call) {
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  if (!call.view->has_started() && call.can_wait(*deadline))
    return call.come_back_when(&View::has_started, *deadline);
  return call.send(json_object([&](JsonWriter& out) { out.field("phase", call.sale().phase); }));
}

Refusal path(Call& call) {
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  if (call.sale().phase == Phase::ended) return call.sale().closed();
  if (auto refusal = call.check_admission()) return refusal;
  if (!call.view->has_started() && call.can_wait(*deadline))
    return call.come_back_when(&View::has_started, *deadline);
  if (auto closed = call.sale().closed()) return closed;
  const std::string& sale = call.sale().terms->id;
  const Instant expires_at = call.now + kPathLifetime;
  const std::string signature = call.services().paths.sign(sale, call.identity.buyer, expires_at);
  return call.send(json_object([&](JsonWriter& out) {
    out.field("path", fmt::format("/v1/sales/{}/buy/{}", sale, signature)).field("expires_at", expires_at);
  }));
}

Refusal purchase(Call& call) {
  auto purchase = read_purchase(call);
  if (!purchase) return std::move(purchase.error());
  const auto deadline = call.wait_deadline(kUsualPurchaseWait);
  if (!deadline) return deadline.error();
  if (call.sale().purged_at) return sale_purged();
  if (auto refusal = call.view->refuse(*purchase)) return refusal;

  Desk& desk = call.view->desk();
  desk.traffic().queued.add();
  const auto on_deadline = [&desk](http::Reply& reply) { send_queued(reply, desk); };
  const uint64_t attempt = RecentRefusals::attempt_id(desk.number(), purchase->buyer, purchase->key);
  const auto respond = [&engine = call.engine(), &desk, attempt, again = call.again()](http::Reply& reply,
                                                                                       const Answer& answer) {
    desk.traffic().decision_seconds.observe(to_seconds(reply.now() - again.visit.arrived_at));
    if (!answer.outcome.error) return send_new_order(reply, answer);
    // Its buyer is still waiting and has been told nothing, so it may as well queue again.
    if (answer.outcome.error == lost_its_turn()) return again(reply);
    engine.refusal_was_told(attempt);
    send_failure(reply, answer);
  };
  // "Queued" must hold on every node, so it waits until the gate has the purchase.
  const Deadline earliest = call.reply.now() + (call.engine().has_gate() ? kTimeToReachGate : 0ms);
  call.engine().purchase(desk, *call.view->snapshot(), std::move(*purchase),
                         call.await_any_answer(std::max(*deadline, earliest), on_deadline, respond));
  return std::nullopt;
}

Refusal attempt(Call& call) {
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  const std::string key = unquote(call.request().query("key").value_or(""));
  if (const std::string_view fault = key_rule(key); !fault.empty())
    return invalid_field("key", std::string(fault));
  if (call.sale().purged_at) return sale_purged();
  const std::string& buyer = call.identity.buyer;
  if (Inbox& inbox = call.view->desk().inbox(); inbox.has_attempt(buyer, key)) {
    if (!call.can_wait(*deadline)) return call.send(kQueued);
    inbox.follow(buyer, key, call.come_back_on_answer(*deadline));
    return std::nullopt;
  }

  if (call.engine().has_gate() && !call.visit.at_gate) return call.come_back_from_gate(key);
  const AttemptRecord at_gate = call.visit.at_gate.value_or(AttemptRecord{});
  if (at_gate.is_queued) {
    if (!call.can_wait(*deadline)) return call.send(kQueued);
    return call.come_back_at(std::min(*deadline, call.reply.now() + kGatePollInterval));
  }

  // A purchase that is no longer undecided is by now in the snapshot or among the refusals.
  call.view->refresh();
  const bool is_stranger = call.view->is_stranger(buyer);
  if (is_stranger && !call.is_fresh()) return call.come_back_when_fresh();
  const uint64_t id = RecentRefusals::attempt_id(call.sale().number, buyer, key);
  const auto refusal = at_gate.refusal ? at_gate.refusal : call.engine().recent_refusal(id);
  call.engine().refusal_was_told(id);
  if (is_stranger) {
    send_not_won(call.reply, refusal);
    return std::nullopt;
  }
  return call.submit(FindOrder{.buyer = buyer, .key = key},
                     [refusal](http::Reply& reply, const Answer& answer) {
                       answer.outcome.order ? send_won(reply, answer) : send_not_won(reply, refusal);
                     });
}

Refusal own_orders(Call& call) {
  if (call.sale().purged_at) return sale_purged();
  if (call.view->is_stranger(call.identity.buyer)) {
    return call.is_fresh() ? call.send(R"({"orders":[]})") : call.come_back_when_fresh();
  }
  return call.submit(ListOrders{.buyer = call.identity.buyer}, [](http::Reply& reply, const Answer& answer) {
    reply.send(http::Response{.body = json_object([&](JsonWriter& out) {
                                write_orders(out.key("orders"), answer.snapshot->sale, answer.outcome.orders,
                                             Audience::buyer);
                              })});
  });
}

Refusal cancel_own_order(Call& call) {
  if (auto fault = call.expect_no_fields()) return fault;
  if (call.view->is_stranger(call.identity.buyer)) return no_such_order();
  return call.submit(Cancel{.order = call.order, .buyer = call.identity.buyer}, [](http::Reply& reply,
                                                                                   const Answer& answer) {
    reply.send(http::Response{.body = render_order(answer.snapshot->sale, answer.order(), Audience::buyer)});
  });
}

}  // namespace doorbuster::handlers
