// The book's entrance, and what happens as time passes.

#include "sale/book.h"

#include <algorithm>

#include "base/check.h"

namespace doorbuster {

Decision Book::decide(const Command& command, Moment moment) const {
  check(moment.now >= time_, "a sale's time never runs backwards");
  if (!sale_.exists() && !std::holds_alternative<Create>(command)) return Decision::refuse(no_such_sale());
  return std::visit([&](const auto& chosen) { return judge(chosen, moment); }, command);
}

std::optional<Entry> Book::due(Moment moment) const {
  if (!sale_.exists()) return std::nullopt;
  if (sale_.is_serving_draw()) return serve_draw(moment);
  const Instant now = moment.now;
  const bool is_over = sale_.phase == Phase::ended;
  if (!is_over && sell_out_unannounced_) return next_entry(EntryType::sale_sold_out, now);
  if (!is_over && now >= sale_.terms->ends_at) return next_entry(EntryType::sale_ended, now);
  if (const auto* waiter = next_waiter()) return serve_waiter(*waiter, moment);
  if (sale_.phase == Phase::scheduled && now >= sale_.opens_at) return opening_entry(now);
  return std::nullopt;
}

std::optional<Entry> Book::overdue(Instant now, Instant up_since) const {
  if (now >= settlement_time(up_since)) return next_entry(EntryType::sale_settled, now);
  if (now < expiry_time(up_since)) return std::nullopt;
  Order order = present(orders_.find(holds_.top().order));
  order.status = OrderStatus::expired;
  return order_entry(EntryType::order_expired, std::move(order), now);
}

Instant Book::next_deadline(Instant up_since) const {
  if (sale_.is_serving_draw() || next_waiter() != nullptr) return time_;
  Instant next = std::min(expiry_time(up_since), settlement_time(up_since));
  if (!sale_.exists() || sale_.phase == Phase::ended) return next;
  if (sale_.phase == Phase::scheduled) next = std::min(next, sale_.opens_at);
  return sell_out_unannounced_ ? time_ : std::min(next, sale_.terms->ends_at);
}

Instant Book::returns_at(const OrderFacts& order) const {
  return order.expires_at + sale_.terms_of(order).grace;
}

Instant Book::expiry_time(Instant up_since) const {
  if (holds_.empty()) return kNever;
  const Hold& first = holds_.top();
  return std::max(first.returns_at, up_since + sale_.terms_of(*orders_.facts(first.order)).grace);
}

Instant Book::settlement_time(Instant up_since) const {
  if (!sale_.ended_at || sale_.settled_at || !holds_.empty() || sale_.waiting > 0) return kNever;
  const Terms& terms = *sale_.terms;
  return std::max(std::max(*sale_.ended_at, last_hold_ended_) + terms.settle_after,
                  up_since + std::min(terms.grace, terms.settle_after));
}

Entry Book::next_entry(EntryType type, Instant now) const {
  return {.seq = sale_.seq + 1, .type = type, .at = now};
}

Entry Book::order_entry(EntryType type, Order order, Instant now) const {
  Entry entry = next_entry(type, now);
  const Units before = type == EntryType::order_reserved ? 0 : orders_.facts(order.id.seq)->taken();
  if (const Units freed = before - order.taken(); freed != 0) {
    const Units available = sale_.stock[order.item].available;
    entry.move = {.item = order.item, .from = available, .to = available + freed};
  }
  entry.order = std::move(order);
  return entry;
}

}  // namespace doorbuster
