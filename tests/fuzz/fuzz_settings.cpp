// A settings file or a variable, and through them the reader of every setting: the URLs of databases, Redis
// and brokers too.

#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "base/log.h"
#include "base/text.h"
#include "fuzz.h"
#include "settings/failure.h"
#include "settings/settings.h"
#include "settings/variables.h"

namespace doorbuster {
namespace {

// Returns the path of a file in memory, which holds `content` until the next call.
std::string file_of(std::string_view content) {
  static const int file = ::memfd_create("settings", 0);
  check(::ftruncate(file, 0) == 0 && ::pwrite(file, content.data(), content.size(), 0) == std::ssize(content),
        "the file is written");
  return "/proc/self/fd/" + std::to_string(file);
}

// The input is NAME=value. The value of a name that ends in _FILE goes into a file.
Settings read_as_variable(std::string_view input) {
  static std::string variable;
  static std::array<char*, 2> environment{};
  const std::string name(take_until(input, '='));
  const bool names_file = name.ends_with("_FILE") || name == kConfigVariable;
  variable = name + '=' + (names_file ? file_of(input) : std::string(input));
  environment[0] = variable.data();
  environ = environment.data();
  if (input.empty()) warn_of_unknown_variables();  // only for a name alone, since it is slow here
  return resolve_settings({}, "");
}

Settings read_as_file(std::string_view input) {
  static std::array<char*, 1> no_variables{};
  environ = no_variables.data();
  return resolve_settings({}, file_of(input));
}

}  // namespace

// Any other exception would reach the operator without the setting's name.
void fuzz(std::string_view input) try {
  log::set_level(log::Level::error);
  check_combination(input.starts_with("DOORBUSTER_") ? read_as_variable(input) : read_as_file(input));
} catch (const Failure& refusal) {
  check(refusal.code() == ExitCode::bad_usage, "a wrong setting is exit code 2");
}

}  // namespace doorbuster
