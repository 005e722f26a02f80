#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/settings.h"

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
  std::string payment_ref;
  bool restock = false;
  int64_t valid_seconds = 3600;
};

// Each prints to standard output, or throws.
namespace commands {

void create_sale(const Arguments& arguments);
void list_sales(const Arguments& arguments);
void show_sale(const Arguments& arguments);
void change_phase(const Arguments& arguments);
void add_stock(const Arguments& arguments);
void list_orders(const Arguments& arguments);
void show_order(const Arguments& arguments);
void pay_order(const Arguments& arguments);
void cancel_order(const Arguments& arguments);
void refund_order(const Arguments& arguments);
void issue_token(const Arguments& arguments);
void audit(const Arguments& arguments);

}  // namespace commands
}  // namespace doorbuster
