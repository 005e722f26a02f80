#include "store/schema.h"

#include <fmt/core.h>

#include <iterator>

#include "base/log.h"
#include "base/text.h"

namespace doorbuster {

void refuse_newer_schema(const Dialect& dialect, int64_t version) {
  if (version <= std::ssize(dialect.migrations)) return;
  throw StoreError(
      StoreError::Kind::damaged,
      fmt::format("the database has schema version {}, which is newer than this doorbuster's {}; "
                  "run a newer doorbuster. Nothing was changed",
                  version, dialect.migrations.size()));
}

int64_t schema_version(Sql& sql) {
  if (sql.integer(sql.dialect().count_meta_tables) == 0) return 0;
  const int64_t version = sql.integer("SELECT schema_version FROM doorbuster_meta").value_or(0);
  refuse_newer_schema(sql.dialect(), version);
  return version;
}

void migrate(Sql& sql) {
  const Dialect& dialect = sql.dialect();
  for (int64_t version = schema_version(sql); version < std::ssize(dialect.migrations); ++version) {
    sql.execute(dialect.begin);
    // Every semicolon ends a statement, so the scripts have none in comments or strings.
    for (std::string_view script = trim(dialect.migrations[static_cast<size_t>(version)]); !script.empty();) {
      sql.execute(take_until(script, ';'));
    }
    sql.execute("UPDATE doorbuster_meta SET schema_version = ?", {version + 1});
    sql.commit();
    log::info("migrated the schema to version {}", version + 1);
  }
}

}  // namespace doorbuster
