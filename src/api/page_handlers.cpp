// The pages and their files.

#include <fmt/core.h>

#include "api/call.h"
#include "api/handlers.h"
#include "base/text.h"
#include "web/bundle.h"

namespace doorbuster::handlers {
namespace {

constexpr std::string_view kHtml = "text/html; charset=utf-8";
constexpr std::string_view kConsolePolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'";

View::Rendered render_html(std::string html, std::string_view policy) {
  View::Rendered page = with_etag(std::move(html));
  page.headers += fmt::format(
      "Content-Security-Policy: {}; frame-ancestors 'none'\r\nX-Content-Type-Options: nosniff\r\n", policy);
  return page;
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

Refusal send_asset(Call& call, const Bundle& bundle) {
  const bool is_stable = call.parts[0] == Bundle::kStableVersion;
  const auto found = bundle.assets().find(call.parts[1]);
  if (found == bundle.assets().end() || (!is_stable && call.parts[0] != bundle.version()))
    return Error{.code = Code::not_found, .detail = "this release has no such file"};
  const Bundle::File& file = found->second;
  const bool is_packed = accepts_gzip(call.request());
  const std::string etag = fmt::format("\"{}{}\"", bundle.version(), is_packed ? "-gzip" : "");
  const std::string headers =
      fmt::format("ETag: {}\r\nX-Content-Type-Options: nosniff\r\n{}", etag,
                  is_packed && !call.has_etag(etag) ? "Content-Encoding: gzip\r\n" : "");
  call.reply.send(http::Response{.status = call.has_etag(etag) ? 304 : 200,
                                 .body = is_packed ? file.gzipped : file.content,
                                 .headers = headers,
                                 .content_type = file.content_type,
                                 .cache_control = is_stable ? kCacheForAMinute : kCacheForEver,
                                 .vary = "Accept-Encoding"});
  return std::nullopt;
}

}  // namespace

Refusal page(Call& call) {
  const auto render = [&](const Terms& terms) {
    Page page = render_page(terms, call.services().site, false);
    return render_html(std::move(page.html), page.policy);
  };
  if (call.view != nullptr) return call.send_cacheable(call.view->page(render), kHtml, kCacheForASecond);
  // The page then finds that there is no such sale, and says so in the buyer's language.
  const View::Rendered blank = render(
      {.id = id_rule(call.parts[0]).empty() ? std::string(call.parts[0]) : "-", .title = "Doorbuster"});
  call.reply.send(
      http::Response{.status = 404, .body = blank.body, .headers = blank.headers, .content_type = kHtml});
  return std::nullopt;
}

Refusal page_asset(Call& call) {
  return send_asset(call, Bundle::page());
}

Refusal console(Call& call) {
  static const View::Rendered page = render_html(Bundle::console().index({}), kConsolePolicy);
  return call.send_cacheable(page, kHtml, "no-cache");
}

Refusal console_asset(Call& call) {
  return send_asset(call, Bundle::console());
}

}  // namespace doorbuster::handlers
