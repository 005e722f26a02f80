// Changing and reading the deny list.

#include <fmt/core.h>

#include "api/admin/handlers.h"
#include "api/call.h"
#include "api/deny_list_cache.h"
#include "api/input.h"
#include "api/parking.h"
#include "base/json_writer.h"
#include "contract/ids.h"
#include "format/fields.h"
#include "format/render.h"
#include "reports/reader.h"
#include "store/denials.h"

namespace doorbuster::handlers {
namespace {

constexpr size_t kDenialsPerCall = 1000;

std::string_view note_rule(std::string_view text) {
  return text.size() > 1024 || has_control_characters(text)
             ? "must have at most 1024 bytes and no control characters"
             : "";
}

Result<Denial> read_denial(Denial::Kind kind, const std::string& field, const std::string& text) {
  if (kind == Denial::Kind::buyer) {
    const std::string_view fault = buyer_rule(text);
    if (!fault.empty()) return std::unexpected(invalid_field(field, std::string(fault)));
    return Denial{.kind = kind, .subject = text};
  }
  const auto range = text.contains('\0') ? std::nullopt : AddressRange::parse(trim(text));
  if (!range)
    return std::unexpected(invalid_field(field, "must be an address or a range, like 203.0.113.0/24"));
  return Denial{.kind = kind, .subject = range->normalized().text()};
}

std::optional<Error> add_listed(const Fields& fields, const std::string& field, Denial::Kind kind,
                                std::vector<Denial>& denials) {
  const Json* list = fields.get(field);
  if (list == nullptr) return std::nullopt;
  if (!list->is(Json::Kind::array) || denials.size() + list->children.size() > kDenialsPerCall)
    return invalid_field(field,
                         fmt::format("must be a list; a call takes {} entries in all", kDenialsPerCall));
  for (size_t index = 0; const Json& element : list->children) {
    const std::string place = fmt::format("{}[{}]", field, index++);
    if (!element.is(Json::Kind::string)) return invalid_field(place, "must be a string");
    auto denial = read_denial(kind, place, element.text);
    if (!denial) return denial.error();
    denials.push_back(std::move(*denial));
  }
  return std::nullopt;
}

// Answers once this node has the new list in force.
HandlerResult change_denials(const Call& call, std::function<Result<int64_t>(Store&)> change) {
  const auto count = std::make_shared<Result<int64_t>>();
  call.engine().write(
      [count, change = std::move(change)](Store& store) { *count = change(store); },
      [count, &services = call.services(), send = await_json(call)](std::optional<Error> error) mutable {
        if (error || !*count) return send(std::unexpected(error ? *error : count->error()));
        const auto reload = [&services, entries = **count](Store& store, auto& /*stop*/) {
          services.deny_list.refresh(store);
          return json_object([&](JsonWriter& out) { out.field("count", entries); });
        };
        services.queries.read(reload, std::move(send));
      });
  return HandlerResult::handled();
}

// Returns whether a denial's subject or note contains the text, or its range that address.
std::function<bool(const Denial&)> mentioning(std::string_view search) {
  return [text = lower_case(trim(search)), address = Address::parse(trim(search))](const Denial& denial) {
    if (lower_case(denial.subject).contains(text) || lower_case(denial.note).contains(text)) return true;
    const auto range =
        address && denial.kind == Denial::Kind::address ? AddressRange::parse(denial.subject) : std::nullopt;
    return range && address && range->contains(*address);
  };
}

// Returns up to `count`. It reads the whole list at most, which is bounded.
std::vector<Denial> find_denials(Store& store, int64_t after, int64_t count,
                                 const std::function<bool(const Denial&)>& matches) {
  std::vector<Denial> found;
  for (auto read = read_denials(store, after, count); !read.empty();
       read = read_denials(store, read.back().number, kDenialsPerCall)) {
    for (const Denial& denial : read) {
      if (matches(denial)) found.push_back(denial);
      if (std::ssize(found) == count) return found;
    }
  }
  return found;
}

}  // namespace

void write_denial(JsonWriter& out, const Denial& denial) {
  out.begin_object().field(name(denial.kind), denial.subject).field_if_set("note", denial.note);
  out.field("created_at", denial.created_at).end_object();
}

HandlerResult deny(Call& call) {
  const auto body = parse_object(call.request().body());
  if (!body) return body.error();
  std::string note;
  Fields fields(*body);
  fields.allow_only({"buyers", "addresses", "note"});
  fields.text("note", note, note_rule);
  if (const auto& complaint = fields.complaint()) return *complaint;
  std::vector<Denial> denials;
  if (auto fault = add_listed(fields, "buyers", Denial::Kind::buyer, denials)) return *fault;
  if (auto fault = add_listed(fields, "addresses", Denial::Kind::address, denials)) return *fault;
  if (denials.empty()) return invalid_field("buyers", "or addresses must name someone");
  for (Denial& denial : denials) {
    denial.note = note;
    denial.created_at = call.now;
  }
  return change_denials(call,
                        [denials = std::move(denials)](Store& store) { return add_denials(store, denials); });
}

HandlerResult allow(Call& call) {
  std::vector<Denial> denials;
  for (const Denial::Kind kind : {Denial::Kind::buyer, Denial::Kind::address}) {
    const auto text = call.request().query(name(kind));
    if (!text) continue;
    auto denial = read_denial(kind, std::string(name(kind)), *text);
    if (!denial) return denial.error();
    denials.push_back(std::move(*denial));
  }
  if (denials.empty()) return invalid_field("buyer", "or address is required");
  return change_denials(
      call, [denials = std::move(denials)](Store& store) { return remove_denials(store, denials); });
}

HandlerResult list_denied(Call& call) {
  const auto after = read_page_start(call);
  if (!after) return after.error();
  const auto limit = read_page_limit(call);
  if (!limit) return limit.error();
  const std::string search = call.request().query("search").value_or("");
  if (search.size() > 1024) return invalid_field("search", "must have at most 1024 bytes");
  const auto query = [after = *after, limit = *limit, matches = mentioning(search)](Store& store,
                                                                                    auto& /*stop*/) {
    std::vector<Denial> denials = find_denials(store, after, limit + 1, matches);
    const bool has_more = std::ssize(denials) > limit;
    if (has_more) denials.pop_back();
    return json_object([&](JsonWriter& out) {
      out.key("denied").begin_array();
      for (const Denial& denial : denials) write_denial(out, denial);
      write_next(out.end_array(), has_more ? std::optional(denials.back().number) : std::nullopt);
    });
  };
  (search.empty() ? call.services().queries : call.services().long_queries).read(query, await_json(call));
  return HandlerResult::handled();
}

}  // namespace doorbuster::handlers
