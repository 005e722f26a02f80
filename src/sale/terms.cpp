#include "sale/terms.h"

#include "base/json.h"
#include "base/json_writer.h"

namespace doorbuster {

Result<ItemIndex> Terms::find_item(std::string_view sku) const {
  if (sku.empty()) {
    if (items.size() == 1) return 0;
    return std::unexpected(invalid_field("sku", "is required: the sale has several items"));
  }
  for (ItemIndex i = 0; i < items.size(); ++i) {
    if (items[i].sku == sku) return i;
  }
  return std::unexpected(invalid_field("sku", "names no item of this sale: " + excerpt(sku)));
}

JsonWriter& write_shop_front(JsonWriter& out, const Terms& terms) {
  return out.field("id", terms.id)
      .field("title", terms.title)
      .field_if_set("description", terms.description)
      .field_if_set("image_url", terms.image_url)
      .field_if_set("logo_url", terms.logo_url)
      .field_if_set("brand_color", terms.brand_color)
      .field_if_set("login_url", terms.login_url);
}

void write_sale_fields(JsonWriter& out, const Terms& terms) {
  write_shop_front(out, terms)
      .field_if_set("checkout_url", terms.checkout_url)
      .field("currency", terms.currency)
      .field("starts_at", terms.starts_at)
      .field("ends_at", terms.ends_at)
      .field_if_set("visible_from", terms.visible_from)
      .field("members_only", terms.members_only)
      .field("guests", terms.guests)
      .field("captcha", terms.captcha)
      .field("captcha_above_rate", terms.captcha_above_rate)
      .field("mode", terms.mode)
      .field_if_set("entries_from", terms.entries_from)
      .field("waiting_list", terms.waiting_list)
      .field("offer_seconds", terms.offer)
      .field("limit_per_buyer", terms.limit_per_buyer)
      .field("lapses_per_buyer", terms.lapses_per_buyer)
      .field("buyer_can_cancel", terms.buyer_can_cancel)
      .field("hold_seconds", terms.hold)
      .field("grace_seconds", terms.grace)
      .field("start_jitter_seconds", terms.start_jitter)
      .field("settle_after_seconds", terms.settle_after)
      .field("buckets", terms.buckets);
  if (terms.rehearsal) out.field("rehearsal", true);
  if (!terms.metadata.empty()) out.key("metadata").raw(terms.metadata);
}

void write_item_fields(JsonWriter& out, const Item& item) {
  out.field("sku", item.sku)
      .field("title", item.title)
      .field("price", item.price)
      .field_if_set("list_price", item.list_price)
      .field("stock", item.stock);
  if (!item.metadata.empty()) out.key("metadata").raw(item.metadata);
}

void write_terms(JsonWriter& out, const Terms& terms) {
  write_sale_fields(out.begin_object(), terms);
  out.key("items").begin_array();
  for (const Item& item : terms.items) {
    write_item_fields(out.begin_object(), item);
    out.end_object();
  }
  out.end_array().end_object();
}

bool same_document(const Terms& a, const Terms& b) {
  const auto document = [](const Terms& terms) {
    return parse_json(json_text([&](JsonWriter& out) { write_terms(out, terms); })).value();
  };
  return a == b || same_value(document(a), document(b));
}

}  // namespace doorbuster
