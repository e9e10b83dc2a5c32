#pragma once

#include "ui/context/console_context.h"

#include <QMainWindow>

class QFrame;
class QStackedWidget;
class QSystemTrayIcon;

namespace headgate::ui {

class FormDialog;
class Label;
class Navigation;
class Page;

/// The frame around the pages. It knows them only as Pages.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    /// Fills in the rest of `desk`, which must outlive it.
    explicit MainWindow(ConsoleContext& context);

    void go(const Destination& destination);

Q_SIGNALS:
    /// The operator has chosen to end the program.
    void quitting();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void addPages();
    void addViewActions();
    void addTray();
    void explainPage();
    void showStatus();
    [[nodiscard]] bool othersRelyOnIt() const;
    [[nodiscard]] FormDialog* warnOfLeaving(const QString& name, const QString& verb, const QString& leaving);
    void confirmQuit();
    void confirmReopen(const std::function<void()>& reopen);
    [[nodiscard]] Page* page(int index) const;

    ConsoleContext& context_;
    Navigation* navigation_;
    QStackedWidget* pages_;
    QFrame* staleBanner_;
    Label* staleText_;
    QSystemTrayIcon* tray_ = nullptr;
    std::vector<int> visited_; ///< The pages that led here, and last this one.
};

} // namespace headgate::ui
