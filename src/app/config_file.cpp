// The one file that includes toml++.

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "app/failure.h"
#include "app/settings.h"
#include "app/text_file.h"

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

}  // namespace

SettingValues read_config_file(const std::string& path) {
  SettingValues values;
  for (const auto& [written, node] : parse(path)) {
    const auto refuse = [&](std::string_view why) {
      return Failure(ExitCode::bad_usage, fmt::format("{} in {}, line {}, {}", written.str(), path,
                                                      written.source().begin.line, why));
    };
    std::string key(written.str());
    std::ranges::replace(key, '-', '_');
    const auto setting = std::ranges::find(all_settings(), key, &Setting::key);
    if (setting == all_settings().end()) throw refuse("is not a setting");
    if (values.contains(key)) throw refuse("is given twice");
    std::vector<std::string>& list = values[key];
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
  return values;
}

}  // namespace doorbuster
