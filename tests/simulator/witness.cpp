#include "witness.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/check.h"

namespace doorbuster::sim {
namespace {

bool makes(const Entry& entry, const Witness::Try& purchase) {
  return entry.type == EntryType::order_reserved && present(entry.order).buyer == purchase.buyer &&
         present(entry.order).key == purchase.key;
}

// Recounts every order's latest state.
void check_counts(const std::map<Seq, Order>& orders, const std::vector<Units>& totals, Units limit) {
  std::vector<Units> left = totals;
  std::map<std::string, Units> by_buyer;
  for (const auto& [seq, order] : orders) {
    left[order.item] -= order.taken();
    by_buyer[order.buyer] += order.taken();
    if (left[order.item] < 0) fail(fmt::format("OVERSOLD by order {}", seq));
    if (by_buyer[order.buyer] > limit) fail(fmt::format("OVER THE LIMIT: {}", order.buyer));
  }
}

}  // namespace

void Witness::hear_win(const Try& purchase, const Json& order) {
  const auto made = std::ranges::find_if(ledger_, [&](const Entry& entry) { return makes(entry, purchase); });
  if (made == ledger_.end() || present(made->order).id.text() != order.text_of("id"))
    fail(fmt::format("WIN NOT KEPT: {} was told of order {}, which is not committed", purchase.buyer,
                     order.text_of("id")));
  hear_order(order);
}

void Witness::hear_order(const Json& order) {
  const auto shows_it = [&](const Entry& entry) {
    return entry.order && entry.order->id.text() == order.text_of("id") &&
           name(entry.order->status) == order.text_of("status");
  };
  const auto shown = std::ranges::find_if(ledger_, shows_it);
  if (shown == ledger_.end())
    fail(
        fmt::format("NOT COMMITTED: order {} was shown as {}", order.text_of("id"), order.text_of("status")));
  acknowledged_ = std::max(acknowledged_, shown->seq);
}

void Witness::hear_payment(const std::string& ref, const Json& reply) const {
  const Json& order = *reply.find("order");
  const EntryType type =
      reply.text_of("outcome") == "paid" ? EntryType::order_paid : EntryType::payment_refund_due;
  const auto records_it = [&](const Entry& entry) {
    return entry.type == type && entry.ref == ref && present(entry.order).id.text() == order.text_of("id");
  };
  if (std::ranges::count_if(ledger_, records_it) != 1)
    fail(fmt::format("PAYMENT NOT KEPT ONCE: {} of {}", ref, order.text_of("id")));
}

void Witness::hear_refusal(const Try& purchase, std::string_view code) {
  if (!purchase.may_be_in_flight) refused_.push_back(purchase);
  if (code != "sold_out") return;
  // It must have been true at some moment since the buyer asked.
  Units available = ledger_.front().terms->items[purchase.item].stock;
  for (const Entry& entry : ledger_) {
    if (entry.move && entry.move->item == purchase.item) available = entry.move->to;
    if (available == 0 && entry.seq >= purchase.known_at_first) return;
  }
  fail(fmt::format("UNDERSOLD: {} heard sold_out for key {} while units were free", purchase.buyer,
                   purchase.key));
}

void Witness::check_whole_ledger() const {
  const Terms& terms = *ledger_.front().terms;
  std::vector<Units> totals;
  totals.reserve(terms.items.size());
  for (const Item& item : terms.items) totals.push_back(item.stock);
  std::map<Seq, Order> orders;
  std::set<std::string> once;
  for (Seq seq = 1; const Entry& entry : ledger_) {
    if (entry.seq != seq++) fail("the ledger has a gap");
    std::string deed;
    if (entry.type == EntryType::order_reserved)
      deed = present(entry.order).buyer + " " + present(entry.order).key;
    if (entry.type == EntryType::order_expired) deed = present(entry.order).id.text();
    if (entry.type == EntryType::sale_opened || entry.type == EntryType::sale_settled) deed = "the sale";
    if (entry.type == EntryType::stock_changed && !entry.order) {
      deed = entry.ref;
      totals[present(entry.move).item] += present(entry.move).to - present(entry.move).from;
    }
    if (!deed.empty() && !once.insert(fmt::format("{} {}", name(entry.type), deed)).second)
      fail(fmt::format("DOUBLED: {} of {}", name(entry.type), deed));
    if (entry.order) orders[entry.order->id.seq] = *entry.order;
    check_counts(orders, totals, terms.limit_per_buyer);
    for (const Try& purchase : refused_) {
      if (makes(entry, purchase))
        fail(fmt::format("WON AFTER LOSING: {} with key {}", purchase.buyer, purchase.key));
    }
  }
  if (std::ranges::any_of(orders, [](const auto& order) { return order.second.held() > 0; }))
    fail("STRANDED: a hold outlived the sale");
}

}  // namespace doorbuster::sim
