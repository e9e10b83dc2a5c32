#include "ui/widgets/log_view.h"

#include "models/core/base/text.h"
#include "models/support/log_lines.h"
#include "ui/widgets/card.h"
#include "ui/widgets/theme.h"

#include <QFontDatabase>
#include <QGuiApplication>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolButton>

namespace headgate::ui {

namespace {

constexpr std::size_t longestLine = 8000;

/// A terminal's eight colours, as those of the theme, which can be read on it.
constexpr std::array terminalTones{Tone::Muted,      Tone::Danger,  Tone::Good,   Tone::Warning,
                                   Tone::InProgress, Tone::Pending, Tone::Queued, Tone::Normal};

} // namespace

LogView::LogView() {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(fontOf(0.92).pointSizeF());
    pane_->setFont(fixed);
    pane_->setMaximumBlockCount(200'000);
    setLayout(column({pane_}));

    named(search_, "logSearch", tr("Search the log"));
    search_->setPlaceholderText(tr("Search the log"));
    search_->setToolTip(tr("Enter finds the next, and Shift+Enter the one before"));
    search_->setMaximumWidth(200);
    connect(search_, &QLineEdit::textEdited, this, [this] { search(QTextCursor(pane_->document()), {}); });
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        search(pane_->textCursor(), QGuiApplication::keyboardModifiers() & Qt::ShiftModifier
                                        ? QTextDocument::FindBackward
                                        : QTextDocument::FindFlags());
    });
    connect(pane_->verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { placed_ = true; });
    controls_ = {search_, plainButton("nextError", tr("Next error"), [this] {
                     const QTextCursor next = pane_->document()->find(errorPattern(), pane_->textCursor());
                     mark(next.isNull() ? firstError_ : next, Tone::Danger);
                 })};
}

void LogView::clear() {
    pane_->setExtraSelections({});
    pane_->clear();
    unfinishedLine_.clear();
    format_ = {};
    firstError_ = {};
    placed_ = false;
}

void LogView::setPlaceholder(const QString& text) {
    pane_->setPlaceholderText(text);
    pane_->viewport()->update();
}

void LogView::append(std::string_view piece, bool last) {
    unfinishedLine_ += piece;
    // A piece may end inside a character, so a line is held back until it ends, grows long, or stands still.
    const bool whole = last || piece.empty() || unfinishedLine_.size() > 2 * longestLine;
    const std::size_t lineEnd = unfinishedLine_.rfind('\n') + 1;
    const std::size_t ready = whole && (last || lineEnd == 0) ? unfinishedLine_.size() : lineEnd;
    QScrollBar* bar = pane_->verticalScrollBar();
    const bool atEnd = bar->value() == bar->maximum();
    if (ready > 0) {
        write(std::string_view(unfinishedLine_).substr(0, ready));
        unfinishedLine_.erase(0, ready);
    }
    if (atEnd && ready > 0) {
        bar->setValue(bar->maximum());
    }
}

void LogView::write(std::string_view text) {
    QTextCursor end(pane_->document());
    end.movePosition(QTextCursor::End);
    const int from = end.position() - end.positionInBlock();
    end.beginEditBlock();
    // Laying out a paragraph takes time that grows with its square, so a very long line is broken.
    end.insertText(end.positionInBlock() > static_cast<int>(longestLine) ? "\n" : "");
    for (std::size_t at = 0; !text.empty();) {
        at = text.find("\x1b[", at);
        const std::size_t last =
            at == std::string_view::npos ? at : text.find_first_not_of("0123456789;", at + 2);
        if (last != std::string_view::npos && text[last] != 'm') {
            at = last;
            continue;
        }
        end.insertText(qt(plainLog(text.substr(0, at))), format_);
        if (last != std::string_view::npos) {
            setColours(qt(text.substr(at + 2, last - at - 2)));
        }
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
        at = 0;
    }
    end.endEditBlock();
    if (firstError_.isNull()) {
        firstError_ = pane_->document()->find(errorPattern(), from);
    }
}

void LogView::setColours(const QString& codes) {
    const QStringList all = codes.split(';');
    for (qsizetype i = 0; i < all.size(); ++i) {
        const int code = all[i].toInt();
        if (code == 0) {
            format_ = {};
        } else if (code == 1 || code == 22) {
            format_.setFontWeight(code == 1 ? QFont::Bold : QFont::Normal);
        } else if ((code / 10 == 3 || code / 10 == 9) && code % 10 < 8) {
            format_.setForeground(theme().of(terminalTones.at(static_cast<std::size_t>(code % 10))));
        } else if (code == 39) {
            format_.clearForeground();
        } else if (code == 38 ||
                   code == 48) { // Any colour at all could hide the text, so its numbers are passed over.
            i += all.value(i + 1) == "5" ? 2 : 4;
        }
    }
}

void LogView::showFirstError() {
    if (!placed_) {
        mark(firstError_, Tone::Danger);
        placed_ = false;
    }
}

void LogView::showExcerpt(const LogExcerpt& excerpt) {
    const auto telling = std::ranges::find(excerpt.lines, true, &LogExcerpt::Line::telling);
    if (placed_ || telling == excerpt.lines.end()) {
        return;
    }
    // Progress bars and very long lines take several blocks, so the line is at its number or after it.
    const QTextDocument& document = *pane_->document();
    const QString start = qt(telling->text).trimmed().section("    ", 0, 0).left(60);
    QTextCursor found = document.find(
        start, std::max(0, document.findBlockByNumber(static_cast<int>(telling->number) - 1).position()));
    found = found.isNull() ? document.find(start) : found;
    found.clearSelection();
    mark(found, Tone::Danger);
    if (const int above = static_cast<int>(telling - excerpt.lines.begin());
        !found.isNull() && pane_->viewport()->height() > 15 * pane_->fontMetrics().height()) {
        pane_->verticalScrollBar()->setValue(
            document.findBlockByNumber(std::max(0, found.blockNumber() - above)).firstLineNumber());
    }
}

void LogView::search(QTextCursor from, QTextDocument::FindFlags flags) {
    QTextCursor found = pane_->document()->find(search_->text(), from, flags);
    if (found.isNull()) {
        from.movePosition(flags & QTextDocument::FindBackward ? QTextCursor::End : QTextCursor::Start);
        found = pane_->document()->find(search_->text(), from, flags);
    }
    search_->setStyleSheet(
        found.isNull() && !search_->text().isEmpty() ? "color: " + theme().of(Tone::Danger).name() : "");
    mark(found, Tone::Warning);
}

void LogView::mark(const QTextCursor& found, Tone tone) {
    if (found.isNull()) {
        pane_->setExtraSelections({});
        return;
    }
    placed_ = true;
    QTextEdit::ExtraSelection line{found};
    line.cursor.movePosition(QTextCursor::StartOfBlock);
    line.cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor); // It may be wrapped.
    QColor wash = theme().of(tone);
    wash.setAlphaF(0.2F);
    line.format.setBackground(wash);
    line.format.setProperty(QTextFormat::FullWidthSelection, true);
    pane_->setExtraSelections({line});
    pane_->setTextCursor(found);
    pane_->centerCursor();
}

} // namespace headgate::ui
