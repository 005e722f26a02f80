#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "base/ticker.h"
#include "engine/engine.h"
#include "guard/deny_list.h"

namespace doorbuster {

// This node's copy of the deny list, which follows the database's. Thread-safe.
class Denials {
 public:
  explicit Denials(Engine& engine) : engine_(engine) {}

  // Loads it, or throws.
  void start();
  void stop() { ticker_.stop(); }
  // On the thread of the engine's queries.
  void refresh(Store& store);

  // Changes with the list, so that a reader with a copy need not lock to know it is current.
  uint64_t version() const { return version_; }
  std::shared_ptr<const DenyList> list() const {
    const std::lock_guard lock(mutex_);
    return list_;
  }

 private:
  Engine& engine_;
  mutable std::mutex mutex_;
  std::shared_ptr<const DenyList> list_ = std::make_shared<DenyList>();
  std::atomic<uint64_t> version_{1};
  int64_t revision_ = 0;
  Ticker ticker_;
};

}  // namespace doorbuster
