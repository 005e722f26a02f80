// The pages and their files.

#include <fmt/core.h>

#include "api/call.h"
#include "api/handlers.h"
#include "base/text.h"
#include "web/bundle.h"
#include "web/caching.h"

namespace doorbuster::handlers {
namespace {

constexpr std::string_view kHtml = "text/html; charset=utf-8";
constexpr std::string_view kNoSniffing = "X-Content-Type-Options: nosniff\r\n";
constexpr std::string_view kConsolePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'";

std::string page_headers(std::string_view policy) {
  return fmt::format("Content-Security-Policy: {}; frame-ancestors 'none'\r\n{}", policy, kNoSniffing);
}

View::Rendered render_html(std::string html, std::string_view policy) {
  std::string etag = etag_of(html);
  std::string gzipped = gzip(html);
  return {.body = std::move(html),
          .etag = std::move(etag),
          .headers = page_headers(policy),
          .gzipped = std::move(gzipped)};
}

bool accepts_gzip(const http::Request& request) {
  for (std::string_view codings = request.header("Accept-Encoding"); !codings.empty();) {
    std::string_view weight = take_until(codings, ',');
    if (!equals_ignoring_case(trim(take_until(weight, ';')), "gzip")) continue;
    take_until(weight, '=');
    return parse_number<double>(trim(weight)) != 0.0;
  }
  return false;
}

// In gzip if the client takes it, and not at all if the client has it.
Refusal send_file(Call& call, http::Response response, std::string_view gzipped, std::string etag) {
  const bool is_packed = accepts_gzip(call.request());
  if (is_packed) {
    etag.insert(etag.size() - 1, "-gzip");
    response.body = gzipped;
  }
  if (call.has_etag(etag)) response.status = 304;
  const std::string headers =
      fmt::format("{}ETag: {}\r\n{}", response.headers, etag,
                  is_packed && response.status == 200 ? "Content-Encoding: gzip\r\n" : "");
  response.headers = headers;
  response.vary = "Accept-Encoding";
  call.reply.send(response);
  return std::nullopt;
}

Refusal send_asset(Call& call, const Bundle& bundle) {
  const bool is_stable = call.parts[0] == Bundle::kStableVersion;
  const auto found = bundle.assets().find(call.parts[1]);
  if (found == bundle.assets().end() || (!is_stable && call.parts[0] != bundle.version()))
    return Error{.code = Code::not_found, .detail = "this release has no such file"};
  const Bundle::File& file = found->second;
  return send_file(call,
                   {.body = file.content,
                    .headers = kNoSniffing,
                    .content_type = file.content_type,
                    .cache_control = is_stable ? kCacheForAMinute : kCacheForEver},
                   file.gzipped, '"' + bundle.version() + '"');
}

Refusal send_html(Call& call, const View::Rendered& page, std::string_view cache_control) {
  return send_file(
      call,
      {.body = page.body, .headers = page.headers, .content_type = kHtml, .cache_control = cache_control},
      page.gzipped, page.etag);
}

}  // namespace

Refusal page(Call& call) {
  const auto render = [&](const Terms& terms) {
    Page page = render_page(terms, call.services().site, false);
    return render_html(std::move(page.html), page.policy);
  };
  if (call.view != nullptr) return send_html(call, call.view->page(render), kCacheForASecond);
  // The page then finds that there is no such sale, and says so in the buyer's language.
  const Page blank = render_page(
      {.id = id_rule(call.parts[0]).empty() ? std::string(call.parts[0]) : "-", .title = "Doorbuster"},
      call.services().site, false);
  const std::string headers = page_headers(blank.policy);
  call.reply.send(
      http::Response{.status = 404, .body = blank.html, .headers = headers, .content_type = kHtml});
  return std::nullopt;
}

Refusal page_asset(Call& call) {
  return send_asset(call, Bundle::page());
}

Refusal console(Call& call) {
  static const View::Rendered page = render_html(Bundle::console().index({}), kConsolePolicy);
  return send_html(call, page, "no-cache");
}

Refusal console_asset(Call& call) {
  return send_asset(call, Bundle::console());
}

}  // namespace doorbuster::handlers
