#include "tests/ui/console_driver.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>
#include <QTabWidget>

namespace headgate {

ConsoleDriver::ConsoleDriver(const Sandbox& sandbox, const ui::Target& target) : console(sandbox.home) {
    console.open(target, [](const Error& error) { abandon(error.message); });
    settle();
}

void ConsoleDriver::settle() {
    waitUntil([this] { return console.window() && session().live(); });
    for (auto* model : console.window()->findChildren<TableModel*>()) {
        new QAbstractItemModelTester(model, model);
    }
    focusWindow();
}

// There is no window manager to do it.
void ConsoleDriver::focusWindow() const {
    QWidget* top = dialog() ? static_cast<QWidget*>(dialog()) : console.window();
    waitUntil([top] {
        top->activateWindow();
        return QApplication::activeWindow() == top;
    });
}

QDialog* ConsoleDriver::dialog() const {
    const auto dialogs = console.window()->findChildren<QDialog*>();
    const auto open =
        std::find_if(dialogs.rbegin(), dialogs.rend(), [](const QDialog* d) { return d->isVisible(); });
    return open == dialogs.rend() ? nullptr : *open;
}

QWidget* ConsoleDriver::findWidget(const QString& name, std::source_location where) const {
    QWidget* found = nullptr;
    waitUntil(
        [&] {
            const QWidget* top = dialog() ? static_cast<QWidget*>(dialog()) : console.window();
            for (QWidget* candidate : top->findChildren<QWidget*>(name)) {
                found = candidate->isVisible() ? candidate : found;
            }
            return found != nullptr;
        },
        40s, where);
    return found;
}

void ConsoleDriver::click(const QString& name, std::source_location where) const {
    waitUntil([&] { return findWidget(name, where)->isEnabled(); }, 40s, where);
    QWidget* widget = findWidget(name, where);
    QTest::mouseClick(widget, Qt::LeftButton, {}, {8, widget->height() / 2});
}

void ConsoleDriver::clickTab(const QString& tabs, const QString& title) const {
    QTabBar* bar = find<QTabWidget>(tabs)->tabBar();
    for (int index = 0; index < bar->count(); ++index) {
        if (bar->tabText(index) == title) {
            QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        }
    }
}

void ConsoleDriver::press(const QKeySequence& keys) const {
    focusWindow();
    QTest::keySequence(QApplication::activeWindow()->windowHandle(), keys);
}

void ConsoleDriver::type(const QString& name, const QString& text, std::source_location where) const {
    QWidget* field = findWidget(name, where);
    QLineEdit* line =
        qobject_cast<QLineEdit*>(field) ? qobject_cast<QLineEdit*>(field) : field->findChild<QLineEdit*>();
    line->selectAll();
    QTest::keyClicks(field->focusProxy() ? field->focusProxy() : field, text);
}

void ConsoleDriver::accept(std::source_location where) const {
    const QPointer<QWidget> open = findWidget("accept", where)->window();
    click("accept", where);
    waitUntil([&] { return !open || !open->isVisible() || open->findChild<QLabel*>("error")->isVisible(); },
              40s, where);
    if (open && open->isVisible()) {
        abandon(textOf("error"), where);
    }
}

void ConsoleDriver::run(const QString& words) const {
    press(QKeySequence("Ctrl+K"));
    type("paletteInput", words);
    press(Qt::Key_Return);
    QCoreApplication::processEvents();
}

void ConsoleDriver::clickRow(const QString& table, std::int64_t id, Qt::KeyboardModifiers modifiers) const {
    auto* view = find<ui::TableView>(table);
    const auto* model = static_cast<const TableModel*>(view->model());
    waitUntil([&] { return model->contains(id); });
    const QModelIndex index = model->index(model->rowOf(id), 0);
    view->scrollTo(index);
    QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers, view->visualRect(index).center());
}

std::string ConsoleDriver::textOf(const QString& name) const {
    QWidget* widget = find(name);
    if (const auto* pane = qobject_cast<QPlainTextEdit*>(widget)) {
        return pane->toPlainText().toStdString();
    }
    QString text = widget->property("text").toString();
    if (const auto* view = qobject_cast<QAbstractItemView*>(widget)) {
        const QAbstractItemModel* model = view->model();
        for (int row = 0; row < model->rowCount(); ++row) {
            for (int column = 0; column < model->columnCount(); ++column) {
                text += model->index(row, column).data().toString() + '|';
            }
            text += '\n';
        }
    }
    return text.toStdString();
}

void ConsoleDriver::awaitText(const QString& name, const std::string& part,
                              std::source_location where) const {
    (void)findWidget(name, where);
    if (!QTest::qWaitFor([&] { return textOf(name).find(part) != std::string::npos; }, 40'000)) {
        abandon(fmt::format("No \"{}\" in: {}", part, textOf(name)), where);
    }
}

} // namespace headgate
