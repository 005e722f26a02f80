#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <stdexcept>
#include <string>

#include "feed/sink.h"

struct amqp_connection_state_t_;

namespace doorbuster {

// After one the channel is useless.
struct AmqpError : std::runtime_error {
  using runtime_error::runtime_error;
};

// A connection to RabbitMQ with one channel, in confirm mode. Calls throw AmqpError.
class AmqpChannel {
 public:
  // `on_socket` gets the descriptor as soon as there is one.
  AmqpChannel(const ServerUrl& url, const std::function<void(int)>& on_socket);

  void declare_topic_exchange(const std::string& name);
  // It drops its oldest messages past `max_length`.
  void declare_queue(const std::string& name, int32_t max_length);

  // Persistent and mandatory.
  void publish(std::string_view exchange, std::string_view routing_key, const Event& event);
  // Waits until the broker has all that were published. Returns the ids of those that it could not
  // route, which it confirms all the same.
  std::set<std::string> await_confirms(const Sink::Pulse& pulse);
  // Keeps the heartbeats going.
  void poll();

 private:
  bool read_frame(Millis patience);
  void expect_success(std::string_view doing);

  std::unique_ptr<amqp_connection_state_t_, int (*)(amqp_connection_state_t_*)> connection_;
  uint64_t published_ = 0;
  std::set<uint64_t> unconfirmed_;
  std::set<std::string> returned_;
};

}  // namespace doorbuster
