#pragma once

#include "models/core/base/time.h"

/// How long things are kept. The audit log is kept for good, and so are builds unless a limit says otherwise.
namespace headgate::retention {

constexpr Duration journal = 1h;
constexpr Duration samples = std::chrono::days(8);
constexpr Duration passRuns = std::chrono::days(30);
constexpr Duration deliveries = std::chrono::days(30);
constexpr Duration endedControls = std::chrono::days(90);
constexpr Duration logs = std::chrono::days(30);

} // namespace headgate::retention
