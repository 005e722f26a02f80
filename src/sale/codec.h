#pragma once

#include <expected>
#include <string>
#include <string_view>
#include <vector>

#include "sale/entry.h"
#include "sale/sale.h"

namespace doorbuster {

// The stored forms, all JSON on one line. Stored data must open in every later release: a change
// that an older reader would misread needs a new kLedgerFormat, and the old decoder stays.
inline constexpr int64_t kLedgerFormat = 1;

template <class T>
using Decoded = std::expected<T, std::string>;

void encode_entry(std::string& out, const Entry& entry);
Decoded<Entry> decode_entry(std::string_view line, SaleNumber sale);

// A settled sale is loaded from its summary, without its ledger.
std::string encode_summary(const Sale& sale);
Decoded<Sale> decode_summary(std::string_view summary, SaleNumber number);

std::string encode_payments(const std::vector<Payment>& payments);
Decoded<std::vector<Payment>> decode_payments(std::string_view text);

}  // namespace doorbuster
