#pragma once

#include "models/core/records/environment.h"
#include "models/core/state/state.h"

#include <QMetaType>
#include <QString>

namespace headgate {

/// What a colour means. The theme decides which colour it is.
enum class Tone { Normal, Muted, InProgress, Queued, Pending, Warning, Danger, Good };

Tone toneOf(BuildState state);

/// A site's slots, drawn as blocks.
struct Slots {
    int inProgress = 0;
    int queued = 0;
    int cap = 0;
};

/// All that a table shows of one value. Its text and tip are plain text.
struct Cell {
    QString text;
    Tone tone = Tone::Normal;
    QString tip; ///< The text itself if empty.
    std::optional<Tone> dot;
    std::optional<Slots> blocks;
    /// So many characters at its start are a site's name. Whatever is cut, they never read as another site's.
    qsizetype nameLength = 0;
    std::vector<Tone> marks;   ///< Drawn as a row of small bars in place of the text.
    std::optional<double> bar; ///< From 0 to 1; drawn before the text.
    bool heading = false;
    bool indented = false;             ///< It belongs to the heading above.
    std::optional<bool> folded;        ///< Of a heading whose rows can be hidden.
    QString remark;                    ///< A second, muted line, in a table whose rows have two.
    std::optional<std::size_t> series; ///< Its dot has the colour of this series of a chart.
};

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Zero is muted, so that what is not zero stands out.
Cell countCell(int count);
Cell dashCell();
/// A branch's latest results, oldest first.
Cell resultsCell(const Environment* branch);
/// A site's name, and then `rest`, which is the first to be cut.
Cell nameCell(std::string_view name, std::string_view rest = {}, Tone tone = Tone::Normal);

/// A commit's short hash and subject, with its whole hash and its author as its tip.
Cell commitCell(const State& state, SiteId site, const std::string& commit, std::string_view ifEmpty);
/// "5 min ago", with the exact time as its tip.
Cell timeCell(std::optional<Time> time, Time now);

/// The zone in which the console shows times. GUI thread only.
void setDisplayZone(const QString& zone);
QString displayZone();
QString formatClock(Time time, const QString& format);
QString exactTime(Time time);
/// "2026-12-30" or "2026-12-30 14:05", in that zone.
std::optional<Time> parseClock(const QString& text);

/// Makes text safe for a tooltip, which would otherwise guess that it is HTML.
QString plainTip(const QString& text);

} // namespace headgate

Q_DECLARE_METATYPE(headgate::Cell)
