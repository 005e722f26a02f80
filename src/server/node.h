// A node: the engine, both ports and the background work of one `doorbuster serve`, wired together.

#pragma once

#include <deque>
#include <optional>

#include "api/deny_list_cache.h"
#include "api/dispatcher.h"
#include "feed/feed.h"
#include "http/server.h"
#include "mail/mail.h"
#include "publish/publisher.h"
#include "reports/audit_schedule.h"
#include "reports/sampler.h"
#include "settings/settings.h"
#include "stripe/account.h"

namespace doorbuster {

// The most connections that each port may hold.
struct ConnectionShares {
  size_t buyer;
  size_t admin;
};

// The parts point at each other, so the threads that call later parts stop before any part is destroyed.
class Node {
 public:
  static constexpr size_t kAdminSpareDescriptors = 8;

  Node(const Settings& settings, Database& database, ConnectionShares shares);
  // Whoever was accepted is answered, and then whatever was only queued is decided.
  ~Node();

  void start();
  // The node goes on serving, but says that it is not ready.
  void announce_stop() { services_.is_leaving = true; }

  const HostAndPort& buyer_address() const { return buyer_port_.address(); }
  const HostAndPort& admin_address() const { return admin_port_.address(); }

 private:
  Engine engine_;  // first, so that SQLite's writing connection closes last and empties its log
  TrafficTable traffic_;
  http::Server buyer_port_;
  http::Server admin_port_;
  // These come after the ports, to which their threads post.
  Reader queries_;
  Reader long_queries_;
  CaptchaProvider captcha_provider_;
  std::unique_ptr<Issuer> issuer_;
  std::optional<Mail> mail_;
  std::optional<stripe::Account> stripe_;

  DenyListCache deny_list_;
  Sampler sampler_;
  AuditSchedule audits_;
  Feeds feeds_;
  std::optional<Publisher> publisher_;
  Services services_;
  std::deque<Dispatcher> dispatchers_;
};

}  // namespace doorbuster
