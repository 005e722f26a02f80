
#include "api/call.h"
#include "api/handlers.h"
#include "base/fields.h"
#include "engine/audit.h"
#include "engine/audit_schedule.h"
#include "engine/queries.h"
#include "engine/reader.h"
#include "feed/feed.h"
#include "sale/render.h"

namespace doorbuster::handlers {
namespace {

constexpr size_t kMaxItemsPerPage = 20'000;
constexpr auto kPatienceForLongWork = 10min;

std::string render_sale(const Sale& sale) {
  return json_object([&](JsonWriter& out) { write_sale_members(out, sale); });
}

void send_sale(http::Reply& reply, const Answer& answer) {
  reply.send(http::Response{.body = render_sale(answer.snapshot->sale)});
}

// They cannot be listed, and must not just vanish.
void write_unreadable_sales(JsonWriter& out, const Catalogue& catalogue) {
  auto desks = catalogue.after(0);
  std::erase_if(desks, [](const auto& desk) { return !desk->damaged() || desk->version() > 0; });
  if (desks.empty()) return;
  out.key("damaged").begin_array();
  for (const auto& desk : desks) out.value(desk->id());
  out.end_array();
}

void write_gate_status(JsonWriter& out, bool is_up, const QueueStatus& queues) {
  out.begin_object()
      .field("state", is_up ? "closed" : "open")
      .field("queued", queues.depth)
      .field("drift_repaired", queues.drift_repaired);
  out.key("oldest_seconds").decimal(to_seconds(queues.oldest)).end_object();
}

Refusal change_phase(Call& call, Command command) {
  if (auto fault = call.expect_no_fields()) return fault;
  return call.submit(std::move(command), send_sale);
}

}  // namespace

Refusal create_sale(Call& call) {
  const auto body = parse_object(call.request().body());
  if (!body) return body.error();
  auto terms = parse_terms(*body);
  if (!terms) return terms.error();
  call.engine().create(std::make_shared<const Terms>(std::move(*terms)),
                       call.await_answer([](http::Reply& reply, const Answer& answer) {
                         reply.send(http::Response{.status = answer.outcome.replayed ? 200 : 201,
                                                   .body = render_sale(answer.snapshot->sale)});
                       }));
  return std::nullopt;
}

Refusal list_sales(Call& call) {
  const auto after = call.page_start();
  if (!after) return after.error();
  const auto limit = call.page_limit();
  if (!limit) return limit.error();
  const auto desks = call.engine().catalogue().after(*after);
  const auto is_loading = [](const auto& desk) { return desk->version() == 0 && !desk->damaged(); };
  if (!call.visit.is_fresh && std::ranges::any_of(desks, is_loading)) return call.come_back_when_fresh();

  return call.send(json_object([&](JsonWriter& out) {
    std::optional<std::string> next;
    SaleNumber last = 0;
    int64_t count = 0;
    size_t items = 0;
    out.key("sales").begin_array();
    for (const auto& desk : desks) {
      const auto snapshot = desk->snapshot();
      if (!snapshot || !snapshot->sale.exists()) continue;
      if (count++ == *limit || items >= kMaxItemsPerPage) {
        next = std::to_string(last);
        break;
      }
      write_sale_members(out.begin_object(), snapshot->sale);
      out.end_object();
      last = desk->number();
      items += snapshot->sale.stock.size();
    }
    out.end_array().field("next", next);
    write_unreadable_sales(out, call.engine().catalogue());
  }));
}

Refusal show_sale(Call& call) {
  return call.send(render_sale(call.sale()));
}

Refusal change_sale(Call& call) {
  auto body = parse_object(call.request().body());
  if (!body) return body.error();
  return call.submit(Change{.patch = std::make_shared<const Json>(std::move(*body))}, send_sale);
}

Refusal start_sale(Call& call) {
  return change_phase(call, Start{});
}

Refusal pause_sale(Call& call) {
  return change_phase(call, Pause{});
}

Refusal resume_sale(Call& call) {
  return change_phase(call, Resume{});
}

Refusal end_sale(Call& call) {
  return change_phase(call, End{});
}

Refusal add_stock(Call& call) {
  const auto key = call.idempotency_key();
  if (!key) return key.error();
  const auto body = parse_object(call.request().body());
  if (!body) return body.error();
  std::string sku;
  Units delta = 0;
  Fields fields(*body);
  fields.allow_only({"sku", "delta"});
  fields.require({"delta"});
  fields.text("sku", sku, id_rule);
  fields.integer("delta", delta, -kMaxUnits, kMaxUnits);
  if (delta == 0) fields.complain("delta", "must not be 0");
  if (fields.complaint()) return fields.complaint();
  const auto item = call.sale().terms->find_item(sku);
  if (!item) return item.error();
  return call.submit(AddStock{.key = *key, .item = *item, .delta = delta}, send_sale);
}

Refusal purge_sale(Call& call) {
  const auto desk = call.view->desk().shared_from_this();
  const auto check_feeds = [&feeds = call.services().feeds, desk](Store& store,
                                                                  auto& /*stop*/) -> Result<bool> {
    const auto shown = desk->snapshot();
    if (!shown->sale.settled_at) return fail(Code::wrong_state, "only a settled sale can be purged");
    for (const Feed* feed : feeds) {
      if (const auto lagging = feed->read_state(store).backlog;
          std::ranges::count(lagging, desk->number(), &Delivery::sale) > 0)
        return fail(Code::wrong_state, "the feed " + feed->description().name +
                                           " has yet to deliver its events: wait, or skip them");
    }
    return true;
  };
  call.engine().queries().read(
      check_feeds, [&engine = call.engine(), desk, done = call.await_answer(send_sale, kPatienceForLongWork)](
                       const Result<bool>& checked) mutable {
        checked ? engine.purge(*desk, std::move(done)) : done(Answer::failure(checked.error()));
      });
  return std::nullopt;
}

Refusal ledger(Call& call) {
  const auto after = call.page_start();
  if (!after) return after.error();
  const auto limit = call.page_limit();
  if (!limit) return limit.error();
  const auto deadline = call.wait_deadline();
  if (!deadline) return deadline.error();
  if (call.sale().purged_at) return sale_purged();
  const auto has_news = [after = *after](const View& view) {
    return view.sale().seq > after || view.sale().purged_at;
  };
  if (!has_news(*call.view)) {
    return call.can_wait(*deadline) ? call.come_back_when(has_news, *deadline, View::News::entries)
                                    : call.send(R"({"entries":[]})");
  }
  const auto query = [shown = call.view->snapshot(), after = *after, limit = *limit](Store& store,
                                                                                     auto& /*stop*/) {
    return render_entries(shown->sale, read_ledger(store, shown->sale, after, limit));
  };
  call.engine().queries().read(query, call.await_json());
  return std::nullopt;
}

Refusal audit_sale(Call& call) {
  if (call.view->is_loaded() && call.sale().purged_at) return sale_purged();
  const auto query = [&audits = call.services().audits, desk = call.view->desk().shared_from_this(),
                      gate = call.engine().gate_metrics()](
                         Store& store, const std::stop_token& stop) -> Result<std::string> {
    const auto report = audits.run(store, *desk, stop);
    if (!report) return std::unexpected(report.error());
    return json_object([&](JsonWriter& out) {
      out.field("ok", report->problems.empty()).key("problems").begin_array();
      for (const std::string& problem : report->problems) out.value(problem);
      out.end_array().field("entries", report->entries).field("orders", report->orders);
      if (gate != nullptr) write_gate_status(out.key("gate"), gate->is_up, desk->queue_status());
    });
  };
  call.engine().audits().read(query, call.await_json(kPatienceForLongWork));
  return std::nullopt;
}

}  // namespace doorbuster::handlers
