#include "web/page.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "base/url.h"
#include "web/bundle.h"

namespace doorbuster {
namespace {

// With a space in front. A host that a policy cannot name, or that would end it, gets its whole scheme.
std::string source_for(const std::string& url) {
  if (url.empty()) return {};
  const std::string origin = origin_of(url);
  const auto is_plain = [](char c) { return is_alphanumeric(c) || std::string_view(":/.-").contains(c); };
  return " " + (std::ranges::all_of(origin, is_plain) ? origin : origin.substr(0, origin.find(':') + 1));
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
