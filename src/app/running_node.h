#pragma once

#include <deque>
#include <optional>

#include "api/denials.h"
#include "api/dispatcher.h"
#include "app/settings.h"
#include "engine/audit_schedule.h"
#include "engine/sampler.h"
#include "feed/feed.h"
#include "feed/publisher.h"
#include "http/server.h"

namespace doorbuster {

struct ConnectionShares {
  size_t buyer;
  size_t admin;
};

// The parts of a running node. They point at each other, so all threads stop before any part goes.
class RunningNode {
 public:
  static constexpr size_t kAdminSpareDescriptors = 8;

  RunningNode(const Settings& settings, Database& database, ConnectionShares shares);
  // Whoever was accepted is answered, and then whatever was only queued is decided.
  ~RunningNode();

  void start();

  const HostAndPort& buyer_address() const { return buyer_port_.address(); }
  const HostAndPort& admin_address() const { return admin_port_.address(); }

 private:
  Engine engine_;
  http::Server buyer_port_;
  http::Server admin_port_;
  CaptchaProvider captcha_provider_;  // after the ports, to which its threads post
  Denials denials_;
  Sampler sampler_;
  AuditSchedule audits_;
  Feeds feeds_;
  std::optional<Publisher> publisher_;
  Services services_;
  std::deque<Dispatcher> dispatchers_;
};

}  // namespace doorbuster
