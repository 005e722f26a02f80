#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/desk.h"
#include "engine/node.h"
#include "gate/gate.h"

namespace doorbuster {

class Follower;
class Porter;
class Reader;
class Writer;

// Runs every sale of one node. All calls are thread-safe once start() has returned.
class Engine {
 public:
  static constexpr size_t kMaxLiveSales = 10'000;

  // `gate` may be null.
  Engine(Database& database, size_t queue_limit, std::unique_ptr<Gate> gate = nullptr);
  ~Engine();

  // Before start(). `listener` is called, on any thread, when a snapshot or a poll has arrived.
  void subscribe(std::function<void()> listener) { node_.listeners.push_back(std::move(listener)); }

  // Sales load in the background; see trouble().
  void start();
  // Decides and answers all that was submitted. Nothing may be submitted afterwards.
  void stop();

  // Why the node is not ready for traffic, if so.
  std::optional<std::string> trouble();

  Instant now() const { return node_.clock.now(); }
  bool shares_database() const { return node_.shares_database; }
  const Catalogue& catalogue() const { return node_.catalogue; }
  // Null unless the sale exists and is loaded.
  std::shared_ptr<const Snapshot> snapshot_of(SaleNumber sale) const;
  // Changes whenever any sale's snapshot does.
  uint64_t publications() const { return node_.publications; }
  const EngineMetrics& metrics() const { return node_.metrics; }
  // Null without a gate.
  const GateMetrics* gate_metrics() const { return porter_ ? &node_.gate : nullptr; }
  bool has_gate() const { return porter_ != nullptr; }
  uint64_t sql_statements() const { return database_.statements().value(); }

  void create(std::shared_ptr<const Terms> terms, Done done);
  void submit(Desk& desk, Command command, Done done);
  void purge(Desk& desk, Done done);
  // By way of the gate, if there is one and `shown` says that the purchase can win.
  void purchase(Desk& desk, const Snapshot& shown, Purchase purchase, Done done);
  // Asks the gate, which there must be, about a purchase that any node may have sent.
  void look_up(Desk& desk, Purchase purchase, std::move_only_function<void(AttemptRecord)> done);

  // Why this queued purchase lost, if that is still remembered.
  std::optional<Code> recent_refusal(uint64_t attempt) { return node_.refusals.find(attempt); }
  // The buyer may now send the key again to another node, and this one would never know.
  void refusal_was_told(uint64_t attempt) {
    if (shares_database()) node_.refusals.forget(attempt);
  }

  // To see all that any node has acknowledged by now: demand a poll, wait until it has finished, and
  // then until the desk reflects it. With the embedded store both hold at once.
  PollNumber demand_poll();
  bool has_finished(PollNumber poll) const;

  Reader& queries() { return *queries_; }
  Reader& audits() { return *audits_; }  // and searches and exports: apart, because one can take seconds
  // Runs a short transaction beside the sales on a writer's thread, and then `done`.
  void write(std::function<void(Store&)> work, std::move_only_function<void(std::optional<Error>)> done);

 private:
  Writer& writer_of(std::string_view sale_id);
  Result<std::shared_ptr<Desk>> register_sale(Store& store, const Create& create);

  Database& database_;
  Node node_;
  // Before the readers: the embedded store's writing connection must close last, to empty the log.
  std::vector<std::unique_ptr<Writer>> writers_;
  std::unique_ptr<Porter> porter_;
  std::unique_ptr<Follower> follower_;
  std::unique_ptr<Reader> queries_;
  std::unique_ptr<Reader> audits_;
  std::atomic<bool> loaded_{false};
};

}  // namespace doorbuster
