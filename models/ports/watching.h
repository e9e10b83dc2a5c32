#pragma once

#include <string_view>

namespace headgate {

/// Why a back end that only watches takes no builds, while nothing else is wrong with it.
constexpr std::string_view onlyWatching = "it only watches. Take watch_only off to deploy";

} // namespace headgate
