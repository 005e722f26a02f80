#pragma once

#include <string>
#include <string_view>

#include "base/url.h"
#include "store/sql.h"

namespace doorbuster {

// What connections to PostgreSQL and MySQL have in common.
//
// Each statement travels as one message of plain text. A client that froze between the messages of a
// pipeline or a COPY would keep its locks past every timeout of the server.
//
// A connection that fails is closed, and only ensure_ready() opens another: reconnecting in
// mid-transaction would run the rest of a batch without its lock.
class ServerConnection : public Sql {
 public:
  // The server ends a transaction that is silent this long, which frees a frozen node's lock.
  static constexpr Seconds kIdleLimit = 3s;
  // Short, so that a writer's other sales go on while one is stuck.
  static constexpr Seconds kLockWait = 1s;
  static constexpr Seconds kReplyLimit = 5s;

  ServerConnection(ServerUrl url, Database::Access access, Counter& statements)
      : url_(std::move(url)), access_(access), statements_(statements) {}

  // Connects, warns of settings that weaken durability, and migrates the schema.
  void take_charge();

  void ensure_ready() final;
  int64_t run(std::string_view statement, std::span<const Value> values, const RowVisitor& visit) final;
  void insert(const BulkInsert& into, std::span<const Value> values) final;
  void rollback() noexcept final;

 protected:
  const ServerUrl& url() const { return url_; }
  bool writes() const { return access_ == Database::Access::write; }

  // Closes the connection too if `kind` is unavailable.
  [[noreturn]] void fail(StoreError::Kind kind, std::string_view message);
  // `escape(char*)` is the client library's; it writes at most twice the text and a NUL.
  template <class Escape>
  static void append_quoted(std::string& out, std::string_view text, const Escape& escape) {
    const size_t start = out.size() + 1;
    out.resize_and_overwrite(start + (2 * text.size()) + 1, [&](char* buffer, size_t /*capacity*/) {
      const size_t end = start + escape(buffer + start);
      buffer[start - 1] = buffer[end] = '\'';
      return end + 1;
    });
  }

  // Appends the rows of an INSERT, as VALUES unless the dialect knows better.
  virtual void append_rows(std::string& out, std::span<const Value> values, size_t width);

 private:
  virtual void connect() = 0;
  virtual void disconnect() noexcept = 0;
  // -1 when closed.
  virtual int socket() const = 0;
  virtual void ping() = 0;
  virtual int64_t send(const std::string& text, const RowVisitor& visit) = 0;
  virtual void append_text(std::string& out, std::string_view text) = 0;
  virtual bool try_migration_lock() = 0;
  virtual void check_settings() = 0;

  bool is_alive();
  int64_t send_counted(const std::string& text, const RowVisitor& visit = nullptr);
  void append_value(std::string& out, const Value& value);

  ServerUrl url_;
  Database::Access access_;
  Counter& statements_;
  Deadline last_used_;
};

void check_postgres_url(const ServerUrl& url);
std::unique_ptr<ServerConnection> make_postgres_connection(const ServerUrl& url, Database::Access access,
                                                           Counter& statements);
std::unique_ptr<ServerConnection> make_mysql_connection(const ServerUrl& url, Database::Access access,
                                                        Counter& statements, bool inventory_hint);

}  // namespace doorbuster
