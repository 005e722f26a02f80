// The questions that a shop is asked: what it took, who waits, who did what, and what befell one buyer.

#include <fmt/core.h>

#include <map>

#include "base/json_writer.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "client/admin_client.h"
#include "contract/ids.h"

namespace doorbuster::commands {
namespace {

const Columns kAmounts{"amount_paid", "amount_refunded", "amount_refund_due"};

void set_text(Json& object, std::string key, std::string_view text) {
  object.children.push_back({.kind = Json::Kind::string, .key = std::move(key), .text = std::string(text)});
}

// A basket has no `sku` of its own.
std::string goods_of(const Json& holder) {
  std::string goods;
  for (const Json& line : holder.list_of("lines"))
    goods +=
        fmt::format("{}{} x {}", goods.empty() ? "" : ", ", line.text_of("quantity"), line.text_of("sku"));
  return goods;
}

std::vector<Json> entry_rows(const Json& reply) {
  std::vector<Json> rows;
  for (const Json& entry : reply.list_of("entries")) {
    const Json* order = entry.find("order");
    Json& row = rows.emplace_back(entry);
    set_text(row, "order_id", order == nullptr ? "" : order->text_of("id"));
    if (order != nullptr && entry.find("buyer") == nullptr) set_text(row, "buyer", order->text_of("buyer"));
    const std::string goods = goods_of(order == nullptr || entry.find("lines") != nullptr ? entry : *order);
    set_text(row, "goods", goods.empty() ? entry.text_of("sku") : goods);
  }
  return rows;
}

std::string describe_entries(const Json& reply) {
  return format_table(entry_rows(reply),
                      {"seq", "at", "type", "actor", "order_id", "payment_ref", "change", "goods"});
}

Json in_currency(const Json& takings) {
  return with_money({&takings, 1}, takings.text_of("currency"), kAmounts).front();
}

void show_campaign_takings(const Arguments& arguments, AdminClient& client) {
  const Json all = get_sales(arguments, fmt::format("campaign={}&", percent_encode(arguments.campaign)));
  if (all.list_of("sales").empty())
    throw Failure(ExitCode::failed, "no sale is in the campaign " + arguments.campaign);
  Json summaries{.kind = Json::Kind::array};
  std::vector<Json> rows;
  std::map<std::string, std::map<std::string_view, uint64_t>> sums;  // by currency
  for (const Json& sale : all.list_of("sales")) {
    // A rehearsal takes no real money, and a purged sale is listed only while the node has it in memory.
    if (sale.text_of("rehearsal") == "true" || !sale.text_of("purged_at").empty()) continue;
    Json& takings =
        summaries.children.emplace_back(client.call("GET", sale_path(sale.text_of("id")) + "/summary"));
    set_text(takings, "sale", sale.text_of("id"));
    rows.push_back(in_currency(takings));
    for (const std::string_view amount : kAmounts)
      sums[std::string(takings.text_of("currency"))][amount] +=
          static_cast<uint64_t>(takings.integer_of(amount));
  }
  Json totals{.kind = Json::Kind::array};
  for (const auto& [currency, amounts] : sums) {
    Json& total = totals.children.emplace_back(Json{.kind = Json::Kind::object});
    set_text(total, "currency", currency);
    for (const auto& [key, sum] : amounts)
      total.children.push_back(
          {.kind = Json::Kind::number, .key = std::string(key), .text = std::to_string(sum)});
    set_text(rows.emplace_back(in_currency(total)), "sale", "(total)");
  }
  summaries.key = "sales";
  totals.key = "totals";
  Json whole{.kind = Json::Kind::object, .children = {summaries, totals}};
  for (const std::string_view unreadable : {"damaged", "too_new"}) {
    if (const Json* ids = all.find(unreadable)) whole.children.push_back(*ids);
  }
  print(arguments, whole,
        format_table(rows, {"sale", "amount_paid", "amount_refunded", "amount_refund_due"}) +
            "\nRehearsals and purged sales are left out.\n");
}

}  // namespace

void show_takings(const Arguments& arguments) {
  if (arguments.sale.empty() == arguments.campaign.empty())
    throw Failure(ExitCode::bad_usage, "give either a SALE or a --campaign");
  AdminClient client(arguments.settings);
  if (arguments.sale.empty()) return show_campaign_takings(arguments, client);
  const Json takings = client.call("GET", sale_path(arguments.sale) + "/summary");
  std::string text = format_record(in_currency(takings), kAmounts) + "\n";
  if (const Json* orders = takings.find("orders"))
    text += format_table({orders, 1}, {"reserved", "paid", "refunded", "cancelled", "expired"}) + "\n";
  print(arguments, takings,
        text + format_table(with_money(takings.list_of("items"), takings.text_of("currency"), kAmounts),
                            {"sku", "quantity_paid", "amount_paid"}));
}

void list_sign_ups(const Arguments& arguments) {
  const std::string& list = arguments.action;
  const Json all = AdminClient(arguments.settings)
                       .get_all(fmt::format("{}/{}?sku={}&", sale_path(arguments.sale), list,
                                            percent_encode(arguments.sku)),
                                list);
  std::vector<Json> rows(all.list_of(list).begin(), all.list_of(list).end());
  for (Json& row : rows) set_text(row, "goods", goods_of(row));
  print(arguments, all,
        list == "waiting" ? format_table(rows, {"place", "buyer", "goods"})
                          : format_table(rows, {"ticket", "status", "rank", "buyer", "goods"}));
}

void remove_sign_up(const Arguments& arguments) {
  require("BUYER", arguments.buyer, buyer_rule);
  const bool is_waiter = arguments.action == "remove-waiter";
  const Json reply =
      AdminClient(arguments.settings)
          .call("POST", sale_path(arguments.sale) + (is_waiter ? "/waiting/leave" : "/entry/withdraw"),
                json_object([&](JsonWriter& out) { out.field("buyer", arguments.buyer); }));
  if (reply.text_of("removed") != "true") {
    std::string why = fmt::format("{} is not {}", arguments.buyer, is_waiter ? "waiting" : "in the draw");
    if (const Json* offer = reply.find("order"))
      why += fmt::format(": they were offered the order {}, which is unchanged", offer->text_of("id"));
    throw Failure(ExitCode::failed, why);
  }
  print(arguments, reply, fmt::format("removed {}\n", printable(arguments.buyer)));
}

void list_actions(const Arguments& arguments) {
  const Json all =
      AdminClient(arguments.settings).get_all(sale_path(arguments.sale) + "/actions?", "entries");
  print(arguments, all,
        format_table(entry_rows(all),
                     {"seq", "at", "type", "actor", "buyer", "order_id", "payment_ref", "change", "goods"}));
}

void buyer_history(const Arguments& arguments) {
  const Json all =
      AdminClient(arguments.settings)
          .get_all(fmt::format("{}/buyer?id={}&", sale_path(arguments.sale), percent_encode(arguments.buyer)),
                   "entries");
  std::string text = describe_entries(all);
  if (const Json* denial = all.find("denied"); denial != nullptr && denial->is(Json::Kind::object))
    text += "\nOn the deny list:\n" + format_record(*denial, {"created_at", "note"});
  print(arguments, all, text);
}

void order_history(const Arguments& arguments) {
  const Json reply = AdminClient(arguments.settings)
                         .call("GET", fmt::format("/orders/{}/history", percent_encode(arguments.order)));
  print(arguments, reply, describe_entries(reply));
}

}  // namespace doorbuster::commands
