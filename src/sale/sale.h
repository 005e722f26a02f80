#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "sale/order.h"
#include "sale/shuffle.h"
#include "sale/terms.h"

namespace doorbuster {

enum class Phase : uint8_t { scheduled, open, paused, ended };
constexpr auto names_of(Phase /*tag*/) {
  return std::to_array<std::string_view>({"scheduled", "open", "paused", "ended"});
}

enum class ItemStatus : uint8_t { available, all_held, sold_out };
constexpr auto names_of(ItemStatus /*tag*/) {
  return std::to_array<std::string_view>({"available", "all_held", "sold_out"});
}

struct Stock {
  Units total = 0;
  Units available = 0;
  Units held = 0;
  Units sold = 0;

  bool operator==(const Stock&) const = default;

  ItemStatus status() const {
    if (available > 0) return ItemStatus::available;
    return held > 0 ? ItemStatus::all_held : ItemStatus::sold_out;
  }
};

// What an order keeps when the sale is edited, kept once per edit and not once per order.
struct OrderTerms {
  Seq since = 0;
  std::string checkout_url;
  Seconds hold{};
  Seconds grace{};
  bool buyer_can_cancel = false;

  bool operator==(const OrderTerms&) const = default;
};

struct Purchase {
  std::string buyer;
  std::string key;
  ItemIndex item = 0;
  Units quantity = 1;
  bool is_member = false;     // the token names this sale
  bool path_expired = false;  // judged here because a replay outranks it
  bool is_barred = false;     // likewise: denied, or a guest where none are taken
};

// What a buyer already has in a sale.
struct Standing {
  Units units = 0;
  int64_t lapses = 0;
};

struct DrawFacts {
  std::string seed;         // secret until it is drawn
  std::string list_hash{};  // empty until then
  int64_t entrants = 0;
  int64_t served = 0;
  std::shared_ptr<const std::vector<DrawTicket>> tickets{};  // by number; a summary leaves them out
};

// A sale as of entry `seq`, less its orders: small enough to copy for every batch.
struct Sale {
  SaleNumber number = 0;
  Seq seq = 0;
  std::shared_ptr<const Terms> terms;  // null until it is created
  std::shared_ptr<const std::vector<OrderTerms>> order_terms;
  std::vector<Bucket> bucket_counts;  // each that it has had, oldest first: old buckets must still drain
  std::vector<Stock> stock;           // by ItemIndex
  Phase phase = Phase::scheduled;
  Instant created_at;
  Instant opens_at;  // secret
  std::optional<Instant> opened_at;
  std::optional<Instant> ended_at;
  std::optional<Instant> settled_at;
  std::optional<Instant> purged_at;
  std::optional<DrawFacts> draw;
  int64_t waiting = 0;  // buyers on the waiting list
  // Running counts, which a summary leaves out.
  int64_t orders_made = 0;
  int64_t orders_paid = 0;
  int64_t waits_ended = 0;  // other than by the buyer

  bool exists() const { return terms != nullptr; }
  bool visible(Instant now) const { return exists() && now >= terms->visible_from.value_or(now); }
  Bucket most_buckets() const;
  bool is_drawn() const { return draw && !draw->list_hash.empty(); }
  bool is_serving_draw() const { return phase == Phase::scheduled && is_drawn(); }
  bool list_is_closed() const { return phase == Phase::ended || terms->waiting_list == 0; }
  // Others would only take up places on the waiting list. An item may be waiting for its first unit.
  bool could_ever_have(ItemIndex item, Units quantity) const {
    return quantity == 1 || quantity <= stock[item].total;
  }
  // Whether anyone could tell the two apart by the public status.
  bool looks_like(const Sale& other) const;
  const OrderTerms& terms_of(const OrderFacts& order) const;

  // Why nobody can buy now, if so.
  std::optional<Error> closed() const;

  // Why a purchase that is no replay fails, if it does. The book and the HTTP threads both ask
  // here, so they cannot disagree.
  std::optional<Error> refusal(const Purchase& purchase, Standing buyer) const;
  // Its parts, which also apply to a draw and a waiting list.
  std::optional<Error> wish_fault(ItemIndex item, Units quantity) const;
  std::optional<Error> over_limit(Units quantity, Standing buyer) const;
};

Error members_only();
Error barred();
Error no_draw();
Error waiters_go_first();
Error no_such_sale();
Error no_such_order();
Error sale_purged();

}  // namespace doorbuster
