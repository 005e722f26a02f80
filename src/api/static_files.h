// Sends what clients and CDNs may cache: pages, their files, and the ETags that go with them.

#pragma once

#include <string>
#include <string_view>

#include "api/call.h"
#include "web/bundle.h"

namespace doorbuster {

View::Rendered render_json(std::string json);
// The Cache-Control of what shows a sale: a second, or none for a preview.
std::string_view lifetime_of(const Call& call);
HandlerResult send_json(const Call& call, const View::Rendered& json);

// `policy` is the page's Content-Security-Policy.
View::Rendered render_html(std::string html, std::string_view policy);
HandlerResult send_html(const Call& call, const View::Rendered& page, std::string_view cache_control);
// A page that then finds nothing to show, and says so in the buyer's language.
HandlerResult send_blank_page(const Call& call, const Page& page);
// For a route of the pattern /assets/VERSION/NAME.
HandlerResult send_asset(const Call& call, const Bundle& bundle);

// Mail systems write a link's # as %23. If this is such a request, it sends the browser to the link that was
// meant, and returns true.
bool redirect_to_fragment(const Call& call);

}  // namespace doorbuster
