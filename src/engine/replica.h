#pragma once

#include <functional>
#include <memory>

#include "engine/buyer_filter.h"
#include "sale/book.h"
#include "store/store.h"

namespace doorbuster {

// Calls `visit` for the entries of `row` that come after `after`, until it returns false.
void for_each_entry(const LedgerRow& row, SaleNumber sale, Seq after,
                    const std::function<bool(Entry&)>& visit);

// A book, and how far into the stored ledger it reaches.
class Replica {
 public:
  enum class Progress : uint8_t {
    there,
    partway,  // stopped early so that other work gets a turn; call again
    forked,   // the stored ledger does not continue this book, which must be discarded
  };

  explicit Replica(SaleNumber sale) : book_(sale) {}

  const Book& book() const { return book_; }
  Tip tip() const { return tip_; }
  std::shared_ptr<const BuyerFilter> buyers() const { return buyers_; }

  std::shared_ptr<const BuyerFilter> spent_buyers() const { return spent_buyers_; }

  // Folds stored entries up to `target`, calling `inspect` after each. Throws StoreError.
  Progress catch_up(Store& store, Tip target, const std::function<void(const Entry&)>& inspect = nullptr);

  // For entries decided here: apply each, commit them, then name their batch.
  void apply_own(const Entry& entry);
  void committed(BatchId batch) { tip_ = {.seq = book_.sale().seq, .batch = batch}; }
  bool has_uncommitted() const { return book_.sale().seq != tip_.seq; }

 private:
  std::expected<void, std::string> apply(const Entry& entry);

  Book book_;
  Tip tip_;
  std::shared_ptr<BuyerFilter> buyers_ = std::make_shared<BuyerFilter>();
  std::shared_ptr<BuyerFilter> spent_buyers_ = std::make_shared<BuyerFilter>();
};

}  // namespace doorbuster
