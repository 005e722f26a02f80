// The one file that includes hiredis.

#include "gate/redis_connection.h"

#include <fmt/core.h>
#include <hiredis/hiredis.h>
#include <poll.h>

#include <cerrno>

#include "gate/gate.h"

namespace doorbuster {
namespace {

using enum GateError::Kind;

// Longer than this, SQL alone is the faster way.
constexpr timeval kTimeout{.tv_sec = 0, .tv_usec = 500'000};

RedisValue convert(const redisReply& reply) {
  RedisValue value{.is_error = reply.type == REDIS_REPLY_ERROR, .number = reply.integer};
  if (reply.str != nullptr) value.text.assign(reply.str, reply.len);
  for (const redisReply* item : std::span(reply.element, reply.elements))
    value.items.push_back(convert(*item));
  return value;
}

}  // namespace

const RedisValue& RedisValue::operator[](size_t index) const {
  if (index >= items.size()) throw GateError(unreachable, "Redis sent a reply that is too short", true);
  return items[index];
}

RedisConnection::RedisConnection(const RedisAddress& address, const HostAndPort& server)
    : name_("Redis at " + (server.port == 0 ? server.host : server.text())),
      context_(server.port == 0 ? redisConnectUnixWithTimeout(server.host.c_str(), kTimeout)
                                : redisConnectWithTimeout(server.host.c_str(), server.port, kTimeout),
               redisFree) {
  if (!context_) throw std::bad_alloc();
  if (context_->err != 0 || redisSetTimeout(context_.get(), kTimeout) != REDIS_OK) fail(false);
  const ServerUrl& login = address.login;
  try {
    if (login.password)
      login.user.empty() ? require({"AUTH", *login.password})
                         : require({"AUTH", login.user, *login.password});
    if (!address.database.empty() && address.database != "0") require({"SELECT", address.database});
  } catch (const GateError& error) {
    throw GateError(error.kind(), login.without_password(error.what()));
  }
}

bool RedisConnection::is_closed() const {
  pollfd news{.fd = context_->fd, .events = POLLIN};
  return ::poll(&news, 1, 0) > 0;
}

void RedisConnection::append(std::span<const std::string_view> words) {
  // hiredis 0.14 would format each length with printf.
  std::string wire = "*" + std::to_string(words.size()) + "\r\n";
  for (const std::string_view word : words) {
    (wire += '$').append(std::to_string(word.size())).append("\r\n").append(word).append("\r\n");
  }
  if (redisAppendFormattedCommand(context_.get(), wire.data(), wire.size()) != REDIS_OK) fail(false);
}

void RedisConnection::send() {
  for (int done = 0; done == 0;) {
    if (redisBufferWrite(context_.get(), &done) != REDIS_OK) fail(true);
  }
}

RedisValue RedisConnection::receive() {
  void* reply = nullptr;
  if (redisGetReply(context_.get(), &reply) != REDIS_OK) fail(true);
  const std::unique_ptr<void, void (*)(void*)> owner(reply, freeReplyObject);
  return convert(*static_cast<const redisReply*>(reply));
}

RedisValue RedisConnection::require(std::initializer_list<std::string_view> words) {
  append(words);
  RedisValue reply = receive();
  if (!reply.is_error) return reply;
  const bool lasts = reply.is_error_of("WRONGPASS") || reply.is_error_of("NOAUTH") ||
                     reply.is_error_of("NOPERM") ||
                     (reply.is_error_of("ERR") && !reply.text.contains("max number of clients"));
  const std::string_view hint =
      reply.text.contains("compiling script") ? " (Redis 7.0 or later is needed)" : "";
  const GateError::Kind kind = reply.is_error_of("OOM") ? full : unreachable;
  throw GateError(lasts ? misconfigured : kind,
                  fmt::format("{} refuses {}: {}{}", name_, *words.begin(), reply.text, hint));
}

void RedisConnection::fail(bool may_have_run) const {
  const bool timed_out = context_->err == REDIS_ERR_IO && errno == EAGAIN;
  throw GateError(unreachable,
                  fmt::format("{}: {}", name_, timed_out ? "it does not answer" : context_->errstr),
                  may_have_run);
}

}  // namespace doorbuster
