#include "ui/context/actions.h"

#include "ui/widgets/labels.h"

#include <QCoreApplication>
#include <QKeyEvent>
#include <QMenu>
#include <QMenuBar>
#include <QToolButton>

namespace headgate::ui {

Actions::Actions(ConsoleContext& context, QMenuBar* menuBar, SelectionSource selection)
    : QObject(context.window), context_(context), menuBar_(menuBar), selection_(std::move(selection)) {
    connect(&context.session, &Session::statusChanged, this, &Actions::updateEnabled);
    connect(&context.session, &Session::refreshed, this, &Actions::updateEnabled);
    QCoreApplication::instance()->installEventFilter(this);
}

// A text field claims keys such as Ctrl+U and Ctrl+E for editing. Ours go first, but for Ctrl+Z and Del.
bool Actions::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride || !watched->isWidgetType() ||
        static_cast<QWidget*>(watched)->window() != context_.window) {
        return false;
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    return key->modifiers().testFlag(Qt::ControlModifier) && !key->matches(QKeySequence::Undo) &&
           std::ranges::any_of(entries_, [key](const auto& entry) {
               return entry.first->shortcut() == QKeySequence(key->keyCombination());
           });
}

void Actions::addMenu(const QString& title, const std::vector<ActionSpec>& specs) {
    QMenu* menu = menuBar_->addMenu(title);
    for (const ActionSpec& spec : specs) {
        if (spec.name.isEmpty()) {
            menu->addSeparator();
            continue;
        }
        QAction* action = menu->addAction(spec.text);
        action->setObjectName(spec.name);
        action->setShortcut(spec.shortcut);
        action->setEnabled(!spec.changesState && !spec.applies);
        connect(action, &QAction::triggered, this, [this, run = spec.run] { run(selection_(SIZE_MAX)); });
        entries_.emplace_back(action, spec);
        byName_[spec.name] = action;
    }
}

QList<QAction*> Actions::actions(const QStringList& names) const {
    QList<QAction*> found;
    for (const QString& name : names) {
        found << action(name);
    }
    return found;
}

QList<QAction*> Actions::all() const {
    QList<QAction*> found;
    for (const auto& entry : entries_) {
        found << entry.first;
    }
    return found;
}

QToolButton* Actions::button(const QString& name, const QString& text) const {
    QAction* source = action(name);
    QToolButton* button =
        plainButton(name, text.isEmpty() ? source->text() : text, [source] { source->trigger(); });
    button->setToolTip(source->shortcut().toString(QKeySequence::NativeText));
    button->setEnabled(source->isEnabled());
    connect(source, &QAction::enabledChanged, button, &QWidget::setEnabled);

    return button;
}

QToolButton* Actions::button(const QString& name, const QString& text,
                             const std::function<void()>& run) const {
    QToolButton* button = plainButton(name, text, run);
    button->setEnabled(mayOperate());
    connect(this, &Actions::permissionChanged, button, &QWidget::setEnabled);

    return button;
}

bool Actions::mayOperate() const {
    return context_.session.live() && context_.session.identity().canOperate;
}

void Actions::updateEnabled() {
    constexpr std::size_t enoughToJudge = 100;
    const Selection selection = selection_(enoughToJudge);
    for (const auto& [action, spec] : entries_) {
        action->setEnabled((!spec.changesState || mayOperate()) &&
                           (!spec.applies || spec.applies(selection)));
    }
    if (std::exchange(permitted_, mayOperate()) != mayOperate()) {
        Q_EMIT permissionChanged(permitted_);
    }
}

} // namespace headgate::ui
