// The simulator's stand-in for Redis.

#pragma once

#include <deque>
#include <map>
#include <memory>

#include "gate/gate.h"

namespace doorbuster::sim {

// What Redis holds for one sale. It can be copied, so a failover can bring back an older one.
struct GateMemory {
  struct Record {
    Attempt attempt;
    QueuePosition position;
    std::optional<Code> refusal{};  // none while it is queued
  };
  struct Share {
    Seq seq = 0;
    std::map<ItemIndex, Units> units;  // the permits are these less what is queued
    std::deque<AttemptGroup> queue;
    std::map<std::string, Record> records;  // by buyer
    QueuePosition last;
  };

  std::map<Bucket, Share> buckets;
  const void* lease_holder = nullptr;
  Deadline lease_ends;
};

struct GateServer {
  std::map<SaleNumber, GateMemory> memory;
  Deadline down_until;
  bool loses_next_reply = false;
};

// One node's connection. It does what the scripts of src/gate do, without their timers.
std::unique_ptr<Gate> make_fake_gate(GateServer& server);

}  // namespace doorbuster::sim
