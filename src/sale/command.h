// The commands that a sale's book decides, and what comes of a decision. Some only ask a question.

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "contract/error.h"
#include "sale/entry.h"
#include "sale/sale.h"

namespace doorbuster {

struct Create {
  std::shared_ptr<const Terms> terms;
  std::string seed{};  // fresh randomness, in case it has a draw
};
struct Change {
  // Makes the new terms of the old. It is called when the command is decided, so that two changes at
  // once do not undo each other, and it must depend on nothing but its argument.
  std::function<Result<Terms>(Terms)> edit;
};
struct Start {};
struct Pause {};
struct Resume {};
struct End {};
struct Discard {};
struct AddStock {
  std::string key;
  ItemIndex item = 0;
  Units delta = 0;
};
struct Pay {
  OrderId order;
  std::string ref;
  std::optional<Money> amount{};
};
struct Refund {
  OrderId order;
  std::string ref;
  bool restock = false;
};
struct Return {
  OrderId order;
  std::string key;
  Lines lines{};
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
  SignUp sign_up;
  std::optional<Money> expected_amount{};
};
struct Withdraw {
  std::string buyer;
};
struct FindEntrant {
  std::string buyer;
};
struct Join {
  SignUp sign_up;
  std::optional<Money> expected_amount{};
};
struct Leave {
  std::string buyer;
};
struct FindWaiter {
  std::string buyer;
};

// A page of a draw's entrants by ticket, or of the waiters by turn.
struct SignUpQuery {
  // A page looks at no more, so that it holds up no purchase. It can therefore be short, and yet not the
  // last.
  static constexpr int64_t kMostScanned = 20'000;

  int64_t after = 0;
  int64_t limit = 0;
  std::optional<ItemIndex> item{};
};
struct ListEntrants : SignUpQuery {};
struct ListWaiters : SignUpQuery {};

struct SignUpPage {
  std::vector<std::pair<std::string, Standing>> buyers;
  std::optional<int64_t> next{};

  // Offers `add(index, page)` each of `count` sign-ups from the query's place on, until the page is done.
  static std::shared_ptr<const SignUpPage> fill(const SignUpQuery& query, int64_t count, const auto& add) {
    SignUpPage page;
    int64_t index = query.after;
    for (; index < count && index - query.after < SignUpQuery::kMostScanned &&
           std::ssize(page.buyers) < query.limit;
         ++index)
      add(static_cast<size_t>(index), page);
    if (index < count) page.next = index;
    return std::make_shared<const SignUpPage>(std::move(page));
  }
};

using Command = std::variant<Purchase, Create, Change, Start, Pause, Resume, End, Discard, AddStock, Pay,
                             Refund, Return, Cancel, Extend, FindOrder, ListOrders, Enter, Withdraw,
                             FindEntrant, Join, Leave, FindWaiter, ListEntrants, ListWaiters>;

// What the sender of a command is told.
struct Outcome {
  std::optional<Error> error{};
  std::optional<Order> order{};
  std::vector<Order> orders{};  // for ListOrders, and with `limit_reached`
  bool replayed = false;        // it had been done before, or there was nothing to do
  Standing standing{};          // for the commands of a draw or a waiting list
  std::shared_ptr<const SignUpPage> page{};
  // For a Change: the term by which it leaves less time to pay than buyers have signed up for.
  std::string_view shortened_term{};

  // The error's code, unless it only says to ask again.
  std::optional<Code> refusal() const {
    return error && is_decided(error->code) ? std::optional(error->code) : std::nullopt;
  }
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
