#include "models/core/records/rows.h"

namespace headgate {

Changes::Changes() = default;
Changes::Changes(const Changes&) = default;
Changes::Changes(Changes&&) noexcept = default;
Changes& Changes::operator=(const Changes&) = default;
Changes& Changes::operator=(Changes&&) noexcept = default;
Changes::~Changes() = default;

} // namespace headgate
