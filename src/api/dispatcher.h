#pragma once

#include <span>

#include "api/routes.h"
#include "api/services.h"
#include "edge/edge.h"
#include "guard/deny_list.h"
#include "http/reply.h"

namespace doorbuster {

// A request that has to wait for news is simply dispatched again when the news is in, so handlers
// are straight-line code. This is all that it remembers in between.
struct Visit {
  Deadline arrived_at;
  bool is_first = false;
  bool is_fresh = false;    // the view has all that any node acknowledged before the request came
  bool has_waited = false;  // its long poll is over
  std::optional<AttemptRecord> at_gate{};  // once the gate has been asked
  std::optional<CaptchaResult> captcha{};  // once the provider has
  std::optional<int64_t> waits_ended{};    // once the book has said that the buyer still waits
};

// Takes one thread's requests to their handlers: route, rate limits, token, then the sale's view.
class Dispatcher {
 public:
  Dispatcher(Services& services, std::span<const Route> routes, http::Worker& worker);

  void dispatch(http::Reply& reply, Visit visit);

  Services& services() const { return services_; }
  Edge& edge() { return edge_; }
  bool is_draining() const;
  const DenyList& deny_list();

 private:
  Refusal admit(Call& call);
  Refusal admit_shop(Call& call) const;
  Refusal identify_buyer(Call& call) const;
  void count_limited(const Call& call);
  Refusal handle(Call& call);

  Services& services_;
  std::span<const Route> routes_;
  http::Worker& worker_;
  Edge edge_;
  std::shared_ptr<const DenyList> deny_list_;
  uint64_t deny_list_version_ = 0;
  // A crowd hears the same refusal over and over, so it is rendered once.
  std::optional<std::pair<Error, http::Problem>> last_refusal_;
};

// A parked request's next visit.
struct Revisit {
  Dispatcher* dispatcher;
  Visit visit;

  void operator()(http::Reply& reply) const { dispatcher->dispatch(reply, visit); }
};

}  // namespace doorbuster
