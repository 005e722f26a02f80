#include "app/serve.h"

#include <sched.h>
#include <sys/resource.h>

#include <csignal>
#include <deque>

#include "api/dispatcher.h"
#include "app/data_folder.h"
#include "app/failure.h"
#include "app/version.h"
#include "http/server.h"
#include "store/open.h"

namespace doorbuster {
namespace {

constexpr size_t kBuyerBodyBytes = size_t{64} * 1024;
constexpr size_t kAdminBodyBytes = size_t{4} * 1024 * 1024;
constexpr size_t kAdminConnections = 256;
constexpr size_t kAdminSpareDescriptors = 8;
constexpr size_t kRedisDescriptors = 64;  // one for each master

size_t usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<size_t>(CPU_COUNT(&cores)) : 1;
}

size_t raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  if (::setrlimit(RLIMIT_NOFILE, &limit) != 0) ::getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

struct ConnectionShares {
  size_t buyer;
  size_t admin;
};

// Buyers get what is left after the store and the admin port, so they can never lock either out.
ConnectionShares share_descriptors(const Settings& settings) {
  const size_t limit = raise_descriptor_limit();
  const size_t own =
      28 + (settings.redis ? kRedisDescriptors : 0) + kAdminSpareDescriptors + (2 * settings.threads);
  if (limit < own + 8) {
    throw std::runtime_error(
        fmt::format("the limit on open files is {}, and at least {} are needed", limit, own + 8));
  }
  const size_t admin = std::min(kAdminConnections, (limit - own) / 4);
  const size_t buyer = std::min(settings.max_connections, limit - own - admin);
  if (buyer < settings.max_connections) {
    log::info("the limit on open files, {}, leaves room for {} buyers' connections", limit, buyer);
  }
  return {.buyer = buyer, .admin = admin};
}

// Before any thread starts, so that all inherit it and only sigwait() sees them.
sigset_t block_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A closed socket, a closed terminal or a file size limit is no reason to die in mid-sale.
  for (const int ignored : {SIGPIPE, SIGHUP, SIGXFSZ}) static_cast<void>(std::signal(ignored, SIG_IGN));
  return signals;
}

std::unique_ptr<Database> open_embedded_store(Settings& settings, DataFolder& folder) {
  folder.claim();
  auto database = open_sqlite(folder.database());
  const auto provide = [&](Secret& secret, std::string_view file) {
    if (secret.current.empty()) secret.current = folder.read_or_make_secret(file);
  };
  provide(settings.admin_token, DataFolder::kAdminToken);
  provide(settings.buyer_secret, DataFolder::kBuyerSecret);
  return database;
}

void check_combination(const Settings& settings) {
  const auto require = [](bool holds, const char* complaint) {
    if (!holds) throw Failure(ExitCode::bad_usage, complaint);
  };
  require(!settings.inventory_hint || (settings.database && is_mysql(*settings.database)),
          "--inventory-hint needs --database mysql://...");
  if (!settings.database) return;
  const bool has_token = !settings.admin_token.current.empty();
  const bool has_secret = !settings.buyer_secret.current.empty();
  require(has_token || has_secret,
          "--database needs DOORBUSTER_ADMIN_TOKEN and DOORBUSTER_BUYER_SECRET, the same on every node");
  require(has_token, "--database needs DOORBUSTER_ADMIN_TOKEN, the same on every node");
  require(has_secret, "--database needs DOORBUSTER_BUYER_SECRET, the same on every node");
}

// The parts of a running node. They point at each other, so all threads stop before any part goes.
class RunningNode {
 public:
  RunningNode(const Settings& settings, Database& database, ConnectionShares shares)
      : engine_(database, settings.queue_limit, settings.redis ? make_redis_gate(*settings.redis) : nullptr),
        services_{.engine = engine_,
                  .admin_token = AdminToken(settings.admin_token),
                  .buyer_tokens = BuyerTokens(settings.buyer_secret),
                  .paths = PathSigner(settings.buyer_secret),
                  .buyer_rate = RateLimiter(settings.buyer_rate),
                  .address_rate = RateLimiter(settings.address_rate),
                  .trusted_proxies = settings.trusted_proxies},
        buyer_port_({.name = "buyer",
                     .address = settings.listen,
                     .threads = settings.threads,
                     .max_connections = shares.buyer,
                     .max_body_bytes = kBuyerBodyBytes,
                     .request_timeout = settings.request_timeout,
                     .idle_timeout = settings.idle_timeout,
                     .cors = http::Cors(settings.allowed_origins)}),
        admin_port_({.name = "admin",
                     .address = settings.admin_listen,
                     .max_connections = shares.admin,
                     .spare_descriptors = kAdminSpareDescriptors,
                     .max_body_bytes = kAdminBodyBytes,
                     .request_timeout = settings.request_timeout,
                     .idle_timeout = settings.idle_timeout}) {
    services_.servers = {&buyer_port_, &admin_port_};
    for (const auto& worker : buyer_port_.workers())
      dispatchers_.emplace_back(services_, buyer_routes(), *worker);
    for (const auto& worker : admin_port_.workers())
      dispatchers_.emplace_back(services_, admin_routes(), *worker);
  }

  // Whoever was accepted is answered, and then whatever was only queued is decided.
  ~RunningNode() {
    buyer_port_.drain();
    admin_port_.drain();
    buyer_port_.join();
    admin_port_.join();
    engine_.stop();
  }

  void start() {
    engine_.start();
    buyer_port_.start();
    admin_port_.start();
  }

  const HostAndPort& buyer_address() const { return buyer_port_.address(); }
  const HostAndPort& admin_address() const { return admin_port_.address(); }

 private:
  Engine engine_;
  Services services_;
  http::Server buyer_port_;
  http::Server admin_port_;
  std::deque<Dispatcher> dispatchers_;
};

}  // namespace

void serve(Settings settings) {
  const sigset_t stop_signals = block_stop_signals();
  check_combination(settings);
  log::set_level(settings.log_level);
  if (settings.threads == 0) settings.threads = usable_cores();
  const ConnectionShares shares = share_descriptors(settings);

  DataFolder folder(settings.data);
  const auto database = settings.database ? open_database(*settings.database, settings.inventory_hint)
                                          : open_embedded_store(settings, folder);
  {
    RunningNode node(settings, *database, shares);
    node.start();
    if (!settings.database || settings.given.contains("data"))
      folder.write_addresses(node.buyer_address(), node.admin_address());
    log::info("doorbuster {} serves buyers on http://{} and the admin API on http://{}, from {}", kVersion,
              node.buyer_address().text(), node.admin_address().text(),
              settings.database ? settings.database->description() : folder.database());
    int received = 0;
    ::sigwait(&stop_signals, &received);
    log::info("draining on {}", received == SIGINT ? "SIGINT" : "SIGTERM");
  }
  log::info("stopped");
}

}  // namespace doorbuster
