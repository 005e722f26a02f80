#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "sale/entry.h"
#include "sale/sale.h"

namespace doorbuster {

struct Create {
  std::shared_ptr<const Terms> terms;
  std::string seed{};  // fresh randomness, in case it has a draw
};
struct Change {
  std::shared_ptr<const Json> patch;
};
struct Start {};
struct Pause {};
struct Resume {};
struct End {};
struct AddStock {
  std::string key;
  ItemIndex item = 0;
  Units delta = 0;
};
struct Pay {
  OrderId order;
  std::string ref;
};
struct Refund {
  OrderId order;
  std::string ref;
  bool restock = false;
};
struct Cancel {
  OrderId order;
  std::optional<std::string> buyer{};  // absent when the shop cancels
};
struct Extend {
  OrderId order;
  Instant expires_at;
};
struct FindOrder {
  std::string buyer;
  std::string key;
};
struct ListOrders {
  std::string buyer;
};

struct Enter {
  Wish wish;
};
struct Withdraw {
  std::string buyer;
};
struct FindEntry {
  std::string buyer;
};
struct Join {
  Wish wish;
};
struct Leave {
  std::string buyer;
};
struct FindWaiter {
  std::string buyer;
};

using Command =
    std::variant<Purchase, Create, Change, Start, Pause, Resume, End, AddStock, Pay, Refund, Cancel, Extend,
                 FindOrder, ListOrders, Enter, Withdraw, FindEntry, Join, Leave, FindWaiter>;

// What the sender of a command is told.
struct Outcome {
  std::optional<Error> error{};
  std::optional<Order> order{};
  std::vector<Order> orders{};  // for ListOrders, and with `limit_reached`
  bool replayed = false;        // it had been done before
  Prospect prospect{};          // for the commands of a draw or a waiting list
};

struct Decision {
  Outcome outcome{};
  std::optional<Entry> entry{};  // none for a refusal or a repeat

  static Decision refuse(Error error) { return {.outcome = {.error = std::move(error)}}; }
  static Decision refuse(Code code, std::string detail) {
    return refuse({.code = code, .detail = std::move(detail)});
  }
};

// All that a decision may know of the world.
struct Moment {
  Instant now;
  uint64_t random = 0;
};

}  // namespace doorbuster
