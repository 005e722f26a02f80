#pragma once

#include "api/routes.h"

namespace doorbuster::handlers {

// service_handlers.cpp
Refusal health(Call& call);
Refusal readiness(Call& call);
Refusal openapi(Call& call);
Refusal time(Call& call);

// metrics_handler.cpp
Refusal metrics(Call& call);

// buyer_handlers.cpp
Refusal status(Call& call);
Refusal signal(Call& call);
Refusal path(Call& call);
Refusal purchase(Call& call);
Refusal attempt(Call& call);
Refusal own_orders(Call& call);
Refusal cancel_own_order(Call& call);

// sale_handlers.cpp
Refusal create_sale(Call& call);
Refusal list_sales(Call& call);
Refusal show_sale(Call& call);
Refusal change_sale(Call& call);
Refusal start_sale(Call& call);
Refusal pause_sale(Call& call);
Refusal resume_sale(Call& call);
Refusal end_sale(Call& call);
Refusal add_stock(Call& call);
Refusal purge_sale(Call& call);
Refusal ledger(Call& call);
Refusal audit_sale(Call& call);

// order_handlers.cpp
Refusal list_orders(Call& call);
Refusal show_order(Call& call);
Refusal pay_order(Call& call);
Refusal cancel_order(Call& call);
Refusal extend_order(Call& call);
Refusal refund_order(Call& call);

// page_handlers.cpp
Refusal page(Call& call);
Refusal page_asset(Call& call);
Refusal console(Call& call);
Refusal console_asset(Call& call);

// captcha_handlers.cpp
Refusal captcha(Call& call);
Refusal pass(Call& call);
Refusal guest(Call& call);

// prospect_handlers.cpp
Refusal enter_draw(Call& call);
Refusal withdraw_entry(Call& call);
Refusal own_entry(Call& call);
Refusal show_draw(Call& call);
Refusal draw_tickets(Call& call);
Refusal join_list(Call& call);
Refusal leave_list(Call& call);
Refusal own_place(Call& call);

// denial_handlers.cpp
Refusal deny(Call& call);
Refusal allow(Call& call);
Refusal list_denied(Call& call);

// feed_handlers.cpp
Refusal list_feeds(Call& call);
Refusal skip_events(Call& call);
Refusal replay_events(Call& call);
Refusal retry_events(Call& call);

// support_handlers.cpp
Refusal find_orders(Call& call);
Refusal order_history(Call& call);
Refusal export_orders(Call& call);
Refusal export_payments(Call& call);

// watch_handlers.cpp
Refusal show_node(Call& call);
Refusal live(Call& call);

}  // namespace doorbuster::handlers
