#include "engine/inbox.h"

#include <fmt/core.h>

#include <algorithm>

namespace doorbuster {
namespace {

constexpr size_t kLaneLimit = 10'000;
constexpr size_t kMaxFollowers = 256;

// Per batch. They bound how long a payment can wait behind the batch before it.
constexpr size_t kMaxCommands = 500;
constexpr size_t kMaxPurchases = 1000;

bool carries_terms(const Command& command) {
  return std::holds_alternative<Create>(command) || std::holds_alternative<Change>(command);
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
  return !std::holds_alternative<Purchase>(command) && !std::holds_alternative<FindOrder>(command) &&
         !std::holds_alternative<ListOrders>(command);
}

std::optional<Error> Inbox::add(Command command, Done& done) {
  const std::lock_guard lock(mutex_);
  if (auto* purchase = std::get_if<Purchase>(&command)) return add_purchase(std::move(*purchase), done);
  std::deque<Letter>& lane = is_from_shop(command) ? shop_ : errands_;
  if (lane.size() >= kLaneLimit) return busy("too many requests are waiting for this sale");
  lane.push_back({.command = std::move(command), .done = std::move(done), .sent_at = Steady::now()});
  return std::nullopt;
}

std::optional<Error> Inbox::add_purchase(Purchase purchase, Done& done) {
  const auto [place, is_new] = attempts_.try_emplace(purchase.buyer);
  Attempt& attempt = place->second;
  if (!is_new) {
    if (attempt.key != purchase.key || attempt.item != purchase.item ||
        attempt.quantity != purchase.quantity ||
        attempt.followers.size() + attempt.latecomers.size() >= kMaxFollowers) {
      return busy("another purchase of yours is still undecided");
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
    return busy(fmt::format("the queue is full: {} purchases are undecided", queue_limit_));
  }
  attempt = {.key = purchase.key,
             .item = purchase.item,
             .quantity = purchase.quantity,
             .path_expired = purchase.path_expired,
             .turn = ++purchases_queued_,
             .sender = std::move(done)};
  undecided_.store(attempts_.size(), std::memory_order_release);
  purchases_.push_back(
      {.command = std::move(purchase),
       .done = [this, buyer = &place->first](Answer answer) { finish(*buyer, std::move(answer)); },
       .sent_at = Steady::now()});
  return std::nullopt;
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

bool Inbox::empty() const {
  const std::lock_guard lock(mutex_);
  return shop_.empty() && errands_.empty() && purchases_.empty() && purges_.empty();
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

Mail Inbox::take() {
  Mail mail;
  const std::lock_guard lock(mutex_);
  move_some(shop_, mail.shop, kMaxCommands);
  move_some(errands_, mail.buyers, kMaxCommands);
  move_some(purchases_, mail.buyers, kMaxPurchases);
  mail.purges.swap(purges_);
  return mail;
}

}  // namespace doorbuster
