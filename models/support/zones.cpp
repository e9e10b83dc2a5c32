#include "models/support/zones.h"

#include <QTimeZone>

namespace headgate {

std::optional<Duration> systemZoneOffset(const std::string& zone, Time at) {
    if (zone == "UTC") {
        return 0ms;
    }
    // The constructor alone would also take any POSIX rule, and so a typo such as "Europe5".
    const QByteArray id = QByteArray::fromStdString(zone);
    if (!QTimeZone::availableTimeZoneIds().contains(id)) {
        return std::nullopt;
    }
    return std::chrono::seconds(QTimeZone(id).offsetFromUtc(toDateTime(at)));
}

} // namespace headgate
