#pragma once

#include "models/qt/tables/cell.h"

#include <QColor>
#include <QFont>

namespace headgate::ui {

struct Theme {
    QColor window, panel, field, raised, line, outline, selection, accent;
    QColor text, muted, faint;
    QColor inProgress, queued, pending, warning, danger, good, warningWash, dangerWash;

    [[nodiscard]] QColor of(Tone tone) const;
};

const Theme& theme();

/// A chart tells this many series apart. None is red or amber, which mean trouble. Any further one is grey.
constexpr std::size_t seriesColours = 4;
QColor colourOfSeries(std::size_t series);

/// Returns a colour, under white text, that none of the other installations has. Production is always purple.
QColor colourOfInstallation(const QString& name, const QStringList& all);

/// "light", "dark", or anything else to follow the desktop.
void applyTheme(const QString& choice);

/// The application's font, scaled and weighted.
QFont fontOf(double scale, QFont::Weight weight = QFont::Normal);

} // namespace headgate::ui
