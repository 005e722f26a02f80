#include "fake_database.h"

#include <algorithm>

#include "base/check.h"
#include "base/log.h"
#include "format/codec.h"

namespace doorbuster::sim {

class FakeDatabase::Connection final : public Store {
 public:
  explicit Connection(FakeDatabase& database) : database_(database) {}

  void ensure_ready() override {
    failovers_ = database_.failovers_;
    if (Steady::now() < database_.down_until) travel();
  }

  void await_standby() override {
    if (!database_.is_shared_) return;
    for (const Deadline give_up_at = Steady::now() + 2s; database_.is_cut_off_; sleep(20ms)) {
      if (Steady::now() >= give_up_at) break_off();
    }
    if (failovers_ != database_.failovers_) break_off();
    travel();
  }

  void try_commit() override { await_standby(); }

  Heads heads(const HeadQuery& query) override {
    return ask([&] {
      Heads found{.now = now(), .revision = database_.primary_.revision};
      for (const auto& [number, sale] : database_.primary_.sales) {
        const bool is_listed = std::ranges::count(query.listed, number) > 0;
        const bool is_new = query.above ? number > *query.above : sale.head.revision == 0;
        if (sale.head.revision > query.revision || is_new || is_listed) found.heads.push_back(sale.head);
      }
      return found;
    });
  }

  std::optional<Head> head(SaleNumber sale) override {
    return ask([&] { return database_.primary_.head(sale); });
  }

  std::optional<SaleNumber> find_sale(std::string_view id) override {
    return ask([&] { return database_.primary_.find(id); });
  }

  Sale summary(SaleNumber sale) override {
    return ask([&] { return decode_summary(database_.primary_.sales.at(sale).summary, sale).value(); });
  }

  std::vector<LedgerRow> ledger(SaleNumber sale, Seq after, Seq until) override {
    return ask([&] {
      std::vector<LedgerRow> rows;
      if (!database_.primary_.sales.contains(sale)) return rows;
      for (const LedgerRow& row : database_.primary_.sales.at(sale).rows) {
        if (row.tip.seq > after && row.first_seq <= until) rows.push_back(row);
      }
      return rows;
    });
  }

  SaleNumber register_sale(std::string_view id) override {
    return ask([&] {
      Data& data = database_.primary_;
      if (const auto known = data.find(id)) return *known;
      const SaleNumber number = std::ssize(data.sales) + 1;
      data.sales[number] = {.head = {.number = number, .id = std::string(id)}};
      ++data.revision;
      if (database_.is_cut_off_) break_off();
      database_.standby_ = data;
      return number;
    });
  }

  std::optional<Lock> lock(SaleNumber sale, LockWait wait) override {
    travel();
    for (const Deadline give_up_at = Steady::now() + (wait == LockWait::brief ? 250ms : 0ms);
         database_.is_locked(); sleep(2ms)) {
      if (Steady::now() >= give_up_at) throw StoreError(StoreError::Kind::conflict, "the lock is taken");
    }
    if (failovers_ != database_.failovers_) break_off();
    database_.holder_ = {.connection = this,
                         .machine = &this_machine(),
                         .until = database_.is_shared_ ? Steady::now() + 3s : Deadline::max()};
    const auto head = database_.primary_.head(sale);
    auto lock = head ? std::optional(Lock{.head = *head, .now = now()}) : std::nullopt;
    travel();
    return lock;
  }

  void commit(const BatchWrite& batch) override {
    travel();
    const CommitFault fault = std::exchange(database_.next_commit, CommitFault::none);
    if (!has_lock() || fault == CommitFault::lost) break_off();
    auto apply = [&database = database_, parent = batch.parent, id = batch.id, after = *batch.after,
                  cursors = batch.cursors,
                  entries = std::vector(batch.entries.begin(), batch.entries.end())] {
      database.apply(parent, id, entries, after, cursors);
    };
    if (fault == CommitFault::late && database_.is_shared_) {
      static Machine network;
      database_.holder_ = {.connection = nullptr, .machine = &network, .until = Deadline::max()};
      spawn(network, [apply, &database = database_, failovers = failovers_] {
        sleep(Millis(roll(1500)));
        if (database.failovers_ == failovers) apply();
      });
      break_off();
    }
    apply();
    if (fault != CommitFault::none || database_.is_cut_off_) break_off();
    travel();
  }

  std::vector<std::pair<SaleNumber, std::string>> past_campaigns() override { return {}; }

  void release() noexcept override {
    if (has_lock()) database_.holder_.reset();
  }

  std::vector<LedgerRow> ledger_with(SaleNumber /*sale*/, std::string_view /*text*/, Seq /*after*/,
                                     Seq /*until*/) override {
    unused();
  }
  std::vector<Order> orders(const Sale& /*sale*/, const OrderQuery& /*query*/) override { unused(); }
  std::vector<Stock> stock(SaleNumber /*sale*/) override { unused(); }
  void commit_purge_start(const Sale& /*summary*/) override { unused(); }
  bool commit_purge_step(SaleNumber /*sale*/) override { unused(); }
  void begin_snapshot() override { unused(); }
  Sql& sql() override { unused(); }

 private:
  [[noreturn]] static void unused() { fail("the story makes no audits, listings or purges"); }

  [[noreturn]] void break_off() {
    release();
    throw StoreError(StoreError::Kind::unavailable, "the connection broke");
  }

  void travel() {
    sleep(std::chrono::microseconds(50 + roll(roll(50) == 0 ? 40'000 : 1500)));
    if (Steady::now() < database_.down_until || failovers_ != database_.failovers_) break_off();
  }

  // The answer is already old when it arrives.
  template <class Read>
  auto ask(const Read& read) -> decltype(read()) {
    travel();
    auto answer = read();
    travel();
    return answer;
  }

  bool has_lock() const { return database_.is_locked() && present(database_.holder_).connection == this; }
  Instant now() const { return database_.is_shared_ ? true_time() + database_.clock_error : system_now(); }

  FakeDatabase& database_;
  int failovers_ = 0;  // when it connected
};

std::optional<SaleNumber> FakeDatabase::Data::find(std::string_view id) const {
  const auto found = std::ranges::find(sales, id, [](const auto& sale) { return sale.second.head.id; });
  return found == sales.end() ? std::nullopt : std::optional(found->first);
}

std::optional<Head> FakeDatabase::Data::head(SaleNumber sale) const {
  return sales.contains(sale) ? std::optional(sales.at(sale).head) : std::nullopt;
}

std::unique_ptr<Store> FakeDatabase::connect(Access /*access*/) {
  return std::make_unique<Connection>(*this);
}

void FakeDatabase::cut_off_standby(Millis time, bool fails_over) {
  if (!is_shared_ || std::exchange(is_cut_off_, true)) return;
  spawn(this_machine(), [=, this] {
    sleep(time);
    is_cut_off_ = false;
    if (!fails_over) {
      standby_ = primary_;
      return;
    }
    log::debug("failing over, from {} entries to {}", primary_.ledger.size(), standby_.ledger.size());
    primary_ = standby_;
    holder_.reset();
    ++failovers_;
  });
}

bool FakeDatabase::is_locked() const {
  return holder_ && !holder_->machine->is_dead && Steady::now() < holder_->until;
}

void FakeDatabase::apply(const Tip& parent, BatchId id, const std::vector<Entry>& entries, const Sale& after,
                         const std::string& cursors) {
  Head& head = primary_.sales.at(after.number).head;
  if (head.tip != parent) fail("a batch does not follow the ledger's last");
  head.tip = {.seq = after.seq, .batch = id};
  head.cursors = cursors;
  holder_.reset();
  if (!entries.empty()) append(parent, entries, after);
  if (!is_cut_off_) standby_ = primary_;
}

void FakeDatabase::append(const Tip& parent, const std::vector<Entry>& entries, const Sale& after) {
  auto& [head, rows, summary] = primary_.sales.at(after.number);
  LedgerRow& row = rows.emplace_back(LedgerRow{
      .first_seq = parent.seq + 1, .tip = head.tip, .parent = parent.batch, .format = kLedgerFormat});
  for (const Entry& entry : entries) {
    encode_entry(row.entries, entry);
    row.entries += '\n';
    primary_.ledger.push_back(entry);
  }
  log::debug("committed {}", row.entries);
  if (!after.settled_at) return;
  head.stage = after.is_discarded ? Stage::discarded : Stage::settled;
  head.revision = ++primary_.revision;
  summary = encode_summary(after);
  if (!after.is_discarded) return;
  head.id = discarded_id(after);
  if (std::ranges::any_of(primary_.ledger, [](const Entry& entry) { return entry.order || entry.note; }))
    fail("DISCARDED a sale that somebody took part in");
  primary_.ledger.clear();
}

}  // namespace doorbuster::sim
