#pragma once

#include <map>
#include <string>
#include <vector>

#include "fleet.h"

namespace doorbuster::sim {

// Holds what clients are told against the committed ledger, without the book's help. It fails the
// seed at the first broken promise.
class Witness {
 public:
  // One purchase, which may be sent many times.
  struct Try {
    std::string buyer;
    std::string key;
    ItemIndex item = 0;
    size_t ledger_length_at_first = 0;
    bool may_be_in_flight = false;  // a sending of it went unanswered
  };

  explicit Witness(const std::vector<Entry>& ledger) : ledger_(ledger) {}

  // Each at the moment when the reply arrives.
  void hear_win(const Try& purchase, const Json& order) const;
  void hear_refusal(const Try& purchase, std::string_view code);
  void hear_order(const Json& order) const;
  void hear_payment(const std::string& ref, const Json& reply) const;

  void check_whole_ledger() const;

 private:
  const std::vector<Entry>& ledger_;
  std::vector<Try> refused_;
};

}  // namespace doorbuster::sim
