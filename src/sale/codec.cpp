#include "sale/codec.h"

#include <fmt/core.h>

#include <stdexcept>

#include "base/json.h"
#include "base/json_writer.h"

namespace doorbuster {
namespace {

constexpr int64_t kMaxCount = int64_t{1} << 60;  // sums of two cannot overflow
constexpr size_t kMaxStoredDepth = Json::kMaxDepth + 1;

// Thrown by the readers below, and caught by decode().
struct Malformed : std::runtime_error {
  explicit Malformed(std::string_view field) : runtime_error(fmt::format("its {} is malformed", field)) {}
};

const Json& member(const Json& object, std::string_view field, Json::Kind kind) {
  const Json* value = object.find(field);
  if (value == nullptr || !value->is(kind)) throw Malformed(field);
  return *value;
}

const std::string& text(const Json& object, std::string_view field) {
  return member(object, field, Json::Kind::string).text;
}

const std::vector<Json>& list(const Json& object, std::string_view field) {
  return member(object, field, Json::Kind::array).children;
}

int64_t count(const Json& object, std::string_view field, int64_t most = kMaxCount) {
  const auto value = member(object, field, Json::Kind::number).integer();
  if (!value || *value < 0 || *value > most) throw Malformed(field);
  return *value;
}

bool has(const Json& object, std::string_view field) {
  return object.find(field) != nullptr;
}

Instant instant(const Json& object, std::string_view field) {
  return from_unix_ms(count(object, field));
}

std::optional<Instant> instant_if_set(const Json& object, std::string_view field) {
  return has(object, field) ? std::optional(instant(object, field)) : std::nullopt;
}

ItemIndex item_index(const Json& object) {
  return static_cast<ItemIndex>(count(object, "item", kMaxItems));
}

template <class Enum>
Enum named(const Json& object, std::string_view field) {
  const auto value = from_name<Enum>(text(object, field));
  if (!value) throw Malformed(field);
  return *value;
}

template <class Read>
auto decode(std::string_view stored, const Read& read) -> Decoded<decltype(read(Json{}))> {
  const auto json = parse_json(stored, kMaxStoredDepth);
  if (!json) return std::unexpected("it is " + json.error().detail);
  try {
    return read(*json);
  } catch (const Malformed& fault) {
    return std::unexpected(fault.what());
  }
}

std::shared_ptr<const Terms> read_terms(const Json& object, std::string_view field) {
  auto terms = parse_terms(member(object, field, Json::Kind::object));
  if (!terms) throw Malformed(terms.error().field);
  return std::make_shared<const Terms>(std::move(*terms));
}

void store_payments(JsonWriter& out, const std::vector<Payment>& payments) {
  out.begin_array();
  for (const Payment& payment : payments) {
    out.begin_object()
        .field("ref", payment.ref)
        .field("at", to_unix_ms(payment.at))
        .field("outcome", payment.outcome)
        .field_if_set("reason", payment.reason);
    if (payment.paid_the_order) out.field("paid_the_order", true);
    out.end_object();
  }
  out.end_array();
}

std::vector<Payment> read_payments(const Json& stored) {
  if (!stored.is(Json::Kind::array)) throw Malformed("payments");
  std::vector<Payment> payments;
  payments.reserve(stored.children.size());
  for (const Json& payment : stored.children) {
    payments.push_back({.ref = text(payment, "ref"),
                        .at = instant(payment, "at"),
                        .outcome = named<PaymentOutcome>(payment, "outcome"),
                        .reason = has(payment, "reason")
                                      ? std::optional(named<RefundReason>(payment, "reason"))
                                      : std::nullopt,
                        .paid_the_order = has(payment, "paid_the_order")});
  }
  return payments;
}

// A new order, the commonest entry by far, leaves out what its entry already says.
void store_order(JsonWriter& out, const Order& order, bool is_new) {
  out.field("order", order.id.text())
      .field("buyer", order.buyer)
      .field("key", order.key)
      .field("quantity", order.quantity)
      .field("amount", order.amount)
      .field("expires", to_unix_ms(order.expires_at));
  if (is_new) return;
  out.field("created", to_unix_ms(order.created_at)).field("status", order.status);
  if (order.restocked) out.field("restocked", true);
  store_payments(out.key("payments"), order.payments);
}

Order read_order(const Json& stored, const Entry& entry, SaleNumber sale) {
  const auto id = OrderId::parse(text(stored, "order"));
  if (!id || id->sale != sale) throw Malformed("order");
  Order order{{.id = *id,
               .created_at = entry.at,
               .expires_at = instant(stored, "expires"),
               .amount = count(stored, "amount"),
               .quantity = count(stored, "quantity", kMaxUnits),
               .item = item_index(stored)},
              text(stored, "buyer"),
              text(stored, "key"),
              {}};
  if (entry.type == EntryType::order_reserved) return order;
  order.created_at = instant(stored, "created");
  order.status = named<OrderStatus>(stored, "status");
  order.restocked = has(stored, "restocked");
  order.payments = read_payments(member(stored, "payments", Json::Kind::array));
  return order;
}

// With an order, the wish is the order's.
void store_note(JsonWriter& out, const WishNote& note, bool has_order) {
  if (!has_order)
    out.field("wisher", note.wish.buyer).field("item", note.wish.item).field("quantity", note.wish.quantity);
  if (note.ticket != 0) out.field("ticket", note.ticket);
  if (note.rank != 0) out.field("rank", note.rank);
  if (note.waits) out.field("waits", true);
  out.field_if_set("parting", note.parting);
}

WishNote read_note(const Json& stored, bool has_order) {
  return {
      .wish = {.buyer = text(stored, has_order ? "buyer" : "wisher"),
               .item = item_index(stored),
               .quantity = count(stored, "quantity", kMaxUnits)},
      .ticket = has(stored, "ticket") ? count(stored, "ticket") : 0,
      .rank = has(stored, "rank") ? count(stored, "rank") : 0,
      .waits = has(stored, "waits"),
      .parting = has(stored, "parting") ? std::optional(named<Parting>(stored, "parting")) : std::nullopt};
}

}  // namespace

void encode_entry(std::string& out, const Entry& entry) {
  JsonWriter json(out);
  json.begin_object().field("seq", entry.seq).field("type", entry.type).field("at", to_unix_ms(entry.at));
  if (entry.order) {
    json.field("item", entry.order->item);
    store_order(json, *entry.order, entry.type == EntryType::order_reserved);
  }
  if (entry.move) {
    if (!entry.order) json.field("item", entry.move->item);
    json.field("from", entry.move->from).field("to", entry.move->to);
  }
  if (entry.terms) write_terms(json.field("opens", to_unix_ms(entry.opens_at)).key("terms"), *entry.terms);
  if (entry.note) store_note(json, *entry.note, entry.order.has_value());
  if (entry.order && entry.source != Source::purchase) json.field("source", entry.source);
  json.field_if_set("seed", entry.seed).field_if_set("ref", entry.ref).end_object();
}

Decoded<Entry> decode_entry(std::string_view line, SaleNumber sale) {
  return decode(line, [&](const Json& stored) {
    Entry entry{
        .seq = count(stored, "seq"), .type = named<EntryType>(stored, "type"), .at = instant(stored, "at")};
    if (has(stored, "order")) entry.order = read_order(stored, entry, sale);
    if (has(stored, "from")) {
      entry.move = {.item = item_index(stored), .from = count(stored, "from"), .to = count(stored, "to")};
    }
    if (has(stored, "terms")) {
      entry.terms = read_terms(stored, "terms");
      entry.opens_at = instant(stored, "opens");
      if (has(stored, "seed")) entry.seed = text(stored, "seed");
    }
    if (has(stored, "source")) entry.source = named<Source>(stored, "source");
    if (entry.order ? entry.source == Source::draw : has(stored, "wisher"))
      entry.note = read_note(stored, entry.order.has_value());
    if (entry.move && !entry.order && (entry.type != EntryType::stock_changed || entry.note))
      throw Malformed("move of stock");
    if (has(stored, "ref")) entry.ref = text(stored, "ref");
    return entry;
  });
}

std::string encode_summary(const Sale& sale) {
  return json_object([&](JsonWriter& out) {
    const auto write_time = [&](std::string_view field, std::optional<Instant> at) {
      if (at) out.field(field, to_unix_ms(*at));
    };
    out.field("seq", sale.seq).field("most_buckets", sale.most_buckets());
    write_time("created", sale.created_at);
    write_time("opened", sale.opened_at);
    write_time("ended", sale.ended_at);
    write_time("settled", sale.settled_at);
    write_time("purged", sale.purged_at);
    if (const auto& draw = sale.draw)
      out.field("seed", draw->seed)
          .field("list_hash", draw->list_hash)
          .field("entrants", draw->entrants)
          .field("served", draw->served);
    write_terms(out.key("terms"), *sale.terms);
    out.key("order_terms").begin_array();
    for (const OrderTerms& terms : *sale.order_terms) {
      out.begin_object()
          .field("since", terms.since)
          .field("checkout_url", terms.checkout_url)
          .field("hold", terms.hold)
          .field("grace", terms.grace)
          .field("buyer_can_cancel", terms.buyer_can_cancel)
          .end_object();
    }
    out.end_array().key("stock").begin_array();
    for (const Stock& stock : sale.stock) {
      out.begin_object().field("available", stock.available).field("sold", stock.sold).end_object();
    }
    out.end_array();
  });
}

Decoded<Sale> decode_summary(std::string_view summary, SaleNumber number) {
  return decode(summary, [&](const Json& stored) {
    Sale sale;
    sale.number = number;
    sale.seq = count(stored, "seq");
    sale.terms = read_terms(stored, "terms");
    sale.bucket_counts = {count(stored, "most_buckets", kMaxBuckets)};
    sale.phase = Phase::ended;
    sale.created_at = instant(stored, "created");
    sale.opened_at = instant_if_set(stored, "opened");
    sale.ended_at = instant(stored, "ended");
    sale.settled_at = instant(stored, "settled");
    sale.purged_at = instant_if_set(stored, "purged");
    if (has(stored, "seed")) {
      sale.draw = DrawFacts{.seed = text(stored, "seed"),
                            .list_hash = text(stored, "list_hash"),
                            .entrants = count(stored, "entrants"),
                            .served = count(stored, "served")};
    }
    std::vector<OrderTerms> history;
    for (const Json& terms : list(stored, "order_terms")) {
      history.push_back(
          {.since = count(terms, "since"),
           .checkout_url = text(terms, "checkout_url"),
           .hold = Seconds(count(terms, "hold")),
           .grace = Seconds(count(terms, "grace")),
           .buyer_can_cancel = member(terms, "buyer_can_cancel", Json::Kind::boolean).text == "true"});
    }
    if (history.empty() || history.front().since != 1) throw Malformed("order_terms");
    sale.order_terms = std::make_shared<const std::vector<OrderTerms>>(std::move(history));
    for (const Json& stock : list(stored, "stock")) {
      const Units available = count(stock, "available");
      const Units sold = count(stock, "sold");
      sale.stock.push_back({.total = available + sold, .available = available, .sold = sold});
    }
    if (sale.stock.size() != sale.terms->items.size()) throw Malformed("stock");
    return sale;
  });
}

std::string encode_payments(const std::vector<Payment>& payments) {
  return json_text([&](JsonWriter& out) { store_payments(out, payments); });
}

Decoded<std::vector<Payment>> decode_payments(std::string_view text) {
  return decode(text, read_payments);
}

}  // namespace doorbuster
