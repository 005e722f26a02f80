// The simulator's stand-in for a database server.

#pragma once

#include <map>
#include <optional>
#include <vector>

#include "scheduler.h"
#include "store/store.h"

namespace doorbuster::sim {

// The rows of one sale, and of those that were discarded before it, behind connections that take time, lock
// as a server does, and fail. A synchronous standby has a copy of them.
class FakeDatabase final : public Database {
 public:
  enum class CommitFault : uint8_t {
    none,
    lost,        // before it arrives
    reply_lost,  // after it is applied
    late,        // the node gives up, and then it arrives
  };

  explicit FakeDatabase(bool is_shared) : is_shared_(is_shared) {}

  bool shared() const override { return is_shared_; }
  std::unique_ptr<Store> connect(Access access) override;

  // Everything of the latest sale that is committed and would outlive a failover.
  const std::vector<Entry>& ledger() const { return standby_.ledger; }
  // The entry that no node may be behind when it answers a request sent now. A lone node asks the store
  // nothing, so it may not yet have seen its own last commit return.
  Seq surely_known() const {
    return is_shared_ || ledger().empty() ? std::ssize(ledger())
                                          : standby_.sales.at(latest_sale()).rows.back().first_seq - 1;
  }
  SaleNumber latest_sale() const { return std::ssize(standby_.sales); }

  // Meanwhile a commit is never confirmed, and yet becomes visible, as after a restart of the primary. In the
  // end the standby catches up or, with `fails_over`, takes the primary's place without those commits.
  void cut_off_standby(Millis time, bool fails_over);

  Deadline down_until;
  Millis clock_error{};
  CommitFault next_commit = CommitFault::none;

 private:
  class Connection;
  struct StoredSale {
    Head head;
    std::vector<LedgerRow> rows{};
    std::string summary{};
  };
  struct Data {
    int64_t revision = 0;
    std::map<SaleNumber, StoredSale> sales;
    std::vector<Entry> ledger;

    std::optional<SaleNumber> find(std::string_view id) const;
    std::optional<Head> head(SaleNumber sale) const;
  };
  struct Holder {
    const void* connection;
    const Machine* machine;
    Deadline until;  // the server's limit on an idle transaction
  };

  bool is_locked() const;
  void apply(const Tip& parent, BatchId id, const std::vector<Entry>& entries, const Sale& after,
             const std::string& cursors);

  void append(const Tip& parent, const std::vector<Entry>& entries, const Sale& after);

  bool is_shared_;
  Data primary_;
  Data standby_;
  bool is_cut_off_ = false;
  int failovers_ = 0;
  std::optional<Holder> holder_;  // one lock is enough, since one sale is live at a time
};

}  // namespace doorbuster::sim
