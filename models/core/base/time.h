#pragma once

#include "models/core/base/result.h"

#include <chrono>
#include <string>
#include <string_view>

namespace headgate {

using Duration = std::chrono::milliseconds;
using Time = std::chrono::sys_time<Duration>;
using namespace std::chrono_literals;

/// The longest span that a control may be given.
constexpr Duration longestDuration = std::chrono::days(365);

/// RFC 3339 in UTC, with milliseconds.
std::string formatTime(Time time);

/// A span rounded for reading: "40 s", "12 min", "3 h 5 min", "9 days".
std::string describe(Duration span);

/// Describes a time relative to now, as in "5 min ago" or "in 2 h".
std::string describeRelative(Time time, Time now);

/// Reads "30m", "1h30m", "90 seconds" or "1.5 h". A number without a unit is refused.
Result<Duration> parseDuration(std::string_view text, Duration least = 1s);

/// Reads "05:00" or "5:00" as minutes since midnight.
Result<int> parseTimeOfDay(std::string_view text);

/// Returns a delay that starts at `first` and doubles with each failure, up to `most`.
Duration backOff(int failures, Duration first, Duration most);

} // namespace headgate
