#include "web/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/url.h"
#include "web/bundle.h"

namespace doorbuster {
namespace {

// With a space in front; empty for a host that is none, and might end the policy.
std::string source_for(const std::string& url) {
  if (url.empty()) return {};
  const std::string origin = origin_of(url);
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view(":/.-").contains(c); };
  if (std::ranges::all_of(origin, is_plain)) return " " + origin;
  // A policy cannot name a host in Unicode, by an IPv6 address or with an underscore, only its scheme.
  const auto is_of_a_host = [&](char c) {
    return is_plain(c) || static_cast<uint8_t>(c) >= 0x80 || std::string_view("[]_").contains(c);
  };
  return std::ranges::all_of(origin, is_of_a_host) ? " " + origin.substr(0, origin.find(':') + 1) : "";
}

}  // namespace

Page render_page(const Terms& terms, const Site& site, bool is_published) {
  const std::string captcha = site.captcha_origins.empty() ? "" : " " + site.captcha_origins;
  std::string policy = fmt::format(
      "default-src 'none'; script-src 'self'{0}; style-src 'self'{0}; worker-src 'self'; connect-src "
      "'self'{1}{0}; "
      "img-src 'self' data:{2}{3}; base-uri 'none'; form-action 'none'{4}",
      captcha, source_for(site.public_url), source_for(terms.image_url), source_for(terms.logo_url),
      captcha.empty() ? "" : "; frame-src" + captcha);
  return {.html = Bundle::page().index({{"title", terms.title},
                                        {"sale", terms.id},
                                        {"csp", policy},
                                        {"api", is_published ? site.public_url : ""},
                                        {"published", is_published ? "true" : "false"}}),
          .policy = std::move(policy)};
}

}  // namespace doorbuster
