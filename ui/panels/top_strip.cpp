#include "ui/panels/top_strip.h"

#include "ui/context/actions.h"
#include "ui/panels/installation_switcher.h"
#include "ui/widgets/card.h"

namespace headgate::ui {

namespace {

/// A narrower strip leaves out what it can.
constexpr int wideStrip = 1200;

} // namespace

TopStrip::TopStrip(ConsoleContext& context)
    : context_(context),
      status_((new Label({}, Tone::Muted))->named("status")->elided()),
      pause_((new Label({}, Tone::Warning))->named("pauseStatus")->strong()),
      trouble_(plainButton("troubleSign", {}, [&context] { context.go({"troubles"}); })),
      pauseAll_(context.actions->button("pauseAll")),
      resumeAll_(context.actions->button("resumeAll")) {
    named(this, "topStrip", tr("Status"));
    pauseAll_->setProperty("role", "warning");
    if (context.colour.isValid()) {
        setStyleSheet(
            QStringLiteral("#topStrip { border-bottom: 3px solid %1; }").arg(context.colour.name()));
    }
    dispensable_ = {(new Label("Headgate"))->strong(1.2), context.actions->button("drain")};
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = row({dispensable_[0], new InstallationSwitcher(context), status_,
                        context.actions->button("back", tr("‹ Back")), trouble_, pause_,
                        context.actions->button("find", tr("Find, run or paste a commit  Ctrl+K")),
                        dispensable_[1], resumeAll_, pauseAll_},
                       10);
    layout->setStretch(2, 1);
    layout->setContentsMargins(18, 4, 14, 8);
    setLayout(layout);
    connect(&context.figures, &FiguresWatcher::updated, this, &TopStrip::refresh);
    connect(&context.session, &Session::refreshed, this, &TopStrip::refresh);
    connect(&context.session, &Session::statusChanged, this, &TopStrip::refresh);
    refresh();
}

void TopStrip::resizeEvent(QResizeEvent* event) {
    QFrame::resizeEvent(event);
    for (QWidget* part : dispensable_) {
        part->setVisible(width() >= wideStrip);
    }
    findChild<QToolButton*>("findButton")
        ->setText(width() >= wideStrip ? tr("Find, run or paste a commit  Ctrl+K") : tr("Find  Ctrl+K"));
}

void TopStrip::refresh() {
    const Session& session = context_.session;
    const Time now = session.now();
    const std::string you = fmt::format("You: {} ({})", session.identity().user,
                                        session.identity().canOperate ? "operator" : "viewer");
    if (!session.loaded()) {
        status_->setText(session.trouble().isEmpty() ? tr("Connecting…") : tr("Not connected"));
    } else if (!session.live()) {
        status_->setText(
            qt(fmt::format("Scheduler: unknown · Stale, updated {} ago · {}", describe(session.age()), you)));
    } else {
        const std::string age = session.age() >= 2s    ? ", updated " + describe(session.age()) + " ago"
                                : width() >= wideStrip ? ", updated under 2 s ago"
                                                       : "";
        status_->setText(qt(fmt::format(
            "Scheduler: {} · Live{} · {}",
            session.leading() ? "this console" : describeLeader(session.state(), now), age, you)));
    }
    status_->setTone(session.trouble().isEmpty() ? Tone::Muted : Tone::Danger);

    const auto figures = context_.figures.cells().figures;
    trouble_->setVisible(session.live() && !figures->troubles.empty());
    if (!figures->troubles.empty()) {
        const TroubleView& worst = figures->troubles.front();
        trouble_->setText(worst.snoozed ? tr("%1 snoozed").arg(figures->troubles.size())
                                        : qt(counted(figures->awake, "trouble")));
        trouble_->setAccessibleName(trouble_->text());
        trouble_->setToolTip(plainTip(qt(worst.text)));
        setStyleProperty(trouble_, "role", worst.snoozed ? "normal" : worst.severe() ? "danger" : "warning");
    }

    QStringList all;
    std::string headline;
    for (const Control* control : session.state().controlsOn(Scope::all())) {
        if (control->pauses()) {
            const int left = session.state().load().inProgress;
            all << qt(describe(*control, now));
            headline = control->kind() == ControlKind::Pause
                           ? "All paused by " + plainLine(control->owner, 16)
                       : left > 0 ? fmt::format("Draining: {} left", left)
                                  : "Drained";
        }
    }
    pause_->setText(qt(headline));
    pause_->setToolTip(plainTip(all.join('\n')));
    pause_->setVisible(!all.isEmpty());
    resumeAll_->setVisible(!all.isEmpty());
    pauseAll_->setVisible(all.isEmpty());
}

} // namespace headgate::ui
