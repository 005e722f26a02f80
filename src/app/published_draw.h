#pragma once

#include <string>
#include <vector>

#include "sale/shuffle.h"

namespace doorbuster {

// As anyone can, from the buyer's port at `url`. Throws Failure.
PublishedDraw fetch_draw(const std::string& url, const std::string& sale,
                         const std::vector<std::string>& headers = {});

}  // namespace doorbuster
