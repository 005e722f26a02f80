// Whether a buyer may take part in a sale at all, whatever its stock.

#pragma once

#include <optional>

#include "api/call.h"

namespace doorbuster {

// Whether the buyer or their address is on the deny list, or the sale does not take their kind of token.
bool is_barred(const Call& call);

// Returns the refusal if the buyer is barred, or lacks a CAPTCHA pass that the sale now demands.
std::optional<Error> check_eligibility(const Call& call);

// Returns why the caller cannot sign in by e-mail. That stays open after the end, when a winner may still
// have to pay.
std::optional<Error> check_sign_in_is_open(const Call& call);

}  // namespace doorbuster
