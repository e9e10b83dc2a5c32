#pragma once

#include "models/core/base/result.h"
#include "models/simulation/trace.h"

#include <filesystem>

namespace headgate {

/// Reads our CSV, `gh run list --json`, or a list of runs or pipelines from GitHub's or GitLab's API, of at
/// most 128 MiB. `duration` is for the builds that have none of their own.
Result<Trace> readTrace(const std::filesystem::path& file, std::optional<Duration> duration);
Result<Trace> parseTrace(std::string_view text, std::optional<Duration> duration);

} // namespace headgate
