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

/// "light", "dark", or anything else to follow the desktop.
void applyTheme(const QString& choice);

/// The application's font, scaled and weighted.
QFont fontOf(double scale, QFont::Weight weight = QFont::Normal);

} // namespace headgate::ui
