#include "api/input.h"

#include <fmt/core.h>

#include "base/text.h"
#include "contract/ids.h"
#include "format/lines_input.h"
#include "guard/client_address.h"

namespace doorbuster {
namespace {

constexpr double kLongestWaitSeconds = 30;

}  // namespace

Result<int64_t> read_number(const Call& call, std::string_view name, int64_t fallback, int64_t least,
                            int64_t most) {
  const auto text = call.request().query(name);
  if (!text || text->empty()) return fallback;
  const auto value = parse_number<int64_t>(*text);
  if (value && *value >= least && *value <= most) return *value;
  return std::unexpected(
      invalid_field(std::string(name), fmt::format("must be a whole number from {} to {}", least, most)));
}

Result<int64_t> read_page_limit(const Call& call) {
  return read_number(call, "limit", 100, 1, 1000);
}

Result<Seq> read_page_start(const Call& call) {
  return read_number(call, "after", 0, 0, int64_t{1} << 60);
}

Result<Deadline> read_wait(const Call& call, Seconds fallback) {
  const auto text = call.request().query("wait");
  if (!text || text->empty()) return call.visit.arrived_at + fallback;
  const auto seconds = parse_number<double>(*text);
  if (seconds && *seconds >= 0 && *seconds <= kLongestWaitSeconds) {
    return call.visit.arrived_at + std::chrono::ceil<Millis>(std::chrono::duration<double>(*seconds));
  }
  return std::unexpected(invalid_field("wait", "must be a number of seconds from 0 to 30"));
}

Result<std::optional<std::string>> read_buyer_filter(const Call& call) {
  auto buyer = call.request().query("buyer");
  const std::string_view fault = buyer ? buyer_rule(*buyer) : "";
  if (!fault.empty()) return std::unexpected(invalid_field("buyer", std::string(fault)));
  return buyer;
}

Result<std::string> read_idempotency_key(const Call& call) {
  const std::string_view header = call.request().header("Idempotency-Key");
  if (header.empty()) return fail(Code::bad_request, "the Idempotency-Key header is missing");
  std::string key = unquote(header);
  if (const std::string_view fault = key_rule(key); !fault.empty()) {
    return fail(Code::bad_request, fmt::format("the Idempotency-Key {}", fault));
  }
  return key;
}

std::string unquote(std::string_view key) {
  if (key.size() < 2 || !key.starts_with('"') || !key.ends_with('"')) return std::string(key);
  std::string bare;
  for (key = key.substr(1, key.size() - 2); !key.empty(); key.remove_prefix(1)) {
    if (key.starts_with("\\\"") || key.starts_with("\\\\")) key.remove_prefix(1);
    bare += key.front();
  }
  return bare;
}

Address client_of(const Call& call) {
  return client_address(call.request().peer(), call.request().joined_header("X-Forwarded-For"),
                        call.services().trusted_proxies);
}

Result<Basket> read_basket(const Call& call) {
  const auto body = parse_object(call.request().body());
  if (!body) return std::unexpected(body.error());
  Fields fields(*body);
  fields.allow_only({"sku", "quantity", "lines", "expected_amount"});
  Basket basket{.lines = read_lines(fields, *call.sale().terms)};
  fields.integer("expected_amount", basket.expected_amount, 0, kMaxMoney);
  return fields.finish(std::move(basket));
}

std::optional<Error> check_no_fields(const Call& call) {
  const auto body = parse_object(call.request().body());
  if (!body) return body.error();
  Fields fields(*body);
  fields.allow_only({});
  return fields.complaint();
}

}  // namespace doorbuster
