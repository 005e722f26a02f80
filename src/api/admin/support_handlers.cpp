// Searches, histories and exports. They can take seconds, so they run on the reader that yields to buyers.

#include <fmt/core.h>

#include <ranges>

#include "api/admin/handlers.h"
#include "api/call.h"
#include "api/input.h"
#include "api/parking.h"
#include "contract/ids.h"
#include "format/codec.h"
#include "format/csv.h"
#include "format/fields.h"
#include "format/render.h"
#include "reports/queries.h"
#include "reports/reader.h"

namespace doorbuster::handlers {
namespace {

constexpr int64_t kOrdersPerPiece = 1000;
constexpr Seq kSeqsPerSearchStep = 50'000;

// Sales are searched newest first, and within one from the start.
struct SearchPlace {
  SaleNumber sale = OrderId::kMaxSale;
  Seq after = 0;
};

std::optional<SearchPlace> parse_place(std::string_view text) {
  if (text.empty()) return SearchPlace{};
  const auto sale = parse_number<uint32_t>(take_until(text, '-'));
  const auto after = parse_number<uint32_t>(text);
  return sale && after ? std::optional(SearchPlace{.sale = *sale, .after = *after}) : std::nullopt;
}

// Returns nothing for a sale that has no orders to search. A dormant one is left asleep.
std::optional<Sale> searchable(Store& store, const Catalogue::Listing& sale) {
  const auto shown = sale.handle ? sale.handle->snapshot() : nullptr;
  if (shown)
    return shown->sale.exists() && !shown->sale.purged_at ? std::optional(shown->sale) : std::nullopt;
  if (sale.stage != Stage::settled) return std::nullopt;
  try {
    return store.summary(sale.number);
  } catch (const StoreError& error) {
    if (error.kind() == StoreError::Kind::unavailable) throw;
    return std::nullopt;  // one damaged sale must not stop the search of all others
  }
}

// Writes what it finds, and returns where to go on.
std::optional<SearchPlace> search(JsonWriter& out, Store& store, const Catalogue& catalogue, OrderQuery query,
                                  SearchPlace from) {
  const Deadline enough_at = Steady::now() + kSearchTime;
  const auto listings = catalogue.after(0);
  for (const auto& listing : listings | std::views::reverse) {
    const auto found = listing.number <= from.sale ? searchable(store, listing) : std::nullopt;
    if (!found) continue;
    const Sale& sale = *found;
    for (query.after = sale.number == from.sale ? from.after : 0; query.after < sale.seq;) {
      if (query.limit == 0 || Steady::now() > enough_at)
        return SearchPlace{.sale = sale.number, .after = query.after};
      query.until = std::min(sale.seq, query.after + kSeqsPerSearchStep);
      std::vector<Order> orders = store.orders(sale, query);
      query.after = std::ssize(orders) == query.limit ? orders.back().id.seq : query.until;
      for (Order& order : orders) {
        if (query.payment_ref && order.find_payment(*query.payment_ref) == nullptr) continue;
        write_order(out, sale, order, Audience::shop);
        --query.limit;
      }
    }
  }
  return std::nullopt;
}

HandlerResult export_csv(const Call& call, std::string (*render)(const CsvPiece&)) {
  const auto after = read_page_start(call);
  if (!after) return after.error();
  const std::string asked = call.request().query("separator").value_or("");
  const auto separator = asked.empty() ? Separator::comma : from_name<Separator>(asked);
  if (!separator) return invalid_field("separator", must_be_one_of(kNames<Separator>));
  if (call.sale().purged_at) return sale_purged();
  const auto query = [shown = call.view->snapshot(), after = *after, separator = *separator, render](
                         Store& store, auto& /*stop*/) {
    const OrderPage page = read_orders(store, shown->sale, {.after = after, .limit = kOrdersPerPiece});
    return json_object([&](JsonWriter& out) {
      out.field(
          "csv",
          render(
              {.sale = shown->sale, .orders = page.orders, .separator = separator, .is_first = after == 0}));
      write_next(out, page.next);
    });
  };
  call.services().long_queries.read(query, await_json(call));
  return HandlerResult::handled();
}

// Sends a page of the entries that pass the filter, with whatever members `write_more` adds.
HandlerResult send_search(const Call& call, EntryFilter filter,
                          const std::function<void(JsonWriter&, Store&)>& write_more = nullptr) {
  const auto after = read_page_start(call);
  if (!after) return after.error();
  if (call.sale().purged_at) return sale_purged();
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): it loses track of a captured function
  auto query = [shown = call.view->snapshot(), after = *after, filter = std::move(filter), write_more](
                   Store& store, auto& /*stop*/) {
    const EntryPage page = search_ledger(store, shown->sale, after, filter);
    return json_object([&](JsonWriter& out) {
      write_entries(out, shown->sale, page.entries);
      write_next(out, page.next);
      if (write_more) write_more(out, store);
    });
  };
  call.services().long_queries.read(std::move(query), await_json(call));
  return HandlerResult::handled();
}

}  // namespace

HandlerResult find_orders(Call& call) {
  const auto limit = read_page_limit(call);
  if (!limit) return limit.error();
  const auto buyer = read_buyer_filter(call);
  if (!buyer) return buyer.error();
  const auto refund_due = call.request().query("refund_due");
  if (refund_due && refund_due != "true") return invalid_field("refund_due", "must be true, or left out");
  const auto payment_ref = call.request().query("payment_ref");
  if (const std::string_view fault = payment_ref ? key_rule(*payment_ref) : ""; !fault.empty())
    return invalid_field("payment_ref", std::string(fault));
  if (!*buyer && !refund_due && !payment_ref)
    return invalid_field("buyer", "or refund_due or payment_ref is required");
  const auto from = parse_place(call.request().query("after").value_or(""));
  if (!from) return invalid_field("after", "must be the `next` of an earlier page");

  const OrderQuery wanted{
      .limit = *limit, .buyer = *buyer, .refund_due = refund_due.has_value(), .payment_ref = payment_ref};
  const auto query = [&engine = call.engine(), wanted, from = *from](Store& store, auto& /*stop*/) {
    return json_object([&](JsonWriter& out) {
      const auto next = search(out.key("orders").begin_array(), store, engine.catalogue(), wanted, from);
      store.await_standby();
      out.end_array().field(
          "next", next ? std::optional(fmt::format("{}-{}", next->sale, next->after)) : std::nullopt);
    });
  };
  call.services().long_queries.read(query, await_json(call));
  return HandlerResult::handled();
}

HandlerResult order_history(Call& call) {
  const auto query = [shown = call.view->snapshot(), id = call.order](Store& store,
                                                                      auto& /*stop*/) -> Result<std::string> {
    if (const auto order = read_order(store, shown->sale, id); !order) return std::unexpected(order.error());
    return render_entries(shown->sale, read_history(store, shown->sale, id));
  };
  call.services().long_queries.read(query, await_json(call));
  return HandlerResult::handled();
}

HandlerResult buyer_history(Call& call) {
  const std::string buyer = call.request().query("id").value_or("");
  if (const std::string_view fault = buyer_rule(buyer); !fault.empty())
    return invalid_field("id", std::string(fault));
  return send_search(
      call,
      {.text = stored_text(buyer), .matches = [buyer](const Entry& entry) { return entry.buyer() == buyer; }},
      [buyer](JsonWriter& out, Store& store) {
        const auto denial = find_denied_buyer(store, buyer);
        if (denial) return write_denial(out.key("denied"), *denial);
        out.key("denied").raw("null");
      });
}

HandlerResult list_actions(Call& call) {
  // A checkout reports thousands of payments, which would bury the rest.
  const auto is_action = [](const Entry& entry) {
    return !entry.actor.empty() && entry.type != EntryType::order_paid &&
           entry.type != EntryType::payment_refund_due;
  };
  return send_search(call, {.text = R"("actor":)", .matches = is_action});
}

HandlerResult export_orders(Call& call) {
  return export_csv(call, orders_csv);
}

HandlerResult export_payments(Call& call) {
  return export_csv(call, payments_csv);
}

}  // namespace doorbuster::handlers
