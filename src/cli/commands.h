// The commands other than `serve`. Most are thin clients of the admin API.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "rehearsal/plan.h"
#include "settings/settings.h"

namespace doorbuster {

// What the command line said. Each command reads its own few.
struct Arguments {
  Settings settings;
  bool json = false;
  std::string action;  // the command's last word
  std::string file;
  std::string sale;
  std::string sku;
  int64_t delta = 0;
  std::string key;
  std::string order;
  std::string buyer;
  std::optional<std::string> only_buyer;
  std::string status;
  std::string campaign;
  std::string phase;
  std::string search;
  bool refund_due = false;
  std::string payment_ref;
  std::optional<int64_t> amount;
  std::string expires_at;
  std::vector<std::string> lines;  // SKUs and quantities by turns
  bool restock = false;
  int64_t valid_seconds = 3600;
  std::vector<std::string> buyers;
  std::vector<std::string> addresses;
  std::string note;
  std::string feed;
  int64_t seq = 0;
  std::string separator = "comma";
  std::string seed_hash;
  int64_t ticket = 0;
  RehearsalPlan rehearsal;
};

// Each prints to standard output, or throws.
namespace commands {

// sale_commands.cpp
void create_sale(const Arguments& arguments);
void edit_sale(const Arguments& arguments);
void list_sales(const Arguments& arguments);
void show_sale(const Arguments& arguments);
void change_phase(const Arguments& arguments);
void discard_sale(const Arguments& arguments);
void purge_sale(const Arguments& arguments);
void add_stock(const Arguments& arguments);
void audit(const Arguments& arguments);
void preview_sale(const Arguments& arguments);

// support_commands.cpp
void show_takings(const Arguments& arguments);
void list_sign_ups(const Arguments& arguments);
void remove_sign_up(const Arguments& arguments);
void list_actions(const Arguments& arguments);
void buyer_history(const Arguments& arguments);
void order_history(const Arguments& arguments);

// order_commands.cpp
void find_orders(const Arguments& arguments);
void list_orders(const Arguments& arguments);
void show_order(const Arguments& arguments);
void pay_order(const Arguments& arguments);
void cancel_order(const Arguments& arguments);
void refund_order(const Arguments& arguments);
void extend_order(const Arguments& arguments);
void return_order(const Arguments& arguments);

// operator_commands.cpp
void deny(const Arguments& arguments);
void allow(const Arguments& arguments);
void list_denied(const Arguments& arguments);
void list_feeds(const Arguments& arguments);
void move_feed(const Arguments& arguments);
void export_csv(const Arguments& arguments);
void back_up(const Arguments& arguments);

// verify_draw.cpp and rehearse.cpp
void verify_draw(const Arguments& arguments);
void rehearse(const Arguments& arguments);

// commands.cpp, which also has what the commands share
void issue_token(const Arguments& arguments);

// Prints the reply if --json was given, and otherwise the text.
void print(const Arguments& arguments, const Json& reply, const std::string& for_people);
// Prints on standard error, unless --json was given.
void warn(const Arguments& arguments, std::string_view text);
// Returns the objects with these members written in the currency: 9900 becomes "99.00 CNY".
std::vector<Json> with_money(std::span<const Json> objects, std::string_view currency,
                             std::initializer_list<std::string_view> members);
std::string sale_path(std::string_view sale);
// Returns every page of the list of sales, and warns of the sales that the node could not put in it. The
// query ends in an ampersand, or is empty.
Json get_sales(const Arguments& arguments, std::string_view query);
// Throws unless an argument's text meets its rule; see contract/ids.h.
void require(std::string_view argument, std::string_view text, std::string_view (*rule)(std::string_view));
// Posts with --key or a new Idempotency-Key, which it names if the outcome is unknown.
Json post_once(const Arguments& arguments, const std::string& path, std::string_view body);

}  // namespace commands
}  // namespace doorbuster
