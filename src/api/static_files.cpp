#include "api/static_files.h"

#include <fmt/core.h>

#include "base/base64.h"
#include "base/crypto.h"
#include "base/text.h"
#include "web/caching.h"

namespace doorbuster {
namespace {

constexpr std::string_view kHtml = "text/html; charset=utf-8";
constexpr std::string_view kNoSniffing = "X-Content-Type-Options: nosniff\r\n";

std::string page_headers(std::string_view policy) {
  return fmt::format("Content-Security-Policy: {}; frame-ancestors 'none'\r\n{}", policy, kNoSniffing);
}

// An ETag comes from the content alone, so that every node gives the same.
std::string etag_of(std::string_view body) {
  return '"' + base64url_encode(sha256(body).view().substr(0, 12)) + '"';
}

// Whether the client says that it has this version.
bool has_etag(const Call& call, std::string_view etag) {
  const std::string_view known = call.request().header("If-None-Match");
  return known == "*" || known.contains(etag);
}

// Sends the file in gzip if the client takes it, and not at all if the client has it.
HandlerResult send_file(const Call& call, http::Response response, std::string_view gzipped,
                        std::string etag) {
  const bool is_packed = call.request().accepts_gzip();
  if (is_packed) {
    etag.insert(etag.size() - 1, "-gzip");
    response.body = gzipped;
  }
  if (has_etag(call, etag)) response.status = 304;
  const std::string headers =
      fmt::format("{}ETag: {}\r\n{}", response.headers, etag,
                  is_packed && response.status == 200 ? "Content-Encoding: gzip\r\n" : "");
  response.headers = headers;
  response.vary = "Accept-Encoding";
  return call.send(response);
}

}  // namespace

View::Rendered render_json(std::string json) {
  constexpr size_t kWorthPacking = 4096;
  View::Rendered rendered{.body = std::move(json)};
  rendered.etag = etag_of(rendered.body);
  rendered.headers = "ETag: " + rendered.etag + "\r\n";
  if (rendered.body.size() >= kWorthPacking) rendered.gzipped = gzip(rendered.body, true);
  return rendered;
}

std::string_view lifetime_of(const Call& call) {
  return call.is_preview ? "no-store" : kCacheForASecond;
}

HandlerResult send_json(const Call& call, const View::Rendered& json) {
  const std::string_view lifetime = lifetime_of(call);
  if (!json.gzipped.empty())
    return send_file(call, {.body = json.body, .cache_control = lifetime}, json.gzipped, json.etag);
  return call.send(http::Response{.status = has_etag(call, json.etag) ? 304 : 200,
                                  .body = json.body,
                                  .headers = json.headers,
                                  .cache_control = lifetime});
}

View::Rendered render_html(std::string html, std::string_view policy) {
  std::string etag = etag_of(html);
  std::string gzipped = gzip(html);
  return {.body = std::move(html),
          .etag = std::move(etag),
          .headers = page_headers(policy),
          .gzipped = std::move(gzipped)};
}

HandlerResult send_blank_page(const Call& call, const Page& page) {
  const std::string headers = page_headers(page.policy);
  return call.send(
      http::Response{.status = 404, .body = page.html, .headers = headers, .content_type = kHtml});
}

HandlerResult send_asset(const Call& call, const Bundle& bundle) {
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

HandlerResult send_html(const Call& call, const View::Rendered& page, std::string_view cache_control) {
  return send_file(
      call,
      {.body = page.body, .headers = page.headers, .content_type = kHtml, .cache_control = cache_control},
      page.gzipped, page.etag);
}

bool redirect_to_fragment(const Call& call) {
  if (!call.request().path().contains('#')) return false;
  std::string link(call.request().path());
  // Only what a token and an id are made of may enter a header.
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view("/#=&._-").contains(c); };
  link.erase(std::ranges::find_if_not(link, is_plain), link.end());
  if (!link.contains('#')) return false;
  const std::string header = "Location: " + link + "\r\n";
  call.reply.send(http::Response{.status = 302, .headers = header, .content_type = kHtml});
  return true;
}

}  // namespace doorbuster
