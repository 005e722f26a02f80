#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "app/failure.h"
#include "app/settings.h"
#include "base/json.h"

namespace doorbuster {

// The server's answer was an error.
struct Refused : Failure {
  Refused(std::optional<Code> why, const std::string& message)
      : Failure(ExitCode::failed, message), reason(why) {}

  std::optional<Code> reason;
};

// The commands' way to a running server. It finds the address and the token as `serve` would.
class AdminClient {
 public:
  explicit AdminClient(const Settings& settings);

  // `path` continues /admin/v1. Throws Failure unless the reply is a success.
  Json call(const char* method, const std::string& path, std::string_view body = {},
            const std::string& key = {});

  // Follows `next` through every page of a list, and returns the last page with the whole list.
  Json get_all(const std::string& path_and_query, std::string_view list);

 private:
  std::string url_;
  std::string token_;
  bool is_local_;
  std::unique_ptr<void, void (*)(void*)> curl_;
};

}  // namespace doorbuster
