#include "ui/panels/banner.h"

#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"
#include "ui/widgets/card.h"

#include <QToolButton>

namespace headgate::ui {

Banner::Banner(ConsoleContext& context)
    : context_(context),
      text_((new Label)->named("bannerText")->wrapped()),
      next_(named(new QToolButton, "bannerNext", tr("Next trouble"))),
      remedies_(row({}, 6)) {
    named(this, "banner", tr("What is wrong"));
    next_->setProperty("role", "flat");
    next_->hide();
    auto* layout = row({text_, next_});
    layout->setStretch(0, 1);
    layout->addLayout(remedies_);
    layout->setContentsMargins(14, 6, 8, 6);
    setLayout(layout);
    hide();
    connect(next_, &QToolButton::clicked, this, [this] {
        ++index_;
        refresh();
    });
}

void Banner::refresh() {
    const auto figures = context_.figures.cells().figures;
    index_ = index_ < figures->awake ? index_ : 0;
    setTrouble(figures->awake == 0 ? nullptr : &figures->troubles[index_]);
    next_->setText(tr("%1 of %2 ›").arg(index_ + 1).arg(figures->awake));
    next_->setVisible(figures->awake > 1);
}

void Banner::setTrouble(const TroubleView* trouble) {
    setVisible(trouble != nullptr);
    if (!trouble) {
        shown_.reset();
        return;
    }
    const TroubleView& diagnosis = *trouble;
    setStyleProperty(this, "banner", diagnosis.severe() ? "danger" : "warning");

    text_->setText(
        (diagnosis.alert
             ? tr("Since %1: ")
                   .arg(formatClock(diagnosis.alert->since,
                                    context_.session.now() - diagnosis.alert->since < 20h ? "HH:mm"
                                                                                          : "ddd d MMM"))
             : QString()) +
        qt(diagnosis.text) + qt(diagnosis.care.empty() ? "" : " · " + diagnosis.care));
    const std::pair identity{
        diagnosis.trouble,
        (diagnosis.ofTeam ? teamPrefix : "") + diagnosis.subject +
            label(diagnosis.build.value_or(BuildId{})) +
            (isPaused(context_.session.state(), Scope::backend(diagnosis.subject)) ? " paused" : "")};
    if (std::exchange(shown_, identity) != identity) {
        offer(diagnosis);
    }
}

void Banner::act() {
    if (isVisible()) {
        static_cast<QToolButton*>(remedies_->itemAt(remedies_->count() - 1)->widget())->click();
    }
}

void Banner::look() {
    if (isVisible()) {
        static_cast<QToolButton*>(remedies_->itemAt(0)->widget())->click();
    }
}

void Banner::offer(const Diagnosis& diagnosis) {
    while (const std::unique_ptr<QLayoutItem> old{remedies_->takeAt(0)}) {
        old->widget()->setParent(nullptr);
        old->widget()->deleteLater();
    }
    const Remedy show = looking(diagnosis);
    remedies_->addWidget(plainButton("bannerShow", show.text, show.run));
    for (const Remedy& remedy : remediesFor(diagnosis)) {
        remedies_->addWidget(context_.actions->button("banner" + remedy.text.section(' ', 0, 0).remove("…"),
                                                      remedy.text, remedy.run));
    }
    remedies_->itemAt(remedies_->count() - 1)->widget()->setToolTip("Ctrl+B");
}

Banner::Remedy Banner::looking(const Diagnosis& diagnosis) const {
    const auto to = [&context = context_](const Destination& destination) {
        return [&context, destination] { context.go(destination); };
    };
    if (diagnosis.rollout) {
        return {tr("Show rollout"), to({.page = "rollouts", .rollout = diagnosis.rollout})};
    }
    if (const Control* pin = diagnosis.control ? context_.session.state().find(*diagnosis.control) : nullptr;
        pin && pin->kind() == ControlKind::Pin) {
        return {tr("Show site"), to({"site", pin->scope.name})};
    }
    switch (diagnosis.ofClaims ? Trouble::PoolEmpty : diagnosis.trouble) {
    case Trouble::Backend:
        return {tr("Show builds"), to({.page = "builds", .filter = "unfinished"})};
    case Trouble::Events:
        return {tr("Show events"), to({.page = "activity", .intent = PageIntent::ShowEvents})};
    case Trouble::Stuck:
    case Trouble::NoCi:
    case Trouble::LongWait:
        return {tr("Show build"), to({.page = "builds", .build = diagnosis.build})};
    case Trouble::Failures:
        return {tr("Show failures"), to({.page = "failures", .cause = diagnosis.cause})};
    case Trouble::Slow:
        return {tr("Show them"), to({.page = "builds", .filter = "slow"})};
    case Trouble::Outage:
        return {tr("Show them"), to({.page = "sites", .intent = PageIntent::ShowFleet, .filter = "unknown"})};
    case Trouble::BadDeploy:
        return {tr("Show site"), to({"site", diagnosis.subject})};
    case Trouble::Teardown:
        return {tr("Show them"), to({.page = "sites", .intent = PageIntent::ShowFleet, .filter = "failed"})};
    case Trouble::Forge:
        return {tr("Show forges"), to({"settings"})};
    case Trouble::UnmatchedPush:
    case Trouble::SetAside:
        return {tr("Show activity"), to({"activity"})};
    case Trouble::Restored:
    case Trouble::OldPin:
    case Trouble::OldPause:
        return {tr("Show controls"), to({"controls"})};

    case Trouble::PoolEmpty:
        return {tr("Show pools"), to({"pools"})};
    case Trouble::Flood:
    case Trouble::WaitingLimit:
    case Trouble::NoScheduler:
        break;
    }
    return {tr("Show builds"), to({"builds", (diagnosis.ofTeam ? teamPrefix : "") + diagnosis.subject})};
}

std::vector<Banner::Remedy> Banner::remediesFor(const Diagnosis& diagnosis) const {
    ConsoleContext& context = context_;
    const std::vector site{Scope::site(diagnosis.subject)};
    const auto onBuild = [&](void (*open)(ConsoleContext&, const std::vector<Build>&)) {
        return [&context, open, id = *diagnosis.build] {
            if (const Build* build = context.session.state().find(id)) {
                open(context, {*build});
            }
        };
    };
    const auto ending = [&](const QString& text) -> std::vector<Remedy> {
        return {{text, [&context, id = *diagnosis.control] {
                     if (const Control* control = context.session.state().find(id)) {
                         openEnd(context, {*control});
                     }
                 }}};
    };
    if (diagnosis.ofClaims) {
        return {};
    }
    if (const std::vector team{Scope::team(diagnosis.subject)}; diagnosis.ofTeam) {
        return {{tr("Pause team…"), [&context, team] { openPause(context, team); }},
                {tr("Cap team…"), [&context, team] { openLimit(context, LimitKind::TeamCap, team, true); }}};
    }
    if (diagnosis.rollout) {
        return {{tr("Revert…"), [&context, id = *diagnosis.rollout] {
                     openSteerRollout(context, id, RolloutAction::Revert);
                 }}};
    }
    switch (diagnosis.trouble) {
    case Trouble::NoScheduler:
        return {{tr("Schedule from here"),
                 [&context] { context.reopen({context.target.demo, context.target.profile, true}); }}};
    case Trouble::Failures:
        if (diagnosis.control) {
            return context.session.state().halts().contains(*diagnosis.control) ? ending(tr("Resume…"))
                                                                                : std::vector<Remedy>();
        }
        if (!context.session.state().backendNamed(diagnosis.subject)) {
            return {};
        }
        [[fallthrough]];
    case Trouble::Slow:
    case Trouble::Backend:
        if (const Scope scope = Scope::backend(diagnosis.subject); isPaused(context.session.state(), scope)) {
            return {{tr("Resume back end…"), [&context, scope] { openResume(context, {scope}); }}};
        }
        return {{tr("Pause back end…"),
                 [&context, name = diagnosis.subject] { openPause(context, {Scope::backend(name)}); }}};
    case Trouble::Stuck:
        return {{tr("Release slot…"), onBuild(openReleaseSlot)}, {tr("Cancel…"), onBuild(openCancel)}};
    case Trouble::SetAside:
        return diagnosis.build ? std::vector<Remedy>{{tr("Release slot…"), onBuild(openReleaseSlot)}}
                               : std::vector<Remedy>();

    case Trouble::WaitingLimit:
        return {{tr("Raise limit…"),
                 [&context] { openLimit(context, LimitKind::WaitingLimit, {Scope::all()}); }}};
    case Trouble::Flood:
        return {{tr("Cap site…"), [&context, site] { openLimit(context, LimitKind::SiteCap, site, true); }},
                {tr("Pause site…"), [&context, site] { openPause(context, site); }}};
    case Trouble::BadDeploy:
        return {{tr("Roll back…"), [&context, name = diagnosis.subject] {
                     if (const Site* bad = context.session.state().siteNamed(name)) {
                         openRollback(context, *bad, "");
                     }
                 }}};
    case Trouble::Outage:
    case Trouble::Forge:
    case Trouble::Events:
    case Trouble::NoCi:
    case Trouble::Teardown:
        return {};
    case Trouble::UnmatchedPush:
        return {{tr("Add a site…"), [&context] { openSite(context, nullptr); }}};
    case Trouble::LongWait:
        return {{tr("Start now…"), onBuild(openStartNow)}};
    case Trouble::Restored:
        return ending(tr("End hold…"));
    case Trouble::OldPause:
        return ending(tr("Resume…"));
    case Trouble::OldPin:
        return ending(tr("End pin…"));
    case Trouble::PoolEmpty:
        break;
    }
    return {{tr("Run pass…"), [&context] { openRunPass(context, Pass::Prewarm); }}};
}

} // namespace headgate::ui
