#pragma once

#include "models/core/base/result.h"
#include "models/ports/config.h"

#include <algorithm>
#include <filesystem>
#include <functional>

namespace headgate {

/// Rewrites only the lines of the keys that `change` alters, so the user's comments and layout survive.
/// The file is replaced only if the new text reads back as exactly what was wanted.
Result<> editConfig(const std::filesystem::path& file, const std::function<void(Config&)>& change);

/// Adds a back end or a database profile, or replaces the one of its name.
template <class Named>
void putByName(std::vector<Named>& list, const Named& item) {
    std::erase_if(list, [&](const Named& other) { return other.name == item.name; });
    list.insert(std::ranges::upper_bound(list, item.name, {}, &Named::name), item);
}

} // namespace headgate
