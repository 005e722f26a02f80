#include "sale/waiting_list.h"

namespace doorbuster {
namespace {

// How many turns a node of a Fenwick tree sums.
size_t span_of(size_t turn) {
  return turn & (~turn + 1);
}

}  // namespace

int32_t WaitingList::Queue::waiting_up_to(size_t turn) const {
  int32_t sum = 0;
  for (; turn > 0; turn -= span_of(turn)) sum += counts[turn];
  return sum;
}

const WaitingList::Member* WaitingList::Queue::first_within(Units quantity) const {
  const Member* first = nullptr;
  for (const auto& [wanted, members] : by_quantity) {
    if (wanted > quantity) break;
    const Member* front = members.begin()->second;
    if (first == nullptr || front->turn < first->turn) first = front;
  }
  return first;
}

const WaitingList::Member* WaitingList::find(std::string_view buyer) const {
  const auto found = by_buyer_.find(buyer);
  return found == by_buyer_.end() ? nullptr : found->second;
}

int64_t WaitingList::place_of(const Member& member) const {
  return queues_.at(member.wish.item).waiting_up_to(member.turn);
}

int64_t WaitingList::length(ItemIndex item) const {
  const auto found = queues_.find(item);
  return found == queues_.end() ? 0 : found->second.waiting_up_to(found->second.counts.size() - 1);
}

const WaitingList::Member* WaitingList::first_served() const {
  if (servable_.empty()) return nullptr;
  const Queue& queue = queues_.at(*servable_.begin());
  return queue.first_within(queue.available);
}

const WaitingList::Member* WaitingList::anyone() const {
  return queues_.empty() ? nullptr : queues_.begin()->second.by_quantity.begin()->second.begin()->second;
}

void WaitingList::join(const Wish& wish, Units available) {
  if (!by_buyer_.contains(wish.buyer)) {
    members_.push_back({.wish = wish});
    by_buyer_.emplace(members_.back().wish.buyer, &members_.back());
  }
  Member& member = *by_buyer_.at(wish.buyer);
  Queue& queue = queues_[wish.item];
  const size_t turn = queue.counts.size();
  member.wish.item = wish.item;
  member.wish.quantity = wish.quantity;
  member.turn = turn;
  member.is_waiting = true;
  ++member.joins;
  queue.counts.push_back(1 + queue.waiting_up_to(turn - 1) - queue.waiting_up_to(turn - span_of(turn)));
  queue.by_quantity[wish.quantity].emplace(turn, &member);
  set_available(wish.item, available);
}

void WaitingList::remove(std::string_view buyer, Seq offer, Parting parting) {
  Member& member = *by_buyer_.at(buyer);
  member.is_waiting = false;
  member.offer = offer;
  member.parting = parting;
  Queue& queue = queues_.at(member.wish.item);
  for (size_t turn = member.turn; turn < queue.counts.size(); turn += span_of(turn)) --queue.counts[turn];
  const auto alike = queue.by_quantity.find(member.wish.quantity);
  alike->second.erase(member.turn);
  if (alike->second.empty()) queue.by_quantity.erase(alike);
  review(member.wish.item, queue);
  if (queue.by_quantity.empty()) queues_.erase(member.wish.item);
}

void WaitingList::set_available(ItemIndex item, Units available) {
  const auto found = queues_.find(item);
  if (found == queues_.end()) return;
  found->second.available = available;
  review(item, found->second);
}

void WaitingList::review(ItemIndex item, const Queue& queue) {
  if (!queue.by_quantity.empty() && queue.by_quantity.begin()->first <= queue.available) {
    servable_.insert(item);
  } else {
    servable_.erase(item);
  }
}

}  // namespace doorbuster
