#include "fake_gate.h"

#include <algorithm>

#include "gate/buckets.h"
#include "scheduler.h"

namespace doorbuster::sim {
namespace {

using Share = GateMemory::Share;
using enum Admission::Verdict;

int64_t sum_queued(const Share& share, const std::function<int64_t(const Purchase&)>& count) {
  int64_t sum = 0;
  for (const AttemptGroup& group : share.queue) {
    for (const Attempt& attempt : group.attempts) sum += count(attempt.purchase);
  }
  return sum;
}

int64_t depth_of(const Share& share) {
  return sum_queued(share, [](const Purchase& /*purchase*/) { return 1; });
}

Admission admit_one(Share& share, const Attempt& attempt, Admission place, int64_t queue_limit, Instant now) {
  const Purchase& wanted = attempt.purchase;
  if (const auto old = share.records.find(wanted.buyer); old != share.records.end()) {
    const Purchase& queued = old->second.attempt.purchase;
    if (!old->second.refusal && old->second.attempt.deadline > now) {
      const bool is_same = queued.key == wanted.key && queued.lines == wanted.lines &&
                           queued.expected_amount == wanted.expected_amount;
      return {.verdict = is_same ? repeat : buyer_is_busy,
              .bucket = place.bucket,
              .position = old->second.position};
    }
    share.records.erase(old);
  }
  for (const Line& line : wanted.lines) {
    const Units taken = sum_queued(share, [&](const Purchase& other) {
      const auto same = std::ranges::find(other.lines, line.item, &Line::item);
      return same == other.lines.end() ? 0 : same->quantity;
    });
    if (share.units[line.item] - taken < line.quantity) return {.verdict = no_permit};
  }
  if (depth_of(share) >= queue_limit) return {.verdict = queue_is_full};
  if (share.last != place.position)
    share.queue.push_back({.bucket = place.bucket, .position = share.last = place.position});
  share.queue.back().attempts.push_back(attempt);
  share.records[wanted.buyer] = {.attempt = attempt, .position = place.position};
  return place;
}

class FakeGate final : public Gate {
 public:
  explicit FakeGate(GateServer& server) : server_(server) {}

  void connect() override { travel(false); }
  void probe() override { travel(false); }

  std::vector<Admission> admit(const Sale& sale, std::span<const Attempt> attempts, int64_t queue_limit,
                               Instant now, int64_t earliest_ms) override {
    travel(false);
    std::map<Bucket, QueuePosition> positions;
    for (const auto& [bucket, share] : buckets_of(sale))
      positions[bucket] =
          std::max(QueuePosition{.ms = earliest_ms}, {.ms = share.last.ms, .serial = share.last.serial + 1});
    std::vector<Admission> admissions;
    for (const Attempt& attempt : attempts) {
      const Bucket bucket = bucket_of(attempt.purchase.buyer, sale.terms->buckets);
      const bool is_cold =
          !buckets_of(sale).contains(bucket) || positions[bucket].ms > earliest_ms + kLatestAdmissionMs;
      admissions.push_back(
          is_cold ? Admission{.verdict = cold}
                  : admit_one(buckets_of(sale)[bucket], attempt,
                              {.verdict = admitted, .bucket = bucket, .position = positions[bucket]},
                              queue_limit, now));
    }
    travel(true);
    return admissions;
  }

  Queues take(const Sale& sale, size_t most) override {
    travel(false);
    Queues queues;
    queues.fronts.resize(static_cast<size_t>(sale.most_buckets()));
    for (const auto& [bucket, share] : buckets_of(sale)) {
      if (share.queue.empty()) continue;
      queues.fronts[static_cast<size_t>(bucket)] = share.queue.front().position;
      queues.depth += depth_of(share);
      if (most > 0) queues.groups.insert(queues.groups.end(), share.queue.begin(), share.queue.end());
    }
    std::ranges::sort(queues.groups, {},
                      [](const AttemptGroup& group) { return std::tie(group.position, group.bucket); });
    travel(true);
    return queues;
  }

  std::optional<QueuePosition> front(const Sale& sale, Bucket bucket) override {
    return take(sale, 0).fronts.at(static_cast<size_t>(bucket));
  }

  Units acknowledge(const Sale& sale, std::span<const AttemptGroup> decided, bool /*was_warm*/,
                    Instant /*now*/) override {
    travel(false);
    for (const AttemptGroup& group : decided) remove(buckets_of(sale)[group.bucket], group);
    for (Bucket bucket = 0; bucket < sale.most_buckets(); ++bucket) {
      Share& share = buckets_of(sale)[bucket];
      if (sale.seq < share.seq) continue;
      share.seq = sale.seq;
      for (ItemIndex item = 0; item < sale.stock.size(); ++item)
        share.units[item] = share_of(sale.free_units(item), bucket, sale.terms->buckets);
    }
    travel(true);
    return 0;
  }

  std::vector<AttemptRecord> look_up(const Sale& sale, std::span<const Purchase> purchases,
                                     Instant now) override {
    travel(false);
    std::vector<AttemptRecord> found;
    for (const Purchase& purchase : purchases) {
      AttemptRecord& answer = found.emplace_back();
      for (const auto& [bucket, share] : buckets_of(sale)) {
        const auto record = share.records.find(purchase.buyer);
        if (record == share.records.end() || record->second.attempt.purchase.key != purchase.key) continue;
        answer = {.is_queued = !record->second.refusal && record->second.attempt.deadline > now,
                  .refusal = record->second.refusal};
      }
    }
    travel(true);
    return found;
  }

  void forget_refusals(const Sale& sale, std::span<const Purchase> purchases) override {
    travel(false);
    for (const Purchase& purchase : purchases) {
      for (auto& [bucket, share] : buckets_of(sale))
        std::erase_if(share.records, [&](const auto& record) {
          return record.first == purchase.buyer && record.second.refusal;
        });
    }
  }

  bool claim(const Sale& sale, Millis time) override {
    travel(false);
    GateMemory& memory = server_.memory[sale.number];
    if (memory.lease_holder != this && Steady::now() < memory.lease_ends) return false;
    memory.lease_holder = this;
    memory.lease_ends = Steady::now() + time;
    return true;
  }

  void erase(const Sale& sale) override {
    travel(false);
    buckets_of(sale).clear();
  }

 private:
  std::map<Bucket, Share>& buckets_of(const Sale& sale) { return server_.memory[sale.number].buckets; }

  static void remove(Share& share, const AttemptGroup& group) {
    if (std::erase_if(share.queue,
                      [&](const AttemptGroup& queued) { return queued.position == group.position; }) == 0)
      return;
    for (size_t i = 0; i < group.attempts.size(); ++i) {
      const Attempt& attempt = group.attempts[i];
      share.records.erase(attempt.purchase.buyer);
      if (group.refusals[i])
        share.records[attempt.purchase.buyer] = {.attempt = attempt, .refusal = group.refusals[i]};
    }
  }

  void travel(bool has_run) {
    sleep(std::chrono::microseconds(20 + roll(500)));
    if (Steady::now() < server_.down_until || (has_run && std::exchange(server_.loses_next_reply, false)))
      throw GateError(GateError::Kind::unreachable, "the gate does not answer", has_run);
  }

  GateServer& server_;
};

}  // namespace

std::unique_ptr<Gate> make_fake_gate(GateServer& server) {
  return std::make_unique<FakeGate>(server);
}

}  // namespace doorbuster::sim
