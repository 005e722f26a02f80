#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "base/check.h"
#include "base/crypto.h"
#include "store/store.h"

namespace doorbuster {

// SQLite in a folder of its own.
class ScratchDatabase {
 public:
  ScratchDatabase() { check(::mkdtemp(folder_.data()) != nullptr, "a scratch folder can be made"); }
  ~ScratchDatabase() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::unique_ptr<Database> open() const { return open_sqlite(folder_ + "/doorbuster.db"); }

 private:
  std::string folder_ = testing::TempDir() + "doorbuster-XXXXXX";
};

// Tests may share a database.
inline std::string unique_sale_id() {
  return "sale-" + std::to_string(random_number());
}

}  // namespace doorbuster
