#pragma once

#include <map>
#include <memory>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/desk.h"

namespace doorbuster {

// The desks of all sales that this node knows. Thread-safe.
class Catalogue {
 public:
  explicit Catalogue(size_t queue_limit) : queue_limit_(queue_limit) {}

  std::shared_ptr<Desk> find(std::string_view id) const;
  std::shared_ptr<Desk> find(SaleNumber number) const;
  // Oldest first.
  std::vector<std::shared_ptr<Desk>> after(SaleNumber number, size_t limit = SIZE_MAX) const;

  // The desk for this number and id, made if need be. Retires any that has only one of the two.
  std::shared_ptr<Desk> adopt(SaleNumber number, const std::string& id);
  void retire(Desk& desk);

 private:
  void remove(Desk& desk);

  size_t queue_limit_;
  mutable std::shared_mutex mutex_;
  std::map<std::string, std::shared_ptr<Desk>, std::less<>> by_id_;
  std::map<SaleNumber, std::shared_ptr<Desk>> by_number_;
};

}  // namespace doorbuster
