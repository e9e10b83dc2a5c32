#pragma once

#include "models/ports/logs.h"
#include "ui/widgets/text_pane.h"
#include "ui/widgets/theme.h"

#include <QFontDatabase>
#include <QTextBlock>

namespace headgate::ui {

/// Fills a pane with numbered lines of a log. The one that tells why is marked, and the usual ones are
/// dimmed.
inline void showExcerpt(TextPane& pane, const LogExcerpt& excerpt) {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(fontOf(0.92).pointSizeF());
    pane.setFont(fixed);
    pane.clear();
    QTextCursor end(pane.document());
    QTextCursor telling = end;
    for (const LogExcerpt::Line& line : excerpt.lines) {
        QTextCharFormat format;
        format.setForeground(line.telling ? theme().danger : line.usual ? theme().faint : theme().text);
        format.setBackground(line.telling ? QBrush(theme().dangerWash) : QBrush());
        end.insertText(end.atStart() ? "" : "\n", {});
        end.insertText(QStringLiteral("%1  ").arg(line.number, 4) + qt(line.text), format);
        telling = line.telling ? QTextCursor(end.block()) : telling;
    }
    pane.setTextCursor(telling);
    pane.centerCursor();
}

} // namespace headgate::ui
