#pragma once

#include "models/qt/tables/cell.h"
#include "ui/context/console_context.h"

#include <QFrame>

class QToolButton;

namespace headgate::ui {

class Label;

/// Says what came of an action, in a bar below the page that covers nothing and takes no focus, and offers to
/// undo it.
class Notices final : public QFrame {
    Q_OBJECT

public:
    explicit Notices(ConsoleContext& context);

    void report(const Result<Receipt>& result);
    void say(const QString& text, Tone tone = Tone::Normal, const QString& detail = {});

    /// Reverses the latest change made from this window, even once its notice has gone.
    void undo();

private:
    ConsoleContext& context_;
    Label* text_;
    Label* detail_;
    QToolButton* undo_;
    std::vector<AuditId> undoable_;
    QTimer timer_;
};

} // namespace headgate::ui
