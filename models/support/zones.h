#pragma once

#include "models/core/base/time.h"

#include <QDateTime>

#include <optional>

namespace headgate {

/// The core's ZoneOffset, from the system's time zone database.
std::optional<Duration> systemZoneOffset(const std::string& zone, Time at);

inline QDateTime toDateTime(Time time) {
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()).toUTC();
}

inline Time toTime(const QDateTime& time) {
    return Time(Duration(time.toMSecsSinceEpoch()));
}

} // namespace headgate
