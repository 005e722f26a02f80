#include "base/check.h"

#include <cstdlib>

#include "base/log.h"

namespace doorbuster {

void die(const char* invariant, std::source_location where) {
  log::error("broken invariant at {}:{}: {}", where.file_name(), where.line(), invariant);
  std::abort();
}

}  // namespace doorbuster
