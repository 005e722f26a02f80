// How the waiting list is joined and left, and how returned units reach it.

#include <fmt/core.h>

#include "sale/book.h"

namespace doorbuster {

Decision Book::judge(const Join& join, Moment moment) const {
  const Wish& wish = join.wish;
  const WaitingList::Member* known = waiting_.find(wish.buyer);
  if (known != nullptr && !sale_.list_is_closed()) {
    // A repeat may arrive after the wait has already ended in an offer.
    const bool has_offer = !known->is_waiting && known->offer != 0 && orders_.facts(known->offer)->held() > 0;
    if ((known->is_waiting || has_offer) && known->wish == wish) return judge(FindWaiter{wish.buyer}, moment);
    if (known->is_waiting)
      return Decision::refuse(Code::wrong_state,
                              "you wait for another sku or quantity: leave the list first");
  }
  if (sale_.terms->waiting_list == 0)
    return Decision::refuse(Code::wrong_state, "the sale has no waiting list");
  if (auto fault = sale_.wish_fault(wish.item, wish.quantity)) return Decision::refuse(std::move(*fault));
  if (auto why = sale_.closed()) return Decision::refuse(std::move(*why));
  if (auto why = sale_.over_limit(wish.quantity, orders_.standing(wish.buyer)))
    return refuse_buyer(wish.buyer, std::move(*why));
  if (known != nullptr && known->joins > kMaxChangesOfMind)
    return refuse_buyer(wish.buyer, {.code = Code::limit_reached, .detail = "you have joined too often"});
  if (next_waiter() != nullptr) return Decision::refuse(waiters_go_first());
  if (sale_.stock[wish.item].available >= wish.quantity)
    return Decision::refuse(Code::wrong_state, "enough units are free: buy them");
  if (!sale_.could_ever_have(wish.item, wish.quantity))
    return Decision::refuse(Code::not_enough_stock, "the item's whole stock is smaller than that");
  if (sale_.waiting >= sale_.terms->waiting_list)
    return Decision::refuse(Code::list_full, "the waiting list is full");

  Entry entry = next_entry(EntryType::waiter_joined, moment.now);
  entry.note = {.wish = wish};
  const Prospect prospect{.status = Prospect::Status::waiting,
                          .item = wish.item,
                          .quantity = wish.quantity,
                          .place = waiting_.length(wish.item) + 1};
  return {.outcome = {.prospect = prospect}, .entry = std::move(entry)};
}

Decision Book::judge(const Leave& leave, Moment moment) const {
  const WaitingList::Member* known = waiting_.find(leave.buyer);
  if (known == nullptr || !known->is_waiting) return judge(FindWaiter{leave.buyer}, moment);
  return {.entry = parting_entry(*known, Parting::asked, moment.now)};
}

Decision Book::judge(const FindWaiter& find, Moment /*moment*/) const {
  using enum Prospect::Status;
  const WaitingList::Member* known = waiting_.find(find.buyer);
  if (known == nullptr) return {};
  Outcome outcome{.prospect = {.status = closed, .item = known->wish.item, .quantity = known->wish.quantity}};
  if (known->is_waiting) {
    if (sale_.list_is_closed()) return {.outcome = outcome};
    outcome.prospect.status = waiting;
    outcome.prospect.place = waiting_.place_of(*known);
    outcome.prospect.waits_ended = sale_.waits_ended;
  } else if (known->offer != 0) {
    outcome.prospect.status = offered;
    outcome.order = orders_.find(known->offer);
  } else if (known->parting == Parting::asked) {
    return {};
  }
  return {.outcome = std::move(outcome)};
}

const WaitingList::Member* Book::next_waiter() const {
  if (sale_.waiting == 0) return nullptr;
  if (sale_.list_is_closed()) return waiting_.anyone();
  return sale_.phase == Phase::open ? waiting_.first_served() : nullptr;
}

Entry Book::serve_waiter(const WaitingList::Member& member, Moment moment) const {
  if (sale_.list_is_closed()) return parting_entry(member, Parting::closed, moment.now);
  const Wish& wish = member.wish;
  if (sale_.wish_fault(wish.item, wish.quantity) ||
      sale_.over_limit(wish.quantity, orders_.standing(wish.buyer)))
    return parting_entry(member, Parting::limit, moment.now);
  // No Idempotency-Key can be this, since they are ASCII.
  Entry entry = reserve(wish, fmt::format("§offer {}", sale_.seq + 1),
                        std::min(sale_.terms->offer, sale_.terms->hold), moment);
  entry.source = Source::waiting_list;
  return entry;
}

Entry Book::parting_entry(const WaitingList::Member& member, Parting why, Instant now) const {
  Entry entry = next_entry(EntryType::waiter_left, now);
  entry.note = {.wish = member.wish, .parting = why};
  return entry;
}

std::string_view Book::fold_waiter(const Entry& entry) {
  if (!entry.note) return "names no buyer";
  if (entry.type == EntryType::waiter_joined) return add_waiter(entry.note->wish);
  const WaitingList::Member* known = waiting_.find(entry.note->wish.buyer);
  if (known == nullptr || !known->is_waiting || !entry.note->parting) return "names nobody who waits";
  remove_waiter(*known, 0, *entry.note->parting);
  return {};
}

std::string_view Book::fold_offer(const Order& order) {
  const WaitingList::Member* first = next_waiter();
  if (first == nullptr ||
      first->wish != Wish{.buyer = order.buyer, .item = order.item, .quantity = order.quantity})
    return "passes over the first waiter";
  remove_waiter(*first, order.id.seq, {});
  return {};
}

std::string_view Book::add_waiter(const Wish& wish) {
  const WaitingList::Member* known = waiting_.find(wish.buyer);
  if (known != nullptr && known->is_waiting) return "does not fit the waiting list";
  waiting_.join(wish, sale_.stock[wish.item].available);
  ++sale_.waiting;
  return {};
}

void Book::remove_waiter(const WaitingList::Member& member, Seq offer, Parting why) {
  waiting_.remove(member.wish.buyer, offer, why);
  --sale_.waiting;
  if (offer != 0 || why != Parting::asked) ++sale_.waits_ended;
}

}  // namespace doorbuster
