#include "store/server_connection.h"

#include <fmt/core.h>
#include <poll.h>

#include <thread>

#include "base/text.h"
#include "store/schema.h"

namespace doorbuster {
namespace {

constexpr auto kPingAfter = 900ms;  // well within kIdleLimit, which MySQL applies to all silence
constexpr size_t kInsertBytes = size_t{1} << 20;  // far below max_allowed_packet
constexpr auto kPatienceForMigration = 2min;

size_t bytes_of(std::span<const Value> row) {
  size_t bytes = 0;
  for (const Value& value : row) {
    const auto* text = std::get_if<std::string_view>(&value);
    bytes += text == nullptr ? 20 : text->size();
  }
  return bytes;
}

}  // namespace

void ServerConnection::take_charge() {
  connect();
  check_settings();
  if (schema_version(*this) == std::ssize(dialect().migrations)) return;
  // The lock goes with this connection.
  for (const Deadline give_up_at = Steady::now() + kPatienceForMigration; !try_migration_lock();) {
    if (Steady::now() > give_up_at)
      fail(StoreError::Kind::unavailable, "another node has been migrating for minutes");
    std::this_thread::sleep_for(50ms);
  }
  migrate(*this);
}

bool ServerConnection::is_alive() {
  if (socket() < 0) return false;
  // An idle connection has nothing to read, unless the server has said goodbye.
  pollfd news{.fd = socket(), .events = POLLIN};
  if (Steady::now() < last_used_ + kPingAfter && ::poll(&news, 1, 0) == 0) return true;
  try {
    ping();
  } catch (const StoreError&) {
    return false;
  }
  last_used_ = Steady::now();
  return true;
}

void ServerConnection::ensure_ready() {
  if (is_alive()) return;
  try {
    disconnect();
    connect();
    // What answers now may be a read-only standby, or a database that a newer node has migrated.
    if (schema_version(*this) == 0) fail(StoreError::Kind::unavailable, "Doorbuster's tables are gone");
    if (writes()) execute("UPDATE doorbuster_meta SET revision = 0 WHERE 1 = 0");
  } catch (const StoreError& error) {
    disconnect();
    throw StoreError(StoreError::Kind::unavailable, error.what());
  }
}

int64_t ServerConnection::run(std::string_view statement, std::span<const Value> values,
                              const RowVisitor& visit) {
  if (socket() < 0) fail(StoreError::Kind::unavailable, "the connection is closed");
  std::string text;
  for (const Value& value : values) append_value(text += take_until(statement, '?'), value);
  return send_counted(text += statement, visit);
}

void ServerConnection::insert(const BulkInsert& into, std::span<const Value> values) {
  if (socket() < 0) fail(StoreError::Kind::unavailable, "the connection is closed");
  while (!values.empty()) {
    size_t count = 0;
    size_t bytes = 0;
    for (; count < values.size() && bytes < kInsertBytes; count += into.width)
      bytes += bytes_of(values.subspan(count, into.width));
    std::string text = fmt::format("INSERT INTO {} ({}) ", into.table, into.columns);
    text.reserve(2 * bytes);
    append_rows(text, values.first(count), into.width);
    send_counted((text += ' ') += into.tail);
    values = values.subspan(count);
  }
}

void ServerConnection::append_rows(std::string& out, std::span<const Value> values, size_t width) {
  out += "VALUES (";
  for (size_t i = 0; i < values.size(); ++i) {
    if (i > 0) out += i % width == 0 ? "),(" : ",";
    append_value(out, values[i]);
  }
  out += ')';
}

void ServerConnection::append_value(std::string& out, const Value& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) return append_number(out, *number);
  append_text(out, std::get<std::string_view>(value));
}

int64_t ServerConnection::send_counted(const std::string& text, const RowVisitor& visit) {
  statements_.add();
  const int64_t rows = send(text, visit);
  last_used_ = Steady::now();
  return rows;
}

// Always sent: MySQL undoes only the failed statement, and its next BEGIN would commit the rest.
void ServerConnection::rollback() noexcept {
  try {
    if (socket() >= 0) execute("ROLLBACK");
  } catch (const std::exception&) {
    disconnect();
  }
}

void ServerConnection::fail(StoreError::Kind kind, std::string_view message) {
  const std::string what = fmt::format("{}: {}", url_.description(), url_.without_password(message));
  if (kind == StoreError::Kind::unavailable) disconnect();
  throw StoreError(kind, what);
}

}  // namespace doorbuster
