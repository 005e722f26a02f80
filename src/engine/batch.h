#pragma once

#include <optional>
#include <vector>

#include "engine/inbox.h"
#include "engine/replica.h"

namespace doorbuster {

// What a batch is decided against, besides the book.
struct Circumstances {
  Instant now;
  Instant up_since;
  const Cursors& cursors;
};

struct Verdicts {
  std::vector<Outcome> outcomes;  // for the shop's letters, then the buyers'
  std::vector<Entry> entries;
  Cursors cursors;  // after the batch
};

// The outcomes, if nothing is due and no letter would write: refusals and repeats need no lock.
std::optional<Verdicts> decide_without_writing(const Book& book, const Mail& mail,
                                               const Circumstances& given);

// Decides the mail and what is due, and applies it to the replica. Money goes first: a payment is
// heard before its hold can expire, and units come back before purchases are judged.
Verdicts decide_and_apply(Replica& replica, const Mail& mail, const Circumstances& given);

}  // namespace doorbuster
