#include "models/support/zones.h"

#include <QTimeZone>

#include <map>

namespace headgate {

std::optional<Duration> systemZoneOffset(const std::string& zone, Time at) {
    if (zone == "UTC") {
        return 0ms;
    }
    // The constructor alone would also take any POSIX rule, and so a typo such as "Europe5".
    thread_local std::map<std::string, QTimeZone> known; // Finding one reads files.
    if (const QByteArray id = QByteArray::fromStdString(zone); !known.contains(zone)) {
        // That list lacks other names of a zone, such as Etc/UTC and US/Eastern.
        const bool otherName = id.contains('/') && !id.contains(',') && QTimeZone(id).isValid();
        if (!otherName && !QTimeZone::availableTimeZoneIds().contains(id)) {
            return std::nullopt;
        }
        known.emplace(zone, QTimeZone(id));
    }
    return std::chrono::seconds(known.at(zone).offsetFromUtc(toDateTime(at)));
}

} // namespace headgate
