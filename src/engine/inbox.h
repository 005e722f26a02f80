#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/hash.h"
#include "engine/snapshot.h"

namespace doorbuster {

inline constexpr Seconds kLongestQueueing = 120s;

// Where a purchase stands in the gate's queue.
struct Passage {
  Bucket bucket = 0;
  QueuePosition position;
  Instant deadline;
  bool is_drained = false;  // taken from the queue, and not just asking how it ended
};

struct Letter {
  Command command;
  Done done;
  Deadline sent_at;
  std::optional<Passage> passage{};
};

// One batch's worth of an inbox, in the order in which it is decided.
struct Mail {
  std::vector<Letter> shop;    // payments and the operator
  std::vector<Letter> buyers;  // cancellations and questions, then purchases
  std::vector<Done> purges;
  bool has_slow = false;

  bool has_commands() const { return !shop.empty() || !buyers.empty(); }
  bool empty() const { return !has_commands() && purges.empty(); }
  // Whether any letter was sent longer ago than this.
  bool waited(Millis time) const;
};

// What waits for one sale's writer. Each kind of sender has a bounded lane of its own, so that no
// crowd can keep a payment out. Thread-safe. A call that returns an error has not taken `done`.
class Inbox {
 public:
  enum class Lane : uint8_t {
    from_gate,  // it was queued there, and has left
    slow,       // it has no permit: those who do go first, and SQL gets only a trickle
  };

  explicit Inbox(size_t queue_limit) : queue_limit_(queue_limit) {}

  // A purchase joins its buyer's undecided one if it is the same, and is otherwise `busy`.
  std::optional<Error> add(Command command, Done& done);
  std::optional<Error> add_purge(Done& done);

  // Counts a purchase as undecided, like add(), but gives its letter to the caller to take through the
  // gate. There is none if it joined another.
  Result<std::optional<Letter>> begin_purchase(Purchase purchase, Done& done);
  void add(Lane lane, Letter letter);
  // Decided in one batch. One lot at a time.
  void add_drained(std::vector<Letter> letters);

  // Whether the buyer has an undecided purchase: with this key, if one is given.
  bool has_attempt(std::string_view buyer, std::string_view key = {}) const;
  // Calls `done` once that purchase is decided, which may be at once.
  void follow(std::string_view buyer, std::string_view key, Done done);

  // Purchases that are queued or in a batch.
  size_t undecided() const { return undecided_.load(std::memory_order_acquire); }
  bool has_shop_mail() const;

  // How long until take() has something; absent if the inbox is empty.
  std::optional<Millis> ready_in() const;

  // With `hurry` the slow lane does not wait.
  Mail take(bool hurry = false);
  // After its letters have cost a commit.
  void rest_slow_lane();
  // Tops up mail that was taken a while ago.
  void add_shop_mail(Mail& mail);

  static bool is_from_shop(const Command& command);

 private:
  struct Undecided {
    std::string key;
    ItemIndex item = 0;
    Units quantity = 0;
    bool path_expired = false;
    uint64_t turn = 0;  // its place among all purchases ever queued here; 0 if it is at the gate
    Done sender;
    std::vector<Done> followers{};
    // The same purchase sent again once this one was being judged, or with a better path. They share
    // a win, but a refusal may be out of date for them.
    std::vector<std::pair<Purchase, Done>> latecomers{};
  };
  using Attempts = std::unordered_map<std::string, Undecided, KeyedHash, std::equal_to<>>;

  std::optional<Error> add_purchase(Purchase purchase, Done& done);
  Result<std::optional<Letter>> open_attempt(Purchase purchase, Done& done, uint64_t turn);
  void finish(const std::string& buyer, Answer answer);

  size_t queue_limit_;
  mutable std::mutex mutex_;
  std::deque<Letter> shop_;
  std::deque<Letter> errands_;    // buyers' cancellations and questions
  std::deque<Letter> prospects_;  // for the draw and the waiting list
  std::deque<Letter> purchases_;
  std::vector<Letter> drained_;
  std::deque<Letter> from_gate_;
  std::deque<Letter> slow_;
  Deadline slow_rests_until_;
  std::vector<Done> purges_;
  Attempts attempts_;  // by buyer
  std::atomic<size_t> undecided_{0};
  uint64_t purchases_queued_ = 0;
};

}  // namespace doorbuster
