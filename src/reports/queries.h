// The operator's reads of orders and ledger entries. Those of the ledger go no further than `sale.seq`, so
// they agree with the snapshot that the sale came from. All use short statements only, and throw StoreError.

#pragma once

#include <optional>
#include <vector>

#include "store/store.h"

namespace doorbuster {

struct OrderPage {
  std::vector<Order> orders;
  std::optional<Seq> next;
};

Result<Order> read_order(Store& store, const Sale& sale, const OrderId& id);
// Ignores query.until.
OrderPage read_orders(Store& store, const Sale& sale, OrderQuery query);
// May return fewer than `limit` if they are large.
std::vector<Entry> read_ledger(Store& store, const Sale& sale, Seq after, Seq limit);

// The entries about one order.
std::vector<Entry> read_history(Store& store, const Sale& sale, const OrderId& id);

// A page of a search ends after about so long, and can therefore be short or empty without being the last.
inline constexpr Millis kSearchTime = 1s;

struct EntryFilter {
  std::string text;  // which the stored form of each wanted entry contains, so that SQL passes over the rest
  std::function<bool(const Entry&)> matches;
};
struct EntryPage {
  std::vector<Entry> entries;
  std::optional<Seq> next{};
};
EntryPage search_ledger(Store& store, const Sale& sale, Seq after, const EntryFilter& filter);

}  // namespace doorbuster
