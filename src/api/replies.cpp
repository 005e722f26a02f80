#include "api/replies.h"

#include "format/render.h"

namespace doorbuster {

http::Problem problem_for(const Error& error, std::string_view own_orders) {
  http::Problem problem(error);
  if (error.code == Code::limit_reached) problem.add("orders", own_orders);
  return problem;
}

void send_failure(http::Reply& reply, const Answer& answer) {
  const Outcome& outcome = answer.outcome;
  if (outcome.orders.empty()) return reply.send(problem_for(present(outcome.error)));
  reply.send(problem_for(present(outcome.error), render_own_orders(answer.snapshot->sale, outcome.orders)));
}

}  // namespace doorbuster
