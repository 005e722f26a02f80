#pragma once

#include <string>
#include <string_view>

#include "app/failure.h"
#include "app/settings.h"
#include "base/http_client.h"
#include "base/json.h"

namespace doorbuster {

// The server's answer was an error.
struct Refused : Failure {
  Refused(std::optional<Code> why, const std::string& message)
      : Failure(ExitCode::failed, message), reason(why) {}

  std::optional<Code> reason;
};

// Where to call a port that listens on this address.
std::string url_of(HostAndPort address);
// Throws Failure unless the reply is a success. `expected` names the port, for that message.
Json fetch_json(HttpClient& client, OutgoingRequest request, std::string_view expected);
// As `serve` would.
Secret find_buyer_secret(const Settings& settings);

// The commands' way to a running server. It finds the address and the token as `serve` would.
class AdminClient {
 public:
  explicit AdminClient(const Settings& settings);

  // `path` continues /admin/v1. Throws Failure unless the reply is a success.
  Json call(const char* method, const std::string& path, std::string_view body = {},
            const std::string& key = {});

  // Follows `next` through every page of a list, and returns the last page with the whole list.
  Json get_all(const std::string& path_and_query, std::string_view list);
  // What call() would send.
  OutgoingRequest request(const char* method, const std::string& path, std::string_view body) const;

 private:
  std::string url_;
  std::string token_;
  HttpClient client_;
};

}  // namespace doorbuster
