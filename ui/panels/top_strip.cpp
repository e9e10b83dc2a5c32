#include "ui/panels/top_strip.h"

#include "ui/context/actions.h"
#include "ui/widgets/card.h"

namespace headgate::ui {

TopStrip::TopStrip(ConsoleContext& context)
    : context_(context),
      status_((new Label({}, Tone::Muted))->named("status")->elided()),
      pause_((new Label({}, Tone::Warning))->named("pauseStatus")->strong()),
      trouble_(plainButton("troubleSign", {}, [&context] { context.go({"overview"}); })),
      pauseAll_(context.actions->button("pauseAll")),
      resumeAll_(context.actions->button("resumeAll")) {
    named(this, "topStrip", tr("Status"));
    pauseAll_->setProperty("role", "warning");
    auto* environment = (new Label(context.environment, context.target.demo ? Tone::Warning : Tone::Normal))
                            ->named("environment")
                            ->strong(0.92);
    environment->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* layout = row({(new Label("Headgate"))->strong(1.2), environment, status_,
                        context.actions->button("back", tr("‹ Back")), trouble_, pause_,
                        context.actions->button("find", tr("Find or run…  Ctrl+K")),
                        context.actions->button("drain"), resumeAll_, pauseAll_},
                       10);
    layout->setStretch(2, 1);
    layout->setContentsMargins(18, 4, 14, 8);
    setLayout(layout);
    connect(&context.figures, &FiguresWatcher::updated, this, &TopStrip::refresh);
    connect(&context.session, &Session::refreshed, this, &TopStrip::refresh);
    connect(&context.session, &Session::statusChanged, this, &TopStrip::refresh);
    refresh();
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
        status_->setText(
            qt(fmt::format("Scheduler: {} · Live, updated {} ago · {}",
                           session.leading() ? "this console" : describeLeader(session.state(), now),
                           session.age() < 2s ? "under 2 s" : describe(session.age()), you)));
    }
    status_->setTone(session.trouble().isEmpty() ? Tone::Muted : Tone::Danger);

    const auto figures = context_.figures.cells().figures;
    trouble_->setVisible(session.live() && !figures->diagnoses.empty());
    if (!figures->diagnoses.empty()) {
        trouble_->setText(qt(counted(figures->diagnoses.size(), "trouble")));
        trouble_->setAccessibleName(trouble_->text());
        trouble_->setToolTip(plainTip(qt(figures->diagnoses.front().text)));
        setStyleProperty(trouble_, "role", figures->diagnoses.front().severe() ? "danger" : "warning");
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
