#include "http/cors.h"

#include "base/text.h"

namespace doorbuster::http {

bool Cors::is_preflight(const Request& request) const {
  return request.method() == "OPTIONS" && allowed_origin(request) != nullptr;
}

Response Cors::preflight_response() {
  return {.status = 204,
          .headers =
              "Access-Control-Allow-Methods: GET, HEAD, POST\r\n"
              "Access-Control-Allow-Headers: Authorization, Content-Type, Doorbuster-Pass, Idempotency-Key, "
              "If-None-Match\r\n"
              "Access-Control-Max-Age: 7200\r\n"};
}

void Cors::append_headers(std::string& out, const Request& request, std::string_view vary) const {
  if (origins_.empty() && vary.empty()) return;
  // In one line, since nginx's cache reads only the last.
  out.append("Vary: ").append(vary);
  // Also without an Origin, or a cache would serve that reply to all.
  if (!origins_.empty()) out += vary.empty() ? "Origin" : ", Origin";
  out += "\r\n";
  const std::string* origin = allowed_origin(request);
  if (origin == nullptr) return;
  out.append("Access-Control-Allow-Origin: ").append(*origin);
  out += "\r\nAccess-Control-Expose-Headers: Retry-After, Location, Idempotent-Replayed, ETag\r\n";
}

const std::string* Cors::allowed_origin(const Request& request) const {
  const std::string_view asking = request.header("Origin");
  for (const std::string& origin : origins_) {
    if (origin == "*" || equals_ignoring_case(origin, asking)) return &origin;
  }
  return nullptr;
}

}  // namespace doorbuster::http
