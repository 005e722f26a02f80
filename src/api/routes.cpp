#include "api/routes.h"

#include <array>

#include "api/handlers.h"

namespace doorbuster {
namespace {

using enum Route::Access;
using enum Route::Subject;
using enum Route::Freshness;

// NOLINTBEGIN(modernize-use-designated-initializers): these read best as tables
// clang-format off

// Busiest first.
constexpr auto kBuyerRoutes = std::to_array<Route>({
    {"POST", "/v1/sales/*/buy/*",   handlers::purchase,         buyer,  sale,  to_refuse},
    {"GET",  "/v1/sales/*",         handlers::status,           anyone, sale},
    {"POST", "/v1/sales/*/path",    handlers::path,             buyer,  sale,  to_refuse},
    {"GET",  "/v1/sales/*/signal",  handlers::signal,           anyone, sale},
    {"GET",  "/v1/sales/*/attempt", handlers::attempt,          buyer,  sale,  to_refuse},
    {"GET",  "/v1/sales/*/orders",  handlers::own_orders,       buyer,  sale,  to_refuse},
    {"POST", "/v1/orders/*/cancel", handlers::cancel_own_order, buyer,  order, to_refuse},
    {"GET",  "/v1/time",            handlers::time,             anyone},
    {"GET",  "/openapi.json",       handlers::openapi,          anyone},
    {"GET",  "/healthz",            handlers::health,           unlimited},
    {"GET",  "/readyz",             handlers::readiness,        unlimited},
});

constexpr auto kAdminRoutes = std::to_array<Route>({
    {"POST",   "/admin/v1/orders/*/pay",    handlers::pay_order,    shop, order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/cancel", handlers::cancel_order, shop, order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/extend", handlers::extend_order, shop, order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/refund", handlers::refund_order, shop, order,     to_refuse},
    {"GET",    "/admin/v1/orders/*",        handlers::show_order,   shop, order,     always},
    {"POST",   "/admin/v1/sales",           handlers::create_sale,  shop},
    {"GET",    "/admin/v1/sales",           handlers::list_sales,   shop, all_sales, always},
    {"GET",    "/admin/v1/sales/*",         handlers::show_sale,    shop, sale,      always},
    {"PATCH",  "/admin/v1/sales/*",         handlers::change_sale,  shop, sale,      to_refuse},
    {"DELETE", "/admin/v1/sales/*",         handlers::purge_sale,   shop, sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/start",   handlers::start_sale,   shop, sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/pause",   handlers::pause_sale,   shop, sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/resume",  handlers::resume_sale,  shop, sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/end",     handlers::end_sale,     shop, sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/stock",   handlers::add_stock,    shop, sale,      to_refuse},
    {"GET",    "/admin/v1/sales/*/orders",  handlers::list_orders,  shop, sale,      always},
    {"GET",    "/admin/v1/sales/*/ledger",  handlers::ledger,       shop, sale,      always},
    {"GET",    "/admin/v1/sales/*/audit",   handlers::audit_sale,   shop, sale,      always, true},
    {"GET",    "/metrics",                  handlers::metrics,      shop},
    {"GET",    "/openapi.json",             handlers::openapi,      unlimited},
    {"GET",    "/healthz",                  handlers::health,       unlimited},
    {"GET",    "/readyz",                   handlers::readiness,    unlimited},
});

// clang-format on
// NOLINTEND(modernize-use-designated-initializers)

}  // namespace

std::span<const Route> buyer_routes() {
  return kBuyerRoutes;
}

std::span<const Route> admin_routes() {
  return kAdminRoutes;
}

}  // namespace doorbuster
