#include "engine/inbox.h"

#include <algorithm>

namespace doorbuster {
namespace {

constexpr size_t kLaneLimit = 10'000;
constexpr size_t kMaxPurges = 256;

// These limits on a batch bound how long a payment can wait behind the batch before it.
constexpr size_t kMaxCommands = 500;
constexpr size_t kMaxPurchases = 1000;

constexpr auto kSlowLaneDelay = 50ms;
constexpr auto kSlowLaneRest = 100ms;

template <class... Kinds>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

// Terms can be megabytes, so a batch takes only one such command.
bool carries_terms(const Command& command) {
  return is_one_of<Create, Change>(command);
}

bool is_about_sign_ups(const Command& command) {
  return is_one_of<Enter, Withdraw, FindEntrant, Join, Leave, FindWaiter>(command);
}

void move_some(std::deque<PendingCommand>& lane, std::vector<PendingCommand>& into, size_t most) {
  into.reserve(into.size() + std::min(lane.size(), most));
  for (; most > 0 && !lane.empty(); --most) {
    into.push_back(std::move(lane.front()));
    lane.pop_front();
    if (carries_terms(into.back().command)) return;
  }
}

}  // namespace

bool is_from_shop(const Command& command) {
  if (const auto* cancel = std::get_if<Cancel>(&command)) return !cancel->buyer;
  return !is_one_of<Purchase, FindOrder, ListOrders>(command) && !is_about_sign_ups(command);
}

std::optional<Error> Inbox::add(Command command, Done& done, std::string_view actor) {
  const std::lock_guard lock(mutex_);
  if (auto* purchase = std::get_if<Purchase>(&command)) return queue_purchase(std::move(*purchase), done);
  std::deque<PendingCommand>& buyers_lane = is_about_sign_ups(command) ? sign_ups_ : own_orders_;
  std::deque<PendingCommand>& lane = is_from_shop(command) ? shop_ : buyers_lane;
  // Polls get half of their lane, which leaves room for entering and joining.
  const bool is_poll = is_one_of<FindEntrant, FindWaiter>(command);
  if (lane.size() >= kLaneLimit / (is_poll ? 2 : 1))
    return busy("too many requests are waiting for this sale");
  lane.push_back(
      {.command = std::move(command), .done = std::move(done), .sent_at = Steady::now(), .actor = actor});
  return std::nullopt;
}

void Inbox::add_woken(Command question, Done done) {
  const std::lock_guard lock(mutex_);
  woken_.push_back({.command = std::move(question), .done = std::move(done), .sent_at = Steady::now()});
}

std::optional<Error> Inbox::add_purge(Done& done) {
  const std::lock_guard lock(mutex_);
  if (purges_.size() >= kMaxPurges) return busy("too many requests are waiting for this purge");
  purges_.push_back(std::move(done));
  return std::nullopt;
}

Result<std::optional<PendingCommand>> Inbox::begin_purchase(Purchase purchase, Done& done) {
  const std::lock_guard lock(mutex_);
  return open_purchase(std::move(purchase), done, 0);
}

std::optional<Error> Inbox::queue_purchase(Purchase purchase, Done& done) {
  auto opened = open_purchase(std::move(purchase), done, purchases_queued_ + 1);
  if (!opened) return std::move(opened.error());
  if (auto& pending = *opened) {
    purchases_.push_back(std::move(*pending));
    ++purchases_queued_;
  }
  return std::nullopt;
}

Result<std::optional<PendingCommand>> Inbox::open_purchase(Purchase purchase, Done& done, uint64_t serial) {
  auto buyer = undecided_.open(purchase, done, serial, purchases_queued_ - purchases_.size());
  if (!buyer) return std::unexpected(std::move(buyer.error()));
  if (*buyer == nullptr) return std::nullopt;
  undecided_count_.store(undecided_.size(), std::memory_order_release);
  return PendingCommand{
      .command = std::move(purchase),
      .done = [this, buyer = *buyer](Answer answer) { close_purchase(*buyer, std::move(answer)); },
      .sent_at = Steady::now()};
}

void Inbox::close_purchase(const std::string& buyer, Answer answer) {
  std::unique_lock lock(mutex_);
  UndecidedPurchases::Record record = undecided_.close(buyer);
  const bool is_refusal = answer.outcome.refusal().has_value();
  for (auto& [purchase, done] : record.late_repeats) {
    const bool is_queued_anew = is_refusal && !queue_purchase(std::move(purchase), done);
    if (!is_queued_anew) record.repeats.push_back(std::move(done));
  }
  undecided_count_.store(undecided_.size(), std::memory_order_release);
  lock.unlock();
  record.answer(std::move(answer));
}

bool Inbox::has_undecided(std::string_view buyer, std::string_view key) const {
  if (undecided() == 0) return false;  // so the losing crowd takes no lock
  const std::lock_guard lock(mutex_);
  return undecided_.contains(buyer, key);
}

void Inbox::follow(std::string_view buyer, std::string_view key, Done done) {
  std::unique_lock lock(mutex_);
  if (undecided_.follow(buyer, key, done)) return;
  lock.unlock();
  done({});
}

void Inbox::add(Lane lane, PendingCommand purchase) {
  const std::lock_guard lock(mutex_);
  (lane == Lane::slow ? slow_ : from_gate_).push_back(std::move(purchase));
}

void Inbox::add_drained(std::vector<PendingCommand> purchases) {
  const std::lock_guard lock(mutex_);
  check(drained_.empty(), "one lot is drained at a time");
  drained_ = std::move(purchases);
}

bool Inbox::has_shop_commands() const {
  const std::lock_guard lock(mutex_);
  return !shop_.empty() || !purges_.empty();
}

std::optional<Millis> Inbox::ready_in() const {
  const std::lock_guard lock(mutex_);
  const size_t ready = shop_.size() + own_orders_.size() + sign_ups_.size() + woken_.size() +
                       purchases_.size() + drained_.size() + from_gate_.size() + purges_.size();
  if (ready > 0) return 0ms;
  if (slow_.empty()) return std::nullopt;
  const Deadline ready_at = std::max(slow_rests_until_, slow_.front().sent_at + kSlowLaneDelay);
  return std::max(0ms, std::chrono::ceil<Millis>(ready_at - Steady::now()));
}

CommandBatch Inbox::take(bool hurry) {
  CommandBatch batch;
  const std::lock_guard lock(mutex_);
  move_some(shop_, batch.shop, kMaxCommands);
  move_some(own_orders_, batch.buyers, kMaxCommands);
  move_some(sign_ups_, batch.buyers, kMaxPurchases);
  move_some(woken_, batch.buyers, kMaxPurchases);
  for (PendingCommand& purchase : std::exchange(drained_, {})) batch.buyers.push_back(std::move(purchase));
  move_some(from_gate_, batch.buyers, kMaxPurchases);
  move_some(purchases_, batch.buyers, kMaxPurchases);
  if (const Deadline now = Steady::now(); hurry || now >= slow_rests_until_) {
    const auto is_early = [&](const PendingCommand& purchase) {
      return !hurry && now < purchase.sent_at + kSlowLaneDelay;
    };
    const auto ready = static_cast<size_t>(std::ranges::find_if(slow_, is_early) - slow_.begin());
    batch.has_slow_lane = ready > 0;
    move_some(slow_, batch.buyers, std::min(ready, kMaxPurchases));
  }
  batch.purges.swap(purges_);
  return batch;
}

void Inbox::top_up(CommandBatch& batch) {
  if (!batch.shop.empty() && carries_terms(batch.shop.back().command)) return;
  const std::lock_guard lock(mutex_);
  move_some(shop_, batch.shop, kMaxCommands - batch.shop.size());
  // A buyer who has cancelled and buys again must be decided in that order.
  const auto cancels = [](const PendingCommand& pending) { return is_one_of<Cancel>(pending.command); };
  if (std::ranges::none_of(own_orders_, cancels))
    move_some(purchases_, batch.buyers, kMaxPurchases - std::min(kMaxPurchases, batch.buyers.size()));
}

void Inbox::rest_slow_lane() {
  const std::lock_guard lock(mutex_);
  slow_rests_until_ = Steady::now() + kSlowLaneRest;
}

}  // namespace doorbuster
