#include "ui/window/main_window.h"

#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/form_dialog.h"
#include "ui/pages/pages.h"
#include "ui/panels/installation_switcher.h"
#include "ui/panels/top_strip.h"
#include "ui/widgets/navigation.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QPushButton>
#include <QStackedWidget>
#include <QSystemTrayIcon>
#include <QTabWidget>

namespace headgate::ui {

MainWindow::MainWindow(ConsoleContext& context)
    : context_(context),
      navigation_(new Navigation),
      pages_(new QStackedWidget),
      staleBanner_(named(new QFrame, "staleBanner", tr("The data is not current"))),
      staleText_((new Label)->named("staleText")->wrapped()) {
    setObjectName("mainWindow");
    setWindowTitle(tr("Headgate · %1").arg(context.environment));
    setCentralWidget(new QWidget);
    context.window = this;
    context.go = [this](const Destination& destination) { go(destination); };
    context.reopen = [this, reopen = context.reopen](const Target& target) {
        confirmReopen([=] { reopen(target); });
    };
    context.notices = new Notices(context);
    context.actions = new Actions(context, menuBar(), [this](std::size_t most) {
        return pages_->count() == 0 ? Selection{} : page(pages_->currentIndex())->selection(most);
    });
    addBuildActions(context);
    addSiteActions(context);
    addTeamActions(context);
    addBulkActions(context);
    addRolloutActions(context);
    addControlActions(context);
    addSettingsActions(context);
    addPages();
    addViewActions();
    addTray();

    staleBanner_->setProperty("banner", "danger");
    staleBanner_->setLayout(row({staleText_}));
    staleBanner_->layout()->setContentsMargins(14, 10, 10, 10);
    auto* content = column({staleBanner_, pages_, context.notices}, gap);
    content->setStretch(1, 1);
    content->setContentsMargins(14, gap, 14, gap);
    auto* body = row({navigation_}, 0);
    body->addLayout(content, 1);
    auto* whole = column({new TopStrip(context)}, 0);
    whole->addLayout(body, 1);
    centralWidget()->setLayout(whole);

    connect(&context.session, &Session::statusChanged, this, &MainWindow::showStatus);
    connect(&context.session, &Session::refreshed, this, &MainWindow::showStatus);
    showStatus();
    if (!restoreGeometry(context.preferences.value("geometry").toByteArray())) {
        resize(QSize(1440, 840).boundedTo(screen()->availableSize() - QSize(0, 40))); // For its title bar.
    }
    go({"overview"}); // Whatever was open last: whoever was paged must first see what is wrong.
}

Page* MainWindow::page(int index) const {
    return static_cast<Page*>(pages_->widget(index));
}

void MainWindow::addPages() {
    ConsoleContext& context = context_;
    for (Page* added :
         {makeOverviewPage(context), makeTroublesPage(context), makeSitesPage(context), makeSitePage(context),
          makeVariablesPage(context), makeFailuresPage(context), makeBuildsPage(context),
          makeTracePage(context), makeRolloutsPage(context),
          makeTabbedPage(context, "bulk", tr("Bulk work"), {makeGatesPage(context), makePoolsPage(context)}),
          makeTabbedPage(context, "handover", tr("Hand-over"),
                         {makeSummaryPage(context), makeControlsPage(context)}),
          makeUsagePage(context), makeWhatIfPage(context), makeActivityPage(context),
          makeSettingsPage(context)}) {
        pages_->addWidget(added);
        navigation_->addItem(added->accessibleName());
    }
    connect(navigation_, &QListWidget::currentRowChanged, this, [this](int index) {
        constexpr std::size_t mostRemembered = 50;
        if (visited_.empty() || visited_.back() != index) {
            visited_.push_back(index);
        }
        if (visited_.size() > mostRemembered) {
            visited_.erase(visited_.begin());
        }
        pages_->setCurrentIndex(index);
        showStatus();
        context_.actions->updateEnabled();
    });
    connect(navigation_, &QListWidget::clicked, this,
            [this](const QModelIndex& index) { go({page(index.row())->objectName()}); });
}

void MainWindow::addViewActions() {
    std::vector<ActionSpec> specs{
        {"find", tr("Find or run…"), "Ctrl+K", [this](const Selection&) { openPalette(context_); }},
        {"back", tr("Back"), "Alt+Left",
         [this](const Selection&) {
             visited_.pop_back();
             go({.page = page(visited_.back())->objectName(), .intent = PageIntent::Back});
         },
         [this](const Selection&) { return visited_.size() > 1; }},
        {"help", tr("Explain this page…"), "F1", [this](const Selection&) { explainPage(); }},
        {"troublesPage", tr("Go to Troubles: what is wrong now"), "Ctrl+T",
         [this](const Selection&) { go({"troubles"}); }},
        {"failuresPage", tr("Go to Failures: what failed, and why"), "Ctrl+Shift+F",
         [this](const Selection&) { go({"failures"}); }},
        {"summaryPage", tr("Go to Hand-over: what the last shift left"), "Ctrl+H",
         [this](const Selection&) { go({"summary"}); }},
        {"switchInstallation",
         tr("Open another installation…"),
         {},
         [this](const Selection&) { findChild<InstallationSwitcher*>()->openMenu(); }},
        {"usagePage", tr("Go to Usage: who used the builders last week"), "Ctrl+U",
         [this](const Selection&) { go({"usage"}); }},
        {"approvalsPage",
         tr("Go to Approvals"),
         {},
         [this](const Selection&) { go({"approvals"}); },
         [this](const Selection&) {
             return !context_.session.state().releases().proposals.empty() ||
                    !context_.session.state().all<PullRequest>().empty();
         }},
        {"eventsPage",
         tr("Go to Events"),
         {},
         [this](const Selection&) { go({.page = "activity", .intent = PageIntent::ShowEvents}); },
         [this](const Selection&) { return !context_.session.state().all<EventDestination>().empty(); }},
        {"filter", tr("Filter this page"), "Ctrl+F",
         [this](const Selection&) { page(pages_->currentIndex())->arrive({.intent = PageIntent::Filter}); }},
        {"actOnBanner", tr("Deal with what is wrong…"), "Ctrl+B",
         [this](const Selection&) {
             go({.page = pages_->currentWidget()->objectName() == "troubles" ? "troubles" : "overview",
                 .intent = PageIntent::ActOnBanner});
         }},
        {}};
    const QStringList byKey{"rollouts", "overview", "builds", "sites",    "gates",
                            "pools",    "controls", "whatIf", "activity", "settings"};
    for (const Page* each : pages_->findChildren<Page*>()) {
        if (const QString name = each->objectName(); byKey.contains(name)) {
            specs.push_back({name + "Page", tr("Go to %1").arg(each->accessibleName().replace('&', "&&")),
                             QStringLiteral("Ctrl+%1").arg(byKey.indexOf(name)),
                             [this, name](const Selection&) { go({name}); }});
        }
    }
    specs.insert(specs.end(), {{}, {"quit", tr("Quit"), "Ctrl+Q", [this](const Selection&) { close(); }}});
    for (ActionSpec& spec : specs) {
        spec.changesState = false;
    }
    context_.actions->addMenu(tr("&View"), specs);
}

void MainWindow::addTray() {
    if (!QSystemTrayIcon::isSystemTrayAvailable()) {
        return;
    }
    const auto bringBack = [this] {
        showNormal();
        activateWindow();
    };
    auto* menu = new QMenu(this);
    menu->addAction(tr("Show Headgate"), this, bringBack);
    menu->addAction(tr("Pause all…"), this, [this, bringBack] {
        bringBack();
        context_.actions->action("pauseAll")->trigger();
    });
    menu->addAction(tr("Quit"), this, [this, bringBack] {
        bringBack();
        close();
    });
    tray_ = new QSystemTrayIcon(windowIcon(), this);
    tray_->setContextMenu(menu);
    connect(tray_, &QSystemTrayIcon::activated, this, [bringBack](QSystemTrayIcon::ActivationReason reason) {
        if (reason != QSystemTrayIcon::Context) {
            bringBack();
        }
    });
    tray_->show();
}

void MainWindow::go(const Destination& destination) {
    Page* wanted = pages_->findChild<Page*>(destination.page);
    QWidget* outermost = wanted;
    // A page may be a tab of another. A tab widget keeps its pages in a stack of its own.
    for (; outermost->parentWidget() != pages_; outermost = outermost->parentWidget()) {
        if (auto* tabs = qobject_cast<QTabWidget*>(outermost->parentWidget()->parentWidget());
            tabs && tabs->indexOf(outermost) >= 0) {
            tabs->setTabVisible(tabs->indexOf(outermost), true);
            tabs->setCurrentWidget(outermost);
        }
    }
    navigation_->setCurrentRow(pages_->indexOf(outermost));
    wanted->arrive(destination);
}

void MainWindow::explainPage() {
    const Page* innermost = page(pages_->currentIndex());
    for (const Page* inner : innermost->findChildren<Page*>()) {
        innermost = inner->isVisible() ? inner : innermost;
    }
    openHelp(context_, innermost->objectName(), innermost->accessibleName());
}

void MainWindow::showStatus() {
    const Session& session = context_.session;
    staleBanner_->setVisible(!session.trouble().isEmpty());
    staleText_->setText(session.trouble() + ' ' +
                        (session.loaded()
                             ? tr("What you see is %1 old, and controls are off. Headgate keeps trying.")
                                   .arg(qt(describe(session.age())))
                             : tr("Headgate keeps trying.")));
    for (int i = 0; i < pages_->count(); ++i) {
        page(i)->setEnabled(session.live() || page(i)->objectName() == "settings");
        // Even with no change, this would lay the list out and paint it anew.
        if (const bool hidden = !page(i)->listed() && i != pages_->currentIndex();
            hidden != navigation_->isRowHidden(i)) {
            navigation_->setRowHidden(i, hidden);
        }
        navigation_->setCount(i, session.live() ? page(i)->count() : 0, page(i)->countsFailures());
    }
    if (tray_) {
        const Load load = session.state().load();
        tray_->setToolTip(
            session.live()
                ? tr("Headgate: %1 in progress, %2 waiting").arg(load.inProgress).arg(load.waiting())
                : tr("Headgate: not connected"));
    }
}

void MainWindow::closeEvent(QCloseEvent* event) {
    context_.preferences["geometry"] = saveGeometry();
    if (othersRelyOnIt()) {
        event->ignore();
        confirmQuit();
    } else {
        Q_EMIT quitting();
    }
}

bool MainWindow::othersRelyOnIt() const {
    return context_.session.live() && context_.session.leading() && !context_.target.demo &&
           !context_.session.state().all<Site>().empty();
}

FormDialog* MainWindow::warnOfLeaving(const QString& name, const QString& verb, const QString& leaving) {
    const Load load = context_.session.state().load();
    auto* dialog = new FormDialog(context_, name, tr("This console is the scheduler"), verb);
    dialog->showEffect(leaving +
                       tr(", no build starts and no pass runs until a console or headgate serve "
                          "takes over, and its webhooks go unanswered. "
                          "Builds in progress (%1) carry on, and those that wait (%2) keep their places.")
                           .arg(load.inProgress)
                           .arg(load.waiting()));
    return dialog;
}

void MainWindow::confirmReopen(const std::function<void()>& reopen) {
    if (!othersRelyOnIt()) {
        reopen();
        return;
    }
    auto* dialog = warnOfLeaving("reopenDialog", tr("Open anyway"), tr("If it opens another database"));
    dialog->submit = [dialog, reopen] {
        dialog->accept();
        reopen();
    };
    dialog->present();
}

void MainWindow::confirmQuit() {
    auto* dialog =
        warnOfLeaving("quitDialog", tray_ ? tr("Stay in the tray") : tr("Minimise"), tr("If it quits"));
    dialog->findChild<QPushButton*>("reject")->setText(tr("Keep it open"));
    dialog->addButton("quit", tr("Quit anyway"), [this] { Q_EMIT quitting(); });
    dialog->submit = [this, dialog] {
        dialog->accept();
        if (tray_) {
            hide();
        } else {
            showMinimized();
        }
    };
    dialog->present();
}

} // namespace headgate::ui
