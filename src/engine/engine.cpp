#include "engine/engine.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/crypto.h"
#include "base/text.h"
#include "engine/follower.h"
#include "engine/porter.h"
#include "engine/reader.h"
#include "engine/writer.h"

namespace doorbuster {
namespace {

constexpr size_t kSharedWriters = 4;

bool is_live(const std::shared_ptr<Desk>& desk) {
  const auto snapshot = desk->snapshot();
  return !snapshot || snapshot->stage == Stage::live;
}

}  // namespace

Engine::Engine(Database& database, size_t queue_limit, std::unique_ptr<Gate> gate)
    : database_(database), node_(database.shared(), queue_limit) {
  using enum Database::Access;
  while (writers_.size() < (database.shared() ? kSharedWriters : 1)) {
    writers_.push_back(std::make_unique<Writer>(node_, database.connect(write)));
  }
  const auto wake = [this](Desk& desk) { writer_of(desk.id()).wake(desk, false); };
  if (gate) porter_ = std::make_unique<Porter>(node_, std::move(gate), queue_limit, wake);
  follower_ = std::make_unique<Follower>(node_, database.connect(read), wake);
  queries_ = std::make_unique<Reader>(database.connect(read));
  audits_ = std::make_unique<Reader>(database.connect(read), Reader::Priority::low);
}

Engine::~Engine() {
  stop();
}

void Engine::start() {
  follower_->start();
  for (const auto& writer : writers_) writer->start();
  if (porter_) porter_->start();
}

void Engine::stop() {
  if (porter_) porter_->stop();
  follower_->stop();
  for (const auto& writer : writers_) writer->stop();
  queries_.reset();
  audits_.reset();
}

std::optional<std::string> Engine::trouble() {
  if (auto trouble = node_.health.trouble()) return trouble;
  const auto is_loaded = [](const auto& desk) { return desk->version() > 0 || desk->damaged(); };
  if (!loaded_ && !std::ranges::all_of(node_.catalogue.after(0), is_loaded))
    return "the sales are still loading";
  loaded_ = true;
  return std::nullopt;
}

void Engine::create(std::shared_ptr<const Terms> terms, Done done) {
  Create create{.terms = std::move(terms), .seed = hex(random_bytes(32))};
  if (const auto desk = node_.catalogue.find(create.terms->id))
    return submit(*desk, std::move(create), std::move(done));
  Writer& writer = writer_of(create.terms->id);
  writer.post([this, create = std::move(create), done = std::move(done)](Store* store) mutable {
    const auto desk =
        store == nullptr ? fail(Code::busy, "the store is failing") : register_sale(*store, create);
    if (!desk) return done(Answer::failure(desk.error()));
    submit(**desk, std::move(create), std::move(done));
  });
}

// An empty ledger is no sale yet, so creating one can then be a command like any other.
Result<std::shared_ptr<Desk>> Engine::register_sale(Store& store, const Create& create) try {
  const std::string& id = create.terms->id;
  if (const auto number = store.find_sale(id)) return node_.catalogue.adopt(*number, id);
  if (auto error = Book(0).decide(create, {.now = now()}).outcome.error)
    return std::unexpected(std::move(*error));
  const auto desks = node_.catalogue.after(0);
  if (desks.size() >= kMaxLiveSales && std::ranges::count_if(desks, is_live) >= ptrdiff_t{kMaxLiveSales}) {
    return fail(Code::wrong_state,
                fmt::format("{} sales are not yet settled, which is the limit", kMaxLiveSales));
  }
  return node_.catalogue.adopt(store.register_sale(id), id);
} catch (const StoreError& error) {
  store.release();
  log::error("cannot register sale {}: {}", create.terms->id, error.what());
  return fail(Code::busy, "the store is failing");
}

void Engine::submit(Desk& desk, Command command, Done done) {
  const bool urgent = Inbox::is_from_shop(command);
  if (auto error = desk.inbox().add(std::move(command), done))
    return done(Answer::failure(std::move(*error)));
  writer_of(desk.id()).wake(desk, urgent);
}

void Engine::purchase(Desk& desk, const Snapshot& shown, Purchase purchase, Done done) {
  // A new sending of a key makes its last refusal old news.
  node_.refusals.forget(RecentRefusals::attempt_id(desk.number(), purchase.buyer, purchase.key));
  // A likely refusal or replay is cheaper from the book, which needs no lock for it.
  if (!porter_ || shown.sale.refusal(purchase, {}) ||
      (shown.spent_buyers && shown.spent_buyers->may_have(purchase.buyer))) {
    if (porter_) porter_->forget_refusal(desk, purchase);
    return submit(desk, std::move(purchase), std::move(done));
  }
  auto letter = desk.inbox().begin_purchase(std::move(purchase), done);
  if (!letter) return done(Answer::failure(std::move(letter.error())));
  if (auto& opened = *letter) porter_->add(desk, std::move(*opened));
}

void Engine::look_up(Desk& desk, Purchase purchase, std::move_only_function<void(AttemptRecord)> done) {
  porter_->look_up(desk, std::move(purchase), std::move(done));
}

void Engine::purge(Desk& desk, Done done) {
  if (auto error = desk.inbox().add_purge(done)) return done(Answer::failure(std::move(*error)));
  writer_of(desk.id()).wake(desk, false);
}

void Engine::write(std::function<void(Store&)> work,
                   std::move_only_function<void(std::optional<Error>)> done) {
  writers_.back()->post([work = std::move(work), done = std::move(done)](Store* store) mutable {
    if (store == nullptr) return done(busy("the store is failing"));
    try {
      work(*store);
    } catch (const StoreError& error) {
      store->release();
      log::warn("a write failed: {}", error.what());
      return done(
          Error{.code = Code::outcome_unknown, .detail = "the store failed: send the same request again"});
    }
    done(std::nullopt);
  });
}

std::shared_ptr<const Snapshot> Engine::snapshot_of(SaleNumber sale) const {
  const auto desk = node_.catalogue.find(sale);
  auto snapshot = desk ? desk->snapshot() : nullptr;
  return snapshot && snapshot->sale.exists() ? snapshot : nullptr;
}

PollNumber Engine::demand_poll() {
  return follower_->demand();
}

bool Engine::has_finished(PollNumber poll) const {
  return follower_->finished() >= poll;
}

Writer& Engine::writer_of(std::string_view sale_id) {
  return *writers_[std::hash<std::string_view>{}(sale_id) % writers_.size()];
}

}  // namespace doorbuster
