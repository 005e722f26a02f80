// Creating, steering and auditing sales, and changing their stock.

#include <fmt/core.h>

#include "base/json_writer.h"
#include "base/url.h"
#include "cli/commands.h"
#include "cli/table.h"
#include "client/admin_client.h"
#include "settings/text_file.h"

namespace doorbuster::commands {
namespace {

std::string describe_sale(const Json& sale) {
  const auto items = with_money(sale.list_of("items"), sale.text_of("currency"), {"price"});
  const auto products = sale.list_of("products");
  std::string record =
      format_record(sale, {"id", "title", "campaign", "mode", "phase", "currency", "visible_from",
                           "starts_at", "ends_at", "opened_at", "ended_at", "settled_at", "purged_at",
                           "limit_per_buyer", "hold_seconds", "holds_per_second", "waiting"}) +
      "\n";
  if (const Json* draw = sale.find("draw"))
    record += format_record(*draw, {"seed_hash", "entrants", "seed"}) + "\n";
  if (products.empty())
    return record + format_table(items, {"sku", "price", "total", "available", "held", "sold", "title"});
  return record + format_table(products, {"id", "limit_per_buyer", "capacity", "taken", "title"}) + "\n" +
         format_table(items, {"sku", "product", "price", "total", "available", "held", "sold", "title"});
}

void print_sale(const Arguments& arguments, const Json& sale) {
  print(arguments, sale, describe_sale(sale));
  for (const Json& warning : sale.list_of("warnings"))
    warn(arguments, fmt::format("{}: {}", warning.text_of("field"), warning.text_of("detail")));
  if (sale.text_of("phase") != "open") return;
  if (sale.text_of("rehearsal") == "true") return warn(arguments, "buyers cannot see a rehearsal");
  // Times in this form sort as text.
  if (sale.text_of("visible_from") > format_time(system_now()))
    warn(arguments, fmt::format("buyers cannot see the sale until {}", sale.text_of("visible_from")));
}

void call_for_sale(const Arguments& arguments, const char* method, std::string_view action = {}) {
  print_sale(arguments,
             AdminClient(arguments.settings).call(method, sale_path(arguments.sale).append(action)));
}

void send_file(const Arguments& arguments, const char* method, const std::string& path) {
  const std::string document = read_text_file(arguments.file);
  if (trim(document).empty()) throw Failure(ExitCode::failed, arguments.file + " is empty");
  try {
    print_sale(arguments, AdminClient(arguments.settings).call(method, path, document));
  } catch (const Refused& refusal) {
    throw Failure(ExitCode::failed, fmt::format("{}: {}", arguments.file, refusal.what()));
  }
}

}  // namespace

void create_sale(const Arguments& arguments) {
  send_file(arguments, "POST", "/sales");
}

void edit_sale(const Arguments& arguments) {
  send_file(arguments, "PATCH", sale_path(arguments.sale));
}

void list_sales(const Arguments& arguments) {
  const Json all =
      get_sales(arguments, fmt::format("campaign={}&phase={}&", percent_encode(arguments.campaign),
                                       percent_encode(arguments.phase)));
  std::vector<Json> rows(all.list_of("sales").begin(), all.list_of("sales").end());
  for (Json& sale : rows) {
    for (const char* count : {"available", "held", "sold"}) {
      int64_t sum = 0;
      for (const Json& item : sale.list_of("items")) sum += item.integer_of(count);
      sale.children.push_back({.kind = Json::Kind::number, .key = count, .text = std::to_string(sum)});
    }
  }
  print(arguments, all,
        format_table(rows, {"id", "phase", "starts_at", "available", "held", "sold", "title"}));
}

void show_sale(const Arguments& arguments) {
  call_for_sale(arguments, "GET");
}

void change_phase(const Arguments& arguments) {
  call_for_sale(arguments, "POST", "/" + arguments.action);
}

void discard_sale(const Arguments& arguments) {
  const Json reply = AdminClient(arguments.settings).call("POST", sale_path(arguments.sale) + "/discard");
  print(arguments, reply, format_record(reply, {"id", "discarded"}));
}

void purge_sale(const Arguments& arguments) {
  call_for_sale(arguments, "DELETE");
}

void preview_sale(const Arguments& arguments) {
  AdminClient client(arguments.settings);
  const Json preview = client.call("GET", sale_path(arguments.sale) + "/preview");
  print(arguments, preview,
        fmt::format("{}{}\n", client.call("GET", "/node").text_of("buyer_url"), preview.text_of("path")));
}

void add_stock(const Arguments& arguments) {
  const std::string body =
      json_object([&](JsonWriter& out) { out.field("sku", arguments.sku).field("delta", arguments.delta); });
  print_sale(arguments, post_once(arguments, sale_path(arguments.sale) + "/stock", body));
}

void audit(const Arguments& arguments) {
  AdminClient client(arguments.settings);
  const Json all = arguments.sale.empty() ? get_sales(arguments, "") : Json{};
  std::vector<std::string> sales;
  if (!arguments.sale.empty()) sales.push_back(arguments.sale);
  for (const Json& sale : all.list_of("sales")) {
    if (sale.text_of("purged_at").empty()) sales.emplace_back(sale.text_of("id"));
  }
  for (const Json& id : all.list_of("damaged")) sales.push_back(id.text);

  Json reports{.kind = Json::Kind::array};
  std::string problems;
  for (const std::string& sale : sales) {
    Json& report = reports.children.emplace_back(client.call("GET", sale_path(sale) + "/audit"));
    report.children.insert(report.children.begin(),
                           {.kind = Json::Kind::string, .key = "sale", .text = sale});
    for (const Json& problem : report.list_of("problems"))
      problems += fmt::format("{}: {}\n", sale, printable(problem.text));
  }
  if (arguments.json) {
    fmt::print("{}\n", json_object([&](JsonWriter& out) {
                 out.field("ok", problems.empty()).key("sales").raw(reports.dump());
                 if (const Json* left_out = all.find("too_new")) out.key("too_new").raw(left_out->dump());
               }));
  } else {
    fmt::print("{}{}{}", format_table(reports.children, {"sale", "ok", "entries", "orders"}),
               problems.empty() ? "" : "\n", problems);
  }
  if (!problems.empty()) throw Failure(ExitCode::failed, "the audit found problems");
}

}  // namespace doorbuster::commands
