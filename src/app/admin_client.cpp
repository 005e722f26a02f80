#include "app/admin_client.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "app/data_folder.h"
#include "app/failure.h"
#include "base/text.h"

namespace doorbuster {
namespace {

std::string find_url(const Settings& settings) {
  if (!settings.admin_url.empty()) return settings.admin_url;
  HostAndPort address = settings.admin_listen;
  if (!settings.given.contains("admin_listen") || address.port == 0) {
    address = DataFolder(settings.data).read_admin_address().value_or(address);
  }
  if (address.host.empty() || address.host == "0.0.0.0") address.host = "127.0.0.1";
  if (address.host == "::") address.host = "::1";
  return "http://" + address.text();
}

std::string find_token(const Settings& settings) {
  if (!settings.admin_token.current.empty()) return settings.admin_token.current;
  return DataFolder(settings.data).require_secret(DataFolder::kAdminToken, "DOORBUSTER_ADMIN_TOKEN");
}

size_t collect(char* bytes, size_t /*size*/, size_t count, void* text) {
  static_cast<std::string*>(text)->append(bytes, count);
  return count;
}

}  // namespace

AdminClient::AdminClient(const Settings& settings)
    : url_(find_url(settings)),
      token_(find_token(settings)),
      is_local_(settings.admin_url.empty() || url_.contains("://127.") || url_.contains("://localhost") ||
                url_.contains("://[::1]")),
      curl_(curl_easy_init(), curl_easy_cleanup) {}

Json AdminClient::call(const char* method, const std::string& path, std::string_view body,
                       const std::string& key) {
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(nullptr, ("Authorization: Bearer " + token_).c_str()), curl_slist_free_all);
  curl_slist_append(headers.get(), "Content-Type: application/json");
  if (!key.empty()) curl_slist_append(headers.get(), ("Idempotency-Key: " + key).c_str());

  std::string reply;
  CURL* curl = curl_.get();
  curl_easy_reset(curl);
  curl_easy_setopt(curl, CURLOPT_URL, (url_ + "/admin/v1" + path).c_str());
  curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 5L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, path.ends_with("/audit") ? 660L : 60L);
  if (is_local_) curl_easy_setopt(curl, CURLOPT_NOPROXY, "*");  // the token is not for $http_proxy's eyes
  if (std::string_view(method) != "GET") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE, static_cast<long>(body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.empty() ? "" : body.data());
  }
  if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
    long sent_bytes = 0;
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent_bytes);
    if (sent_bytes > 0 && std::string_view(method) != "GET") {
      throw Refused(Code::outcome_unknown, fmt::format("{} did not answer ({}), so the outcome is unknown",
                                                       url_, curl_easy_strerror(code)));
    }
    throw Failure(ExitCode::unreachable, fmt::format("cannot reach {}: {}. Is `doorbuster serve` running?",
                                                     url_, curl_easy_strerror(code)));
  }

  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  auto json = parse_json(reply, 2 * Json::kMaxDepth);
  if (json && status < 300) return std::move(*json);
  if (!json || json->text_of("code").empty()) {
    throw Failure(ExitCode::failed,
                  fmt::format("{} answered {}, and is not Doorbuster's admin port", url_, status));
  }
  throw Refused(from_name<Code>(json->text_of("code")),
                fmt::format("{} ({})", json->text_of("detail"), json->text_of("code")));
}

Json AdminClient::get_all(const std::string& path_and_query, std::string_view list) {
  std::vector<Json> all;
  for (std::string after;;) {
    Json page = call("GET", fmt::format("{}limit=1000&after={}", path_and_query, percent_encode(after)));
    std::ranges::copy(page.list_of(list), std::back_inserter(all));
    after = page.text_of("next");
    if (!after.empty()) continue;
    std::erase_if(page.children,
                  [&](const Json& member) { return member.key == list || member.key == "next"; });
    page.children.push_back(
        {.kind = Json::Kind::array, .key = std::string(list), .children = std::move(all)});
    return page;
  }
}

}  // namespace doorbuster
