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

}  // namespace doorbuster::handlers
