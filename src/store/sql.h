#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <variant>

#include "store/store.h"

namespace doorbuster {

using Value = std::variant<int64_t, std::string_view>;

// Valid only while it is being visited.
class Row {
 public:
  virtual ~Row() = default;
  virtual int64_t integer(int column) const = 0;
  virtual std::string_view text(int column) const = 0;
};

using RowVisitor = std::function<void(const Row&)>;

// INSERT INTO table (columns) VALUES ... tail
struct BulkInsert {
  std::string_view table;
  std::string_view columns;
  size_t width = 0;
  std::string_view tail{};
};

// The SQL that differs between the databases.
struct Dialect {
  std::span<const std::string_view> migrations;  // the first makes version 1
  std::string_view count_meta_tables;            // 1 if doorbuster_meta exists
  std::string_view begin;
  std::string_view begin_snapshot;
  std::string_view for_update;
  std::string_view now_ms;
  std::string_view on_existing_order;  // makes an insert into the orders update the row's changing columns
};

// A database's client library, reduced to what the store needs. Everything throws StoreError.
class Sql {
 public:
  virtual ~Sql() = default;

  virtual const Dialect& dialect() const = 0;

  // Follows the word UPDATE in a transaction's last statement, which must match one row.
  virtual std::string_view last_update_hint() const { return {}; }

  // See Store::ensure_ready.
  virtual void ensure_ready() = 0;

  // Runs one statement with a value for each `?`. Returns how many rows it matched, if it writes.
  virtual int64_t run(std::string_view statement, std::span<const Value> values, const RowVisitor& visit) = 0;
  // `values` holds the rows one after the other.
  virtual void insert(const BulkInsert& into, std::span<const Value> values) = 0;

  // Returns only if the transaction was committed.
  virtual void commit() = 0;
  virtual void rollback() noexcept = 0;

  // Lets go of any copies of deleted rows, where we can reach them.
  virtual void scrub() {}

  int64_t execute(std::string_view statement, std::initializer_list<Value> values = {}) {
    return run(statement, values, nullptr);
  }
  void query(std::string_view statement, std::initializer_list<Value> values, const RowVisitor& visit) {
    run(statement, values, visit);
  }
  // The first column of the only row.
  std::optional<int64_t> integer(std::string_view statement, std::initializer_list<Value> values = {}) {
    std::optional<int64_t> result;
    query(statement, values, [&](const Row& row) { result = row.integer(0); });
    return result;
  }
};

// The store, written once for every dialect.
std::unique_ptr<Store> make_sql_store(std::unique_ptr<Sql> sql);

}  // namespace doorbuster
