// The forms in which entries, summaries and payments are stored: each is JSON on one line.
//
// Stored data must open in every later release, so the decoders check only what the book relies on, and
// share no code with the validation of input. Each ledger row and summary names its format. Whatever an
// older release would misread or drop, a new term for instance, needs a new format, and the old decoder
// stays. Write each row in the lowest format that can express it: older nodes can then go on serving every
// sale that uses nothing new, and they leave the others alone.

#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "sale/entry.h"
#include "sale/sale.h"

namespace doorbuster {

// The newest format that this release reads.
inline constexpr int64_t kLedgerFormat = 2;

struct DecodeError {
  std::string why;
  bool is_too_new = false;  // a later release wrote it; otherwise it is damaged
};

template <class T>
using Decoded = std::expected<T, DecodeError>;

// Appends the entry, without a line break. Returns the lowest format that expresses it.
int64_t encode_entry(std::string& out, const Entry& entry);
// `format` is that of the entry's row.
Decoded<Entry> decode_entry(std::string_view line, SaleNumber sale, int64_t format);

// A summary is all of a settled sale but its orders. One without a "format" member has format 1.
std::string encode_summary(const Sale& sale);
Decoded<Sale> decode_summary(std::string_view summary, SaleNumber number);

// Returns how a text appears wherever it is stored as a member's value, for a search.
std::string stored_text(std::string_view text);

// For the `payments` column of the orders table. It names no format, since shops read it: it only gains
// members.
std::string encode_payments(const std::vector<Payment>& payments);
Decoded<std::vector<Payment>> decode_payments(std::string_view text);

}  // namespace doorbuster
