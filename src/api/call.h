#pragma once

#include <functional>
#include <string>

#include "api/dispatcher.h"
#include "http/router.h"

namespace doorbuster {

// One visit of one request to its handler.
class Call {
 public:
  // Gets an answer without an error.
  using Respond = std::move_only_function<void(http::Reply&, const Answer&)>;

  Call(Dispatcher& dispatcher, http::Reply& to, const Route& matched, http::PathParts path_parts,
       Visit progress)
      : reply(to),
        route(matched),
        parts(path_parts),
        visit(progress),
        now(dispatcher.services().engine.now()),
        dispatcher_(dispatcher) {}

  const http::Request& request() const { return reply.request(); }
  Services& services() const { return dispatcher_.services(); }
  Engine& engine() const { return services().engine; }
  const Sale& sale() const { return view->sale(); }
  bool is_fresh() const { return visit.is_fresh || !engine().shares_database(); }
  bool is_draining() const { return dispatcher_.is_draining(); }

  // A whole number in the query string.
  Result<int64_t> number(std::string_view name, int64_t fallback, int64_t least, int64_t most) const;
  Result<int64_t> page_limit() const { return number("limit", 100, 1, 1000); }
  Result<Seq> page_start() const { return number("after", 0, 0, int64_t{1} << 60); }
  // When `?wait=` runs out.
  Result<Deadline> wait_deadline(Seconds fallback = 0s) const;
  Result<std::string> idempotency_key() const;
  // `?buyer=`, if it is there.
  Result<std::optional<std::string>> buyer_filter() const;
  // The body's sku and quantity, with no buyer yet.
  Result<Wish> read_wish() const;
  bool has_etag(std::string_view etag) const;
  Address client() const;
  // By the deny list, or as a guest where none are taken.
  bool is_barred() const;
  // That, and the pass if the sale now demands one.
  Refusal check_admission() const;
  // For a route that takes an empty body or {}.
  Refusal expect_no_fields() const;

  // A handler ends with one of these, or with an error.

  Refusal send(std::string_view json);
  Refusal come_back_when_fresh();
  // A long poll. Only if can_wait().
  Refusal come_back_when(std::move_only_function<bool(const View&)> has_news, Deadline deadline,
                         View::News news = View::News::milestones);
  bool can_wait(Deadline deadline) const { return !visit.has_waited && reply.now() < deadline; }
  Refusal submit(Command command, Respond respond);
  // With visit.at_gate set to what the gate knows of the buyer's key.
  Refusal come_back_from_gate(const std::string& key);
  Refusal come_back_at(Deadline when);

  // Dispatches the request afresh, but past the rate limits.
  Revisit again() const {
    return {.dispatcher = &dispatcher_,
            .visit = {.arrived_at = visit.arrived_at, .has_waited = visit.has_waited}};
  }

  // At the deadline the answer is `busy`, with this detail.
  http::Ticket park_for_result(Seconds patience, std::string_view if_late);
  // Park the call for an answer that the caller then asks the engine for.
  Done await_answer(Respond respond, Seconds patience = 10s);
  // The same, but `respond` gets errors too.
  Done await_any_answer(Deadline deadline, http::Continuation on_deadline, Respond respond);
  // The same, but the request is dispatched again.
  Done come_back_on_answer(Deadline deadline);
  // The same for a reader's JSON.
  std::move_only_function<void(Result<std::string>)> await_json(Seconds patience = 30s);

  http::Reply& reply;
  const Route& route;
  http::PathParts parts;
  Visit visit;
  Instant now;  // by the database's clock

  // As far as the route has them.
  Identity identity;
  Role role{};
  OrderId order;
  View* view = nullptr;

 private:
  // As again(), with its wait over.
  Revisit after_waiting() const;

  Dispatcher& dispatcher_;
};

// From the content alone, so that every node gives the same.
std::string etag_of(std::string_view body);
// For an answer with an error.
void send_failure(http::Reply& reply, const Answer& answer);

// `own_orders` goes with `limit_reached`.
http::Problem problem_for(const Error& error, std::string_view own_orders = "[]");

// An Idempotency-Key, which may come in quotes.
std::string unquote(std::string_view key);

}  // namespace doorbuster
