#include "api/call.h"
#include "api/handlers.h"
#include "base/json_writer.h"

namespace doorbuster::handlers {

Refusal health(Call& call) {
  return call.send(R"({"status":"ok"})");
}

Refusal readiness(Call& call) {
  if (call.is_draining()) return busy("the server is shutting down");
  if (auto trouble = call.engine().trouble()) return busy(std::move(*trouble));
  return call.send(R"({"status":"ready"})");
}

Refusal openapi(Call& call) {
  static const std::string_view document =
#include "openapi.json.inc"
      ;
  call.reply.send(http::Response{.body = document, .cache_control = "public, max-age=60"});
  return std::nullopt;
}

Refusal time(Call& call) {
  return call.send(json_object([&](JsonWriter& out) { out.field("now", call.now); }));
}

}  // namespace doorbuster::handlers
