#pragma once

#include "app/desktop/console.h"
#include "tests/support/sandbox.h"
#include "ui/widgets/table_view.h"
#include "ui/window/main_window.h"

#include <QAbstractButton>
#include <QDialog>
#include <QLabel>

namespace headgate {

/// The real console on a sandbox, worked as an operator would. Every item model is under the model tester.
class ConsoleDriver {
public:
    explicit ConsoleDriver(const Sandbox& sandbox, const ui::Target& target = {});

    /// Waits until the window shows a database, as after opening another.
    void settle();

    [[nodiscard]] Session& session() const { return console.context().session; }

    /// Waits for a widget of this name to be in view; in the open dialog, if there is one.
    template <class Widget = QWidget>
    Widget* find(const QString& name, std::source_location where = std::source_location::current()) const {
        return qobject_cast<Widget*>(findWidget(name, where));
    }

    [[nodiscard]] QDialog* dialog() const;

    void click(const QString& name, std::source_location where = std::source_location::current()) const;
    /// Clicks the tab of this title.
    void clickTab(const QString& tabs, const QString& title) const;
    /// To whatever has the focus.
    void press(const QKeySequence& keys) const;
    /// Replaces the text of a field, or of the line within it.
    void type(const QString& name, const QString& text,
              std::source_location where = std::source_location::current()) const;
    /// Presses the dialog's main button, and waits for the dialog to go.
    void accept(std::source_location where = std::source_location::current()) const;
    /// Runs the first thing that Ctrl+K finds.
    void run(const QString& words) const;
    void clickRow(const QString& table, std::int64_t id, Qt::KeyboardModifiers modifiers = {}) const;

    /// A label's or a pane's text, or a table's cells.
    [[nodiscard]] std::string textOf(const QString& name) const;
    void awaitText(const QString& name, const std::string& part,
                   std::source_location where = std::source_location::current()) const;

    Console console;

private:
    [[nodiscard]] QWidget* findWidget(const QString& name, std::source_location where) const;
    void focusWindow() const;
};

} // namespace headgate
