#pragma once

#include <cstdint>

#include "store/sql.h"

namespace doorbuster {

// Throws if `version` is newer than this build knows.
void refuse_newer_schema(const Dialect& dialect, int64_t version);

// 0 for an empty database. Only reads; throws as above.
int64_t schema_version(Sql& sql);

// Brings the schema up to date. The caller keeps other nodes from doing so at the same time.
void migrate(Sql& sql);

}  // namespace doorbuster
