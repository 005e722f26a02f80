#include "engine/catalogue.h"

#include <mutex>

namespace doorbuster {
namespace {

template <class Map, class Key>
std::shared_ptr<Desk> find_in(const Map& map, const Key& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : found->second;
}

}  // namespace

std::shared_ptr<Desk> Catalogue::find(std::string_view id) const {
  const std::shared_lock lock(mutex_);
  return find_in(by_id_, id);
}

std::shared_ptr<Desk> Catalogue::find(SaleNumber number) const {
  const std::shared_lock lock(mutex_);
  return find_in(by_number_, number);
}

std::vector<std::shared_ptr<Desk>> Catalogue::after(SaleNumber number, size_t limit) const {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<Desk>> desks;
  for (auto next = by_number_.upper_bound(number); next != by_number_.end() && desks.size() < limit; ++next) {
    desks.push_back(next->second);
  }
  return desks;
}

std::shared_ptr<Desk> Catalogue::adopt(SaleNumber number, const std::string& id) {
  if (auto known = find(number); known && known->id() == id) return known;
  const std::unique_lock lock(mutex_);
  auto same_number = find_in(by_number_, number);
  const auto same_id = find_in(by_id_, id);
  if (same_number && same_number == same_id) return same_number;
  if (same_number) remove(*same_number);
  if (same_id) remove(*same_id);
  return by_number_[number] = by_id_[id] = std::make_shared<Desk>(number, id, queue_limit_);
}

void Catalogue::retire(Desk& desk) {
  const std::unique_lock lock(mutex_);
  if (!desk.retired()) remove(desk);
}

void Catalogue::remove(Desk& desk) {
  desk.retire();
  by_id_.erase(desk.id());
  by_number_.erase(desk.number());
}

}  // namespace doorbuster
