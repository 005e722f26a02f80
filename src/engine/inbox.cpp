#include "engine/inbox.h"

#include <algorithm>

namespace doorbuster {
namespace {

constexpr size_t kLaneLimit = 10'000;
constexpr size_t kMaxFollowers = 256;

// Per batch. They bound how long a payment can wait behind the batch before it.
constexpr size_t kMaxCommands = 500;
constexpr size_t kMaxPurchases = 1000;

constexpr auto kSlowLaneDelay = 50ms;
constexpr auto kSlowLaneRest = 100ms;

bool carries_terms(const Command& command) {
  return std::holds_alternative<Create>(command) || std::holds_alternative<Change>(command);
}

template <class... Kinds>
bool is_one_of(const Command& command) {
  return (std::holds_alternative<Kinds>(command) || ...);
}

bool is_about_prospects(const Command& command) {
  return is_one_of<Enter, Withdraw, FindEntry, Join, Leave, FindWaiter>(command);
}

void move_some(std::deque<Letter>& lane, std::vector<Letter>& into, size_t most) {
  into.reserve(into.size() + std::min(lane.size(), most));
  for (; most > 0 && !lane.empty(); --most) {
    into.push_back(std::move(lane.front()));
    lane.pop_front();
    if (carries_terms(into.back().command)) return;  // which can be megabytes
  }
}

}  // namespace

bool Mail::waited(Millis time) const {
  const auto is_old = [since = Steady::now() - time](const Letter& letter) { return letter.sent_at < since; };
  return std::ranges::any_of(shop, is_old) || std::ranges::any_of(buyers, is_old);
}

bool Inbox::is_from_shop(const Command& command) {
  if (const auto* cancel = std::get_if<Cancel>(&command)) return !cancel->buyer;
  return !is_one_of<Purchase, FindOrder, ListOrders>(command) && !is_about_prospects(command);
}

std::optional<Error> Inbox::add(Command command, Done& done) {
  const std::lock_guard lock(mutex_);
  if (auto* purchase = std::get_if<Purchase>(&command)) return add_purchase(std::move(*purchase), done);
  std::deque<Letter>& buyers_lane = is_about_prospects(command) ? prospects_ : errands_;
  std::deque<Letter>& lane = is_from_shop(command) ? shop_ : buyers_lane;
  const bool is_poll = is_one_of<FindEntry, FindWaiter>(command);  // these leave room for entries and joins
  if (lane.size() >= kLaneLimit / (is_poll ? 2 : 1))
    return busy("too many requests are waiting for this sale");
  lane.push_back({.command = std::move(command), .done = std::move(done), .sent_at = Steady::now()});
  return std::nullopt;
}

std::optional<Error> Inbox::add_purchase(Purchase purchase, Done& done) {
  auto letter = open_attempt(std::move(purchase), done, purchases_queued_ + 1);
  if (!letter) return std::move(letter.error());
  if (auto& opened = *letter) {
    purchases_.push_back(std::move(*opened));
    ++purchases_queued_;
  }
  return std::nullopt;
}

Result<std::optional<Letter>> Inbox::begin_purchase(Purchase purchase, Done& done) {
  const std::lock_guard lock(mutex_);
  return open_attempt(std::move(purchase), done, 0);
}

Result<std::optional<Letter>> Inbox::open_attempt(Purchase purchase, Done& done, uint64_t turn) {
  const auto [place, is_new] = attempts_.try_emplace(purchase.buyer);
  Undecided& attempt = place->second;
  if (!is_new) {
    if (attempt.key != purchase.key || attempt.item != purchase.item ||
        attempt.quantity != purchase.quantity ||
        attempt.followers.size() + attempt.latecomers.size() >= kMaxFollowers) {
      return std::unexpected(buyer_has_another_purchase());
    }
    const bool is_waiting = attempt.turn + purchases_.size() > purchases_queued_;
    if (is_waiting && attempt.path_expired == purchase.path_expired) {
      attempt.followers.push_back(std::move(done));
    } else {
      attempt.latecomers.emplace_back(std::move(purchase), std::move(done));
    }
    return std::nullopt;
  }
  if (attempts_.size() > queue_limit_) {
    attempts_.erase(place);
    return std::unexpected(queue_full());
  }
  attempt = {.key = purchase.key,
             .item = purchase.item,
             .quantity = purchase.quantity,
             .path_expired = purchase.path_expired,
             .turn = turn,
             .sender = std::move(done)};
  undecided_.store(attempts_.size(), std::memory_order_release);
  return Letter{.command = std::move(purchase),
                .done = [this, buyer = &place->first](Answer answer) { finish(*buyer, std::move(answer)); },
                .sent_at = Steady::now()};
}

void Inbox::add(Lane lane, Letter letter) {
  const std::lock_guard lock(mutex_);
  (lane == Lane::slow ? slow_ : from_gate_).push_back(std::move(letter));
}

void Inbox::add_drained(std::vector<Letter> letters) {
  const std::lock_guard lock(mutex_);
  check(drained_.empty(), "one lot is drained at a time");
  drained_ = std::move(letters);
}

void Inbox::finish(const std::string& buyer, Answer answer) {
  std::unique_lock lock(mutex_);
  const auto node = attempts_.extract(buyer);
  const bool is_refusal = answer.outcome.error && is_decided(answer.outcome.error->code);
  for (auto& [purchase, done] : node.mapped().latecomers) {
    if (!is_refusal || add_purchase(std::move(purchase), done))
      node.mapped().followers.push_back(std::move(done));
  }
  undecided_.store(attempts_.size(), std::memory_order_release);
  lock.unlock();
  for (Done& follower : node.mapped().followers) {
    Answer copy = answer;
    copy.outcome.replayed = true;
    follower(std::move(copy));
  }
  node.mapped().sender(std::move(answer));
}

std::optional<Error> Inbox::add_purge(Done& done) {
  const std::lock_guard lock(mutex_);
  if (purges_.size() >= kMaxFollowers) return busy("too many requests are waiting for this purge");
  purges_.push_back(std::move(done));
  return std::nullopt;
}

bool Inbox::has_attempt(std::string_view buyer, std::string_view key) const {
  if (undecided() == 0) return false;  // the losing crowd takes no lock
  const std::lock_guard lock(mutex_);
  const auto found = attempts_.find(buyer);
  return found != attempts_.end() && (key.empty() || found->second.key == key);
}

void Inbox::follow(std::string_view buyer, std::string_view key, Done done) {
  std::unique_lock lock(mutex_);
  const auto found = attempts_.find(buyer);
  if (found != attempts_.end() && found->second.key == key &&
      found->second.followers.size() < kMaxFollowers) {
    return found->second.followers.push_back(std::move(done));
  }
  lock.unlock();
  done({});
}

std::optional<Millis> Inbox::ready_in() const {
  const std::lock_guard lock(mutex_);
  if (shop_.size() + errands_.size() + prospects_.size() + purchases_.size() + drained_.size() +
          from_gate_.size() + purges_.size() >
      0)
    return 0ms;
  if (slow_.empty()) return std::nullopt;
  const Deadline ready_at = std::max(slow_rests_until_, slow_.front().sent_at + kSlowLaneDelay);
  return std::max(0ms, std::chrono::ceil<Millis>(ready_at - Steady::now()));
}

bool Inbox::has_shop_mail() const {
  const std::lock_guard lock(mutex_);
  return !shop_.empty() || !purges_.empty();
}

void Inbox::add_shop_mail(Mail& mail) {
  if (!mail.shop.empty() && carries_terms(mail.shop.back().command)) return;
  const std::lock_guard lock(mutex_);
  move_some(shop_, mail.shop, kMaxCommands - mail.shop.size());
}

Mail Inbox::take(bool hurry) {
  Mail mail;
  const std::lock_guard lock(mutex_);
  move_some(shop_, mail.shop, kMaxCommands);
  move_some(errands_, mail.buyers, kMaxCommands);
  move_some(prospects_, mail.buyers, kMaxPurchases);
  for (Letter& letter : std::exchange(drained_, {})) mail.buyers.push_back(std::move(letter));
  move_some(from_gate_, mail.buyers, kMaxPurchases);
  move_some(purchases_, mail.buyers, kMaxPurchases);
  if (const Deadline now = Steady::now(); hurry || now >= slow_rests_until_) {
    const auto is_early = [&](const Letter& letter) {
      return !hurry && now < letter.sent_at + kSlowLaneDelay;
    };
    const auto ready = static_cast<size_t>(std::ranges::find_if(slow_, is_early) - slow_.begin());
    mail.has_slow = ready > 0;
    move_some(slow_, mail.buyers, std::min(ready, kMaxPurchases));
  }
  mail.purges.swap(purges_);
  return mail;
}

void Inbox::rest_slow_lane() {
  const std::lock_guard lock(mutex_);
  slow_rests_until_ = Steady::now() + kSlowLaneRest;
}

}  // namespace doorbuster
