#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/ticker.h"
#include "engine/audit.h"
#include "engine/engine.h"

namespace doorbuster {

struct AuditRecord {
  Instant at;
  std::vector<std::string> problems;
  bool was_settled = false;
};

// Audits each sale at intervals, and once more when it has settled. It remembers each sale's last
// audit, also one that the operator asked for. Thread-safe.
class AuditSchedule {
 public:
  // 0 schedules none.
  AuditSchedule(Engine& engine, Seconds interval) : engine_(engine), interval_(interval) {}

  void start();
  void stop() { ticker_.stop(); }

  // On a reader's thread.
  Result<AuditReport> run(Store& store, const Desk& desk, const std::stop_token& stop);

  std::optional<AuditRecord> last(const std::string& sale) const;
  // By sale.
  std::map<std::string, AuditRecord> failed() const;

 private:
  bool is_due(const Desk& desk);

  Engine& engine_;
  Seconds interval_;
  Instant started_at_;
  mutable std::mutex mutex_;
  std::map<std::string, AuditRecord> records_;
  Ticker ticker_;
};

}  // namespace doorbuster
