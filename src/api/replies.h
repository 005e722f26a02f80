// Replies that handlers of both ports send.

#pragma once

#include <string_view>

#include "engine/answer.h"
#include "http/reply.h"

namespace doorbuster {

// `own_orders` is the JSON that goes with `limit_reached`.
http::Problem problem_for(const Error& error, std::string_view own_orders = "[]");
// Requires an answer with an error.
void send_failure(http::Reply& reply, const Answer& answer);

}  // namespace doorbuster
