#include "settings/variables.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "settings/failure.h"
#include "settings/settings.h"
#include "settings/text_file.h"

namespace doorbuster {
namespace {

constexpr std::string_view kFileSuffix = "_FILE";
constexpr size_t kMaxValueBytes = size_t{64} * 1024;
constexpr size_t kMostSlips = 3;

// An empty variable counts as unset, as service managers and compose files often leave them.
std::string value_of(const std::string& name) {
  const char* value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): no thread runs yet
  return value == nullptr ? "" : value;
}

std::string read_value_file(const std::string& path) {
  std::string text = read_text_file(path);
  if (text.ends_with('\n')) text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
  // Taken for unset, an empty file of the database's URL would give each replica its own stock.
  if (text.empty()) throw std::runtime_error(path + " is empty");
  if (text.size() > kMaxValueBytes || text.contains('\0'))
    throw std::runtime_error(fmt::format("{} must be text of at most {} bytes", path, kMaxValueBytes));
  return text;
}

// Levenshtein's.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  for (size_t i = 0; i < row.size(); ++i) row[i] = i;
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (to_lower(letter) == to_lower(to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string without_url(std::string_view name) {
  std::string bare(name);
  if (const size_t at = bare.find("_URL"); at != std::string::npos) bare.erase(at, 4);
  return bare;
}

// Returns the name that was probably meant, or nothing.
std::string_view nearest(std::string_view name, const std::vector<std::string>& known) {
  if (name == kConfigVariable + std::string(kFileSuffix)) return kConfigVariable;
  for (const std::string& other : known) {
    // Such as DOORBUSTER_DATABASE_URL and DOORBUSTER_SMTP.
    if (without_url(name) == without_url(other)) return other;
  }
  std::string_view closest;
  size_t too_far = std::min(kMostSlips, (name.size() - name.find('_') - 1) / 3) + 1;
  for (const std::string& other : known) {
    if (std::max(name.size(), other.size()) - std::min(name.size(), other.size()) >= too_far) continue;
    if (const size_t distance = edit_distance(name, other); distance < too_far) {
      closest = other;
      too_far = distance;
    }
  }
  return closest;
}

}  // namespace

std::optional<Variable> read_variable(const std::string& name) {
  const std::string file_name = name + std::string(kFileSuffix);
  const std::string value = value_of(name);
  const std::string path = value_of(file_name);
  if (path.empty())
    return value.empty() ? std::nullopt : std::optional<Variable>({.name = name, .value = value});
  if (!value.empty())
    throw Failure(ExitCode::bad_usage, fmt::format("set {} or {}, not both", name, file_name));
  try {
    return Variable{.name = file_name, .value = read_value_file(path)};
  } catch (const std::exception& error) {
    // It may be the secret itself, given to the wrong variable.
    std::string why = error.what();
    if (::access(path.c_str(), F_OK) != 0) why = "no such file can be found";
    throw Failure(ExitCode::bad_usage, fmt::format("{}: {}", file_name, why));
  }
}

void warn_of_unknown_variables() {
  std::vector<std::string> known{kConfigVariable};
  for (const Setting& setting : all_settings()) {
    known.push_back(setting.variable_name());
    known.push_back(setting.variable_name() + std::string(kFileSuffix));
  }
  for (char** variable = environ; *variable != nullptr; ++variable) {
    std::string_view rest = *variable;
    const std::string_view name = take_until(rest, '=');
    if (!name.starts_with("DOORBUSTER_") || std::ranges::count(known, name) > 0) continue;
    const std::string_view meant = nearest(name, known);
    log::warn("{} is not a setting, and is ignored{}", excerpt(name),
              meant.empty() ? "" : fmt::format(": did you mean {}?", meant));
  }
}

}  // namespace doorbuster
