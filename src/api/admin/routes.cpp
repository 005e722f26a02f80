// The routes of the admin port, busiest first. api/route.h explains the columns.

#include <array>

#include "api/admin/handlers.h"
#include "api/service_handlers.h"

namespace doorbuster {

std::span<const Route> admin_routes() {
  using enum Route::Access;
  using enum Route::Subject;
  using enum Route::Freshness;
  using enum Load;
  // NOLINTBEGIN(modernize-use-designated-initializers): this reads best as a table
  // clang-format off
  static constexpr auto kRoutes = std::to_array<Route>({
    {"POST",   "/admin/v1/orders/*/pay",            handlers::pay_order,       checkout,  order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/cancel",         handlers::cancel_order,    checkout,  order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/extend",         handlers::extend_order,    checkout,  order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/refund",         handlers::refund_order,    checkout,  order,     to_refuse},
    {"POST",   "/admin/v1/orders/*/return",         handlers::return_order,    checkout,  order,     to_refuse},
    {"POST",   kStripeHookPath,                     handlers::stripe_notice,   unlimited},
    {"GET",    "/admin/v1/orders/*",                handlers::show_order,      checkout,  order,     always},
    {"GET",    "/admin/v1/orders/*/history",        handlers::order_history,   shop,      order,     always},
    {"GET",    "/admin/v1/orders",                  handlers::find_orders,     shop,      none,      always},
    {"POST",   "/admin/v1/sales",                   handlers::create_sale,     shop},
    {"GET",    "/admin/v1/sales",                   handlers::list_sales,      shop,      none,      always},
    {"GET",    "/admin/v1/sales/*",                 handlers::show_sale,       shop,      sale,      always},
    {"PATCH",  "/admin/v1/sales/*",                 handlers::change_sale,     shop,      sale,      to_refuse},
    {"DELETE", "/admin/v1/sales/*",                 handlers::purge_sale,      shop,      sale,      always},
    {"POST",   "/admin/v1/sales/*/start",           handlers::start_sale,      shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/pause",           handlers::pause_sale,      shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/resume",          handlers::resume_sale,     shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/end",             handlers::end_sale,        shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/discard",         handlers::discard_sale,    shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/stock",           handlers::add_stock,       shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/entry/withdraw",  handlers::remove_entrant,  shop,      sale,      to_refuse},
    {"POST",   "/admin/v1/sales/*/waiting/leave",   handlers::remove_waiter,   shop,      sale,      to_refuse},
    {"GET",    "/admin/v1/sales/*/orders",          handlers::list_orders,     shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/summary",         handlers::show_takings,    shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/waiting",         handlers::list_waiters,    shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/entrants",        handlers::list_entrants,   shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/buyer",           handlers::buyer_history,   shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/actions",         handlers::list_actions,    shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/preview",         handlers::grant_preview,   shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/ledger",          handlers::ledger,          shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/audit",           handlers::audit_sale,      shop,      sale,      always,    exempt, true},
    {"GET",    "/admin/v1/sales/*/live",            handlers::live,            shop,      sale,      to_refuse},
    {"GET",    "/admin/v1/sales/*/export/orders",   handlers::export_orders,   shop,      sale,      always},
    {"GET",    "/admin/v1/sales/*/export/payments", handlers::export_payments, shop,      sale,      always},
    {"GET",    "/admin/v1/denied",                  handlers::list_denied,     shop},
    {"POST",   "/admin/v1/denied",                  handlers::deny,            shop},
    {"DELETE", "/admin/v1/denied",                  handlers::allow,           shop},
    {"GET",    "/admin/v1/feeds",                   handlers::list_feeds,      shop,      none,      always},
    {"POST",   "/admin/v1/feeds/*/skip",            handlers::skip_events,     shop,      none,      always},
    {"POST",   "/admin/v1/feeds/*/replay",          handlers::replay_events,   shop,      none,      always},
    {"POST",   "/admin/v1/feeds/*/retry",           handlers::retry_events,    shop,      none,      always},
    {"GET",    "/admin/v1/node",                    handlers::show_node,       shop},
    {"GET",    "/metrics",                          handlers::metrics,         shop},
    {"GET",    "/",                                 handlers::console,         unlimited},
    {"GET",    "/assets/*/**",                      handlers::console_asset,   unlimited},
    {"GET",    "/openapi.json",                     handlers::openapi,         unlimited},
    {"GET",    "/healthz",                          handlers::health,          unlimited},
    {"GET",    "/readyz",                           handlers::readiness,       unlimited},
  });
  // clang-format on
  // NOLINTEND(modernize-use-designated-initializers)
  return kRoutes;
}

}  // namespace doorbuster
