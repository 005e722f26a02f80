#include "api/service_handlers.h"

#include "api/call.h"
#include "web/caching.h"

namespace doorbuster::handlers {

HandlerResult health(Call& call) {
  return call.send_json(R"({"status":"ok"})");
}

HandlerResult readiness(Call& call) {
  if (call.dispatcher.is_draining() || call.services().is_leaving) return busy("the server is shutting down");
  if (auto reason = call.engine().why_not_ready()) return busy(std::move(*reason));
  return call.send_json(R"({"status":"ready"})");
}

HandlerResult openapi(Call& call) {
  static const std::string_view document =
#include "openapi.json.inc"
      ;
  return call.send(http::Response{.body = document, .cache_control = kCacheForAMinute});
}

}  // namespace doorbuster::handlers
