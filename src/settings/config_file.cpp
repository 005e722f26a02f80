// The one file that includes toml++.

#include <fmt/core.h>
#include <toml++/toml.h>
#include <unistd.h>

#include <algorithm>

#include "base/text.h"
#include "contract/ids.h"
#include "settings/failure.h"
#include "settings/settings.h"
#include "settings/text_file.h"
#include "settings/values.h"
#include "stripe/notice.h"

namespace doorbuster {
namespace {

std::optional<std::string> as_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  return std::nullopt;
}

toml::table parse(const std::string& path) try {
  return toml::parse(read_text_file(path));
} catch (const toml::parse_error& error) {
  // The description ends by quoting what it saw, which may be part of a secret.
  const std::string_view why = error.description().substr(0, error.description().find(", saw"));
  throw Failure(ExitCode::bad_usage,
                fmt::format("{} is not valid TOML at line {}: {}", path, error.source().begin.line, why));
} catch (const std::exception& error) {
  throw Failure(ExitCode::bad_usage, error.what());
}

size_t whole_number(const toml::node& node, int64_t least, int64_t most) {
  return static_cast<size_t>(values::number(as_text(node).value_or(""), least, most));
}

void read_webhook_key(WebhookSettings& webhook, std::string_view key, const toml::node& node) {
  if (key == "types") {
    const toml::array* types = node.as_array();
    if (types == nullptr || types->empty())
      throw std::invalid_argument("must be a list of at least one type");
    for (const toml::node& type : *types) webhook.types.push_back(type_pattern(type.value_or("")));
    return;
  }
  const std::string text = node.value_or("");
  if (key == "name") {
    const std::string_view fault = text == "rabbitmq" ? "must not be rabbitmq" : id_rule(text);
    if (!fault.empty()) throw std::invalid_argument(std::string(fault));
    webhook.name = text;
  } else if (key == "url") {
    webhook.url = values::web_url(text);
  } else if (key == "secret" || key == "previous_secret") {
    webhook.keys.insert(key == "secret" ? webhook.keys.begin() : webhook.keys.end(), webhook_key(text));
  } else if (key == "concurrency") {
    webhook.concurrency = whole_number(node, 1, 256);
  } else if (key == "max_event_bytes") {
    webhook.max_event_bytes = whole_number(node, kLargestBuyersEvent, 1'000'000'000);
  } else if (key == "ca_file") {
    if (::access(text.c_str(), R_OK) != 0) throw std::invalid_argument("must name a file that can be read");
    webhook.ca_file = text;
  } else {
    throw std::invalid_argument(
        "is none of a webhook's name, url, secret, previous_secret, types, concurrency, max_event_bytes and "
        "ca_file");
  }
}

void read_operator_key(Operator& read, std::string_view key, const toml::node& node) {
  const std::string text = node.value_or("");
  if (key == "name") {
    if (text == "admin" || text == "support")
      throw std::invalid_argument("must not be " + text + ", whom that token stands for");
    if (text == stripe::kActor)
      throw std::invalid_argument("must not be stripe, which reports Stripe's payments");
    if (text.empty() || text.size() > 64 || trim(text) != text || has_control_characters(text))
      throw std::invalid_argument("must have 1 to 64 bytes, with no control characters or outer spaces");
    read.name = text;
  } else if (key == "role") {
    const auto role = from_name<Role>(text);
    if (!role) throw std::invalid_argument(must_be_one_of(kNames<Role>));
    read.role = *role;
  } else if (key == "token") {
    read.token = values::operators_token(text);
  } else {
    throw std::invalid_argument("is none of an operator's name, role and token");
  }
}

// A kind of table that the file may have several of.
template <class T>
struct Tables {
  std::string_view heading;
  size_t most = 0;
  std::array<std::string_view, 3> required;
  void (*read_key)(T&, std::string_view key, const toml::node&) = nullptr;
  std::string_view unique;  // the key whose value no two may share

  std::vector<T> read(const toml::node& list, const std::string& path) const {
    const auto refuse = [&](std::string_view key, const toml::node& node, std::string_view why) {
      return Failure(ExitCode::bad_usage,
                     fmt::format("{} in {}, line {}, {}", key, path, node.source().begin.line, why));
    };
    if (!list.is_array_of_tables() || list.as_array()->size() > most)
      throw refuse(heading, list, fmt::format("must be up to {} tables, each headed [[{}]]", most, heading));
    std::vector<T> elements;
    std::map<std::string, size_t> lines;  // by the unique value
    for (const toml::node& element : *list.as_array()) {
      const toml::table& table = *element.as_table();
      T& filled = elements.emplace_back();
      for (const auto& [key, node] : table) {
        try {
          read_key(filled, key.str(), node);
        } catch (const std::invalid_argument& complaint) {
          throw refuse(fmt::format("{}.{}", heading, key.str()), node, complaint.what());
        }
      }
      for (const std::string_view key : required) {
        if (!table.contains(key)) throw refuse(heading, table, fmt::format("needs a {}", key));
      }
      if (const auto [first, is_new] = lines.emplace(table[unique].value_or(""), table.source().begin.line);
          !is_new)
        throw refuse(heading, table,
                     fmt::format("repeats the {} of the one at line {}", unique, first->second));
    }
    return elements;
  }
};

constexpr Tables<WebhookSettings> kWebhooks{.heading = "webhook",
                                            .most = 16,
                                            .required = {"name", "url", "secret"},
                                            .read_key = read_webhook_key,
                                            .unique = "name"};
constexpr Tables<Operator> kOperators{.heading = "operator",
                                      .most = 256,
                                      .required = {"name", "role", "token"},
                                      .read_key = read_operator_key,
                                      .unique = "token"};

}  // namespace

ConfigFile read_config_file(const std::string& path) {
  ConfigFile file;
  for (const auto& [written, node] : parse(path)) {
    const auto refuse = [&](std::string_view why) {
      return Failure(ExitCode::bad_usage, fmt::format("{} in {}, line {}, {}", written.str(), path,
                                                      written.source().begin.line, why));
    };
    std::string key(written.str());
    std::ranges::replace(key, '-', '_');
    if (key == "webhook") {
      file.webhooks = kWebhooks.read(node, path);
      continue;
    }
    if (key == "operator") {
      file.operators = kOperators.read(node, path);
      continue;
    }
    const auto setting = std::ranges::find(all_settings(), key, &Setting::key);
    if (setting == all_settings().end()) throw refuse("is not a setting");
    if (file.values.contains(key)) throw refuse("is given twice");
    std::vector<std::string>& list = file.values[key];
    const auto add = [&](const toml::node& element) {
      auto text = as_text(element);
      if (!text)
        throw refuse(setting->is_list ? "must be a list of strings" : "must be a string or a whole number");
      list.push_back(std::move(*text));
    };
    if (setting->is_list && node.is_array()) {
      std::ranges::for_each(*node.as_array(), add);
    } else {
      add(node);
    }
  }
  return file;
}

}  // namespace doorbuster
