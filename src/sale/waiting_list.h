#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.h"
#include "sale/order.h"
#include "sale/wish.h"

namespace doorbuster {

// Who waits for which item, and in what order. The book has the rules.
class WaitingList {
 public:
  // Anyone who has ever joined, as of their last time.
  struct Member {
    Wish wish;
    size_t turn = 0;  // among all who ever joined for the item, from 1
    Seq offer = 0;    // the order that ended the wait
    int joins = 0;
    bool is_waiting = false;
    Parting parting = Parting::asked;  // if the wait ended without an offer
  };

  const Member* find(std::string_view buyer) const;
  // From 1. The member must be waiting.
  int64_t place_of(const Member& member) const;
  int64_t length(ItemIndex item) const;
  // The first whose whole quantity is free, of any item, or nullptr.
  const Member* first_served() const;
  // The first of some item, or nullptr.
  const Member* anyone() const;

  // The buyer must not be waiting.
  void join(const Wish& wish, Units available);
  // The buyer must be waiting.
  void remove(std::string_view buyer, Seq offer, Parting parting);
  void set_available(ItemIndex item, Units available);

 private:
  struct Queue {
    std::map<Units, std::map<size_t, const Member*>> by_quantity;  // then by turn; none is empty
    std::vector<int32_t> counts{0};  // a Fenwick tree over turns, so that a place costs no walk
    Units available = 0;

    int32_t waiting_up_to(size_t turn) const;
    const Member* first_within(Units quantity) const;
  };

  void review(ItemIndex item, const Queue& queue);

  std::deque<Member> members_;
  std::unordered_map<std::string_view, Member*, KeyedHash> by_buyer_;
  std::map<ItemIndex, Queue> queues_;  // of items that someone waits for
  std::set<ItemIndex> servable_;       // those with enough units for a member
};

}  // namespace doorbuster
