#pragma once

#include <string>

namespace headgate {

/// The statement that follows `-- name: NAME` in app/store/sql, with each `{table}` replaced by that table's
/// columns.
const std::string& query(const std::string& name);

} // namespace headgate
