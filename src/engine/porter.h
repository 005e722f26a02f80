#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "engine/line.h"

namespace doorbuster {

// The thread that talks to the gate, for every sale, so that no writer or HTTP thread ever waits for
// Redis. It has the circuit breaker: while that is open, purchases go to the writers' slow lanes.
class Porter {
 public:
  // Throws GateError if the gate is misconfigured; one that is only down is tried again.
  Porter(Node& node, std::unique_ptr<Gate> gate, size_t queue_limit, std::function<void(Desk&)> wake_writer);

  void start();
  // Hands what it has to the writers, which must still be running, and joins the thread.
  void stop();

  void add(Desk& desk, Letter purchase);
  // For a purchase that goes around the gate.
  void forget_refusal(Desk& desk, const Purchase& purchase);
  // With the gate away, nothing is found.
  void look_up(Desk& desk, Purchase purchase, Line::LookedUp done);

 private:
  struct Errand {
    std::shared_ptr<Desk> desk;
    std::optional<Letter> purchase{};
    std::move_only_function<void(Line&)> other{};
  };
  struct Kept {
    Line line;
    Deadline alarm = Deadline::max();
  };

  void post(Errand errand);
  void run();
  std::vector<Errand> await_errands();
  Kept& kept_for(const std::shared_ptr<Desk>& desk);
  void find_new_sales();
  void serve(const Desk* desk);
  void set_alarm(const Desk* desk, Kept& kept, Deadline at);
  void try_closing_breaker();
  void open_breaker(const GateError& error);

  Node& node_;
  std::unique_ptr<Gate> gate_;
  Line::Wiring wiring_;

  std::mutex mutex_;
  std::condition_variable wakeup_;
  std::vector<Errand> errands_;
  bool wakes_soon_ = false;  // so a purchase need not wake it
  std::atomic<bool> stopping_{false};

  // The thread's own.
  std::map<const Desk*, Kept> kept_;
  std::set<std::pair<Deadline, const Desk*>> alarms_;
  Deadline scan_at_;
  std::atomic<bool> is_connected_{false};  // it may be connected and still too full to admit
  Deadline retry_at_;

  std::thread thread_;
};

}  // namespace doorbuster
