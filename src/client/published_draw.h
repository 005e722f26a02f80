// Downloads a draw's seed and list from the buyer's port, as anyone can.

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/json.h"
#include "sale/shuffle.h"

namespace doorbuster {

struct SaleAddress {
  std::string url;  // of the buyer's port
  std::string sale;
};

// Finds the sale behind a page's address. `get` returns the page at a URL, or nothing. Throws Failure.
SaleAddress locate_page(std::string_view page_url, const std::function<std::string(const std::string&)>& get);

// `get` returns the document at what follows /v1/sales/ID/draw. Its server may be a dishonest one. Throws
// Failure.
PublishedDraw read_published_draw(const std::function<Json(const std::string& rest)>& get);

// `url` is that of the buyer's port. Throws Failure.
PublishedDraw fetch_draw(const std::string& url, const std::string& sale,
                         const std::vector<std::string>& headers = {});

}  // namespace doorbuster
