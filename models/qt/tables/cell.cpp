#include "models/qt/tables/cell.h"

#include "models/core/base/commits.h"
#include "models/core/state/repositories.h"
#include "models/support/zones.h"

#include <QTimeZone>

namespace headgate {
namespace {

QTimeZone& zoneInUse() {
    static QTimeZone zone = QTimeZone::utc();
    return zone;
}

} // namespace

Tone toneOf(BuildState state) {
    switch (state) {
    case BuildState::Pending:
        return Tone::Pending;
    case BuildState::Queued:
        return Tone::Queued;
    case BuildState::Tasked:
    case BuildState::Processing:
        return Tone::InProgress;
    case BuildState::Error:
        return Tone::Danger;
    case BuildState::Success:
        return Tone::Good;
    default:
        return Tone::Muted;
    }
}

Cell countCell(int count) {
    return {QString::number(count), count == 0 ? Tone::Muted : Tone::Normal};
}

Cell nameCell(std::string_view name, std::string_view rest, Tone tone) {
    return {.text = qt(name) + qt(rest), .tone = tone, .nameLength = qt(name).size()};
}

Cell resultsCell(const Environment* branch) {
    Cell cell;
    QStringList words;
    for (const char letter : branch ? branch->results : "") {
        cell.marks.push_back(toneOf(resultOf(letter)));
        words << qt(nameOf(resultOf(letter)));
    }
    cell.text = words.join(", ");
    return cell;
}

Cell dashCell() {
    return {QStringLiteral("–"), Tone::Muted};
}

Cell commitCell(const State& state, SiteId site, const std::string& commit, std::string_view ifEmpty) {
    const CommitFacts& facts = factsOf(state, site, commit);
    std::string tip = commit;
    tip += facts.subject.empty() ? "" : '\n' + facts.subject;
    tip += facts.author.empty() ? "" : "\nBy " + facts.author;
    return {qt(shortCommit(commit, ifEmpty) + (facts.subject.empty() ? "" : "  " + facts.subject)),
            commit.empty() ? Tone::Muted : Tone::Normal, qt(tip)};
}

Cell timeCell(std::optional<Time> time, Time now) {
    return time ? Cell{qt(describeRelative(*time, now)), Tone::Muted, exactTime(*time)} : dashCell();
}

void setDisplayZone(const QString& zone) {
    const QTimeZone chosen = zone.isEmpty() ? QTimeZone::systemTimeZone() : QTimeZone(zone.toUtf8());
    zoneInUse() = chosen.isValid() ? chosen : QTimeZone::utc();
}

QString displayZone() {
    return QString::fromUtf8(zoneInUse().id());
}

QString formatClock(Time time, const QString& format) {
    // Not by way of local time, for which Qt has the C library look at /etc/localtime at every call.
    return QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), zoneInUse()).toString(format);
}

QString exactTime(Time time) {
    return formatClock(time, "yyyy-MM-dd HH:mm:ss t");
}

std::optional<Time> parseClock(const QString& text) {
    const QDate day = QDate::fromString(text.simplified().section(' ', 0, 0), "yyyy-M-d");
    const QString clock = text.simplified().section(' ', 1);
    const QTime time =
        clock.isEmpty() ? QTime(0, 0) : QTime::fromString(clock, clock.count(':') > 1 ? "H:mm:ss" : "H:mm");
    return day.isValid() && time.isValid() ? std::optional(toTime(QDateTime(day, time, zoneInUse())))
                                           : std::nullopt;
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

} // namespace headgate
