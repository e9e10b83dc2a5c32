#include "ui/context/notices.h"

#include "models/core/base/text.h"
#include "ui/widgets/card.h"

#include <QAccessible>
#include <QEvent>
#include <QPointer>
#include <QToolButton>

namespace headgate::ui {

Notices::Notices(ConsoleContext& context)
    : context_(context),
      text_((new Label)->named("noticeText")->wrapped()),
      detail_((new Label({}, Tone::Muted))->named("noticeDetail")->wrapped()),
      undo_(named(new QToolButton, "noticeUndo", tr("Undo"))) {
    setObjectName("notice");
    undo_->setText(tr("Undo"));
    undo_->setToolTip("Ctrl+Z");
    auto* close = named(new QToolButton, "noticeClose", tr("Dismiss"));
    close->setText("×");
    close->setProperty("role", "flat");
    auto* layout = row({undo_, close});
    layout->insertLayout(0, column({text_, detail_}, 3), 1);
    layout->setContentsMargins(16, 6, 10, 6);
    setLayout(layout);
    hide();

    timer_.callOnTimeout(this, [this] {
        if (!underMouse()) {
            hide();
            timer_.stop();
        }
    });
    connect(close, &QToolButton::clicked, this, &QWidget::hide);
    connect(undo_, &QToolButton::clicked, this, &Notices::undo);
}

void Notices::report(const Result<Receipt>& result) {
    if (!result) {
        say(qt(result.error().message), Tone::Danger);
        return;
    }
    constexpr std::size_t mostLines = 3;
    std::vector<std::string> lines = result->notes;
    if (result->sweep) {
        lines.push_back(tr("That many take a while. Hand-over shows the progress.").toStdString());
    }
    if (result->views.size() == 1) {
        for (const Reason& reason : result->views.front().reasons) {
            lines.push_back("It waits: " + reason.text);
        }
    }
    QStringList detail;
    for (std::size_t i = 0; i < std::min(lines.size(), mostLines); ++i) {
        detail << qt(lines[i]);
    }
    if (lines.size() > mostLines) {
        detail << tr("And %1 more.").arg(lines.size() - mostLines);
    }
    say(qt(result->summary), Tone::Normal, detail.join('\n'));
    // Also if it is empty, or Ctrl+Z would take back an older change than the one that was just made.
    undoable_ = result->undoable;
    undo_->setVisible(!undoable_.empty());
}

void Notices::say(const QString& text, Tone tone, const QString& detail) {
    text_->setText(text);
    text_->setTone(tone);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    undo_->hide();
    setAccessibleName(text);
    show();
    timer_.start(tone == Tone::Normal ? 8s : 15s);
    QAccessibleEvent announcement(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&announcement);
}

void Notices::undo() {
    Together all;
    for (const AuditId entry : std::exchange(undoable_, {})) {
        all.commands.emplace_back(Undo{entry});
    }
    if (all.commands.empty()) {
        say(tr("There is nothing to undo."), Tone::Warning,
            tr("Only your last change can be, if it was to a limit or a control. Activity can undo older "
               "ones."));
        return;
    }
    context_.session.execute(std::move(all), [self = QPointer(this)](Result<Receipt> result) {
        if (result) {
            result->undoable.clear(); // Or a second Ctrl+Z would put the change back.
        }
        if (self) {
            self->report(result);
        }
    });
}

} // namespace headgate::ui
