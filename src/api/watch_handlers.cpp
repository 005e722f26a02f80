// What the console watches. All of it comes from this node's memory.

#include "api/call.h"
#include "api/handlers.h"
#include "base/json_writer.h"
#include "engine/audit_schedule.h"
#include "engine/sampler.h"
#include "sale/currency.h"

namespace doorbuster::handlers {
namespace {

void write_audit_members(JsonWriter& out, const AuditRecord& record) {
  out.field("at", record.at).key("problems").begin_array();
  for (const std::string& problem : record.problems) out.value(problem);
  out.end_array();
}

void write_second(JsonWriter& out, const LiveSecond& live) {
  out.begin_object()
      .field("second", live.second)
      .field("requests", live.requests)
      .field("limited", live.limited)
      .field("queued", live.queued)
      .field("queue_depth", live.queue_depth)
      .field("won", live.won)
      .field("paid", live.paid)
      .field("available", live.stock.available)
      .field("held", live.stock.held)
      .field("sold", live.stock.sold);
  for (const auto& [key, seconds] : {std::pair{"p50_ms", live.p50_seconds}, {"p99_ms", live.p99_seconds}})
    seconds ? out.key(key).decimal(*seconds * 1000) : out.key(key).raw("null");
  out.end_object();
}

}  // namespace

Refusal show_node(Call& call) {
  const Services& services = call.services();
  const auto trouble = call.engine().trouble();
  return call.send(json_object([&](JsonWriter& out) {
    out.field("role", call.role)
        .field("node", services.node.name)
        .field("version", services.node.version)
        .field("now", call.now)
        .field("store", services.node.store)
        .field("ready", !trouble)
        .field("trouble", trouble)
        .field("buyer_url", services.node.buyer_url);
    const GateMetrics* gate = call.engine().gate_metrics();
    gate == nullptr ? out.key("gate").raw("null") : out.field("gate", gate->is_up ? "up" : "down");
    out.key("currency_digits").begin_object();
    for (const auto& [currency, digits] : unusual_minor_units()) out.field(currency, digits);
    out.end_object().key("failed_audits").begin_array();
    for (const auto& [sale, record] : services.audits.failed()) {
      write_audit_members(out.begin_object().field("sale", sale), record);
      out.end_object();
    }
    out.end_array();
  }));
}

Refusal live(Call& call) {
  const auto after = call.page_start();
  if (!after) return after.error();
  Desk& desk = call.view->desk();
  return call.send(json_object([&](JsonWriter& out) {
    out.field("node", call.services().node.name)
        .field("now", call.now)
        .field("queue_depth", desk.inbox().undecided())
        .field("gate_depth",
               call.engine().has_gate() ? std::optional(desk.queue_status().depth) : std::nullopt);
    if (const auto record = call.services().audits.last(desk.id())) {
      write_audit_members(out.key("audit").begin_object().field("ok", record->problems.empty()), *record);
      out.end_object();
    } else {
      out.key("audit").raw("null");
    }
    out.key("seconds").begin_array();
    for (const LiveSecond& second : call.services().sampler.after(desk.number(), *after))
      write_second(out, second);
    out.end_array();
  }));
}

}  // namespace doorbuster::handlers
