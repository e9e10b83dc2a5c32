#pragma once

#include "models/ports/logs.h"
#include "ui/widgets/text_pane.h"

#include <QLineEdit>
#include <QTextCharFormat>

namespace headgate::ui {

/// A build's log as it grows, with its colours and a search. No other escape sequence has any effect.
class LogView final : public QWidget {
    Q_OBJECT

public:
    LogView();

    /// The search box and its buttons, for the owner to place.
    [[nodiscard]] QList<QWidget*> controls() const { return controls_; }

    void clear();
    void setPlaceholder(const QString& text);
    /// A piece may end anywhere, unless it is the `last`.
    void append(std::string_view piece, bool last);
    /// Goes to the first line that speaks of an error, unless the reader has gone somewhere.
    void showFirstError();

    /// Shows an excerpt in its place in the log, unless the reader has gone somewhere.
    void showExcerpt(const LogExcerpt& excerpt);

private:
    void write(std::string_view text);
    void setColours(const QString& codes);
    void search(QTextCursor from, QTextDocument::FindFlags flags);
    void mark(const QTextCursor& found, Tone tone);

    TextPane* pane_ = new TextPane("buildLog", tr("Log"));
    QLineEdit* search_ = new QLineEdit;
    QList<QWidget*> controls_;
    std::string unfinishedLine_;
    QTextCharFormat format_;
    QTextCursor firstError_;
    bool placed_ = false; ///< The reader has scrolled or searched.
};

} // namespace headgate::ui
