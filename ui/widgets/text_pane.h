#pragma once

#include "ui/widgets/labels.h"

#include <QPlainTextEdit>
#include <QScrollBar>

namespace headgate::ui {

/// Plain text to read, scroll and copy.
class TextPane final : public QPlainTextEdit {
public:
    TextPane(const QString& name, const QString& accessibleName, const QString& placeholder = {}) {
        named(this, name, accessibleName);
        setPlaceholderText(placeholder);
        setReadOnly(true);
        setTabChangesFocus(true);
        setUndoRedoEnabled(false);
        setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    }

    /// Keeps the reader's place, and holds still while they have something selected.
    void setLines(const QStringList& lines) {
        if (const QString text = lines.join('\n');
            text != toPlainText() && !(hasFocus() && textCursor().hasSelection())) {
            const int place = verticalScrollBar()->value();
            setPlainText(text);
            verticalScrollBar()->setValue(place);
        }
    }
};

} // namespace headgate::ui
