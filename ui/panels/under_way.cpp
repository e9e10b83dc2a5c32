#include "ui/panels/under_way.h"

#include "models/core/controls/windows.h"
#include "models/core/insight/release_views.h"
#include "models/core/releases/rollout_summary.h"
#include "ui/context/actions.h"
#include "ui/panels/gate_gauge.h"
#include "ui/widgets/theme.h"

#include <QScrollArea>

#include <ranges>

namespace headgate::ui {

UnderWay::UnderWay(ConsoleContext& context)
    : Card(tr("Under way")),
      context_(context),
      folded_((new Label({}, Tone::Muted))->named("idleGates")->elided()),
      window_(plainButton("nextWindow", tr("Windows"), [&context] { context.go({"controls"}); })) {
    auto* list = column({}, 8);
    for (std::size_t place = 0; place < rollouts_.size(); ++place) {
        RolloutRow& added = rollouts_.at(place);
        added.title = (new Label)->named(QStringLiteral("underWay%1").arg(place))->strong()->elided();
        added.standing =
            (new Label({}, Tone::Muted))->named(QStringLiteral("underWayStanding%1").arg(place))->elided();
        added.standing->setFont(fontOf(0.92));
        auto* line = row(
            {plainButton(QStringLiteral("showUnderWay%1").arg(place), tr("Show"),
                         [&context, &added] { context.go({.page = "rollouts", .rollout = added.shown}); })},
            14);
        line->insertLayout(0, column({added.title, added.standing}, 1), 1);
        list->addWidget(added.whole = holding(line));
    }
    for (const Gate gate : meteredGates) {
        const QString name = qt(nameOf(gate));
        GateRow& added =
            gates_.emplace_back(GateRow{gate, nullptr, new GateGauge(context, gate),
                                        context.actions->button(name + "Run", tr("Run pass…")),
                                        context.actions->button(name + "Resume", tr("Resume…"))});
        added.resume->hide();
        list->addWidget(added.whole = holding(row({added.gauge, added.run, added.resume}, 14)));
    }
    list->addWidget(folded_);
    list->addStretch();
    auto* scroller = named(new QScrollArea, "underWay", tr("Under way"));
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    scroller->setWidget(holding(list));
    body()->addWidget(scroller);
    window_->setProperty("role", "flat");
    window_->setMinimumWidth(40);
    addControls({window_});
}

void UnderWay::refresh() {
    const std::array shown{showRollouts(), showGates(), showWindow()};
    setVisible(std::ranges::count(shown, true) > 0);
}

bool UnderWay::showRollouts() {
    const State& state = context_.session.state();
    std::size_t active = 0;
    for (const auto& [id, rollout] : state.all<Rollout>() | std::views::reverse) {
        const bool halted = rollout.state == RolloutState::Halted;
        if ((rollout.active() || halted) && active++ < rollouts_.size()) {
            RolloutRow& line = rollouts_.at(active - 1);
            line.shown = id;
            line.title->setText(qt(fmt::format("Rollout {}: {}", id.value, titleOf(rollout))));
            line.standing->setText(qt(standingOf(state, rollout, context_.session.now())));
            line.standing->setTone(halted                                  ? Tone::Danger
                                   : rollout.state == RolloutState::Paused ? Tone::Warning
                                                                           : Tone::Muted);
        }
    }
    for (std::size_t place = 0; place < rollouts_.size(); ++place) {
        rollouts_.at(place).whole->setVisible(place < active);
    }
    title()->setText(active > rollouts_.size() ? tr("Under way: %1 rollouts").arg(active) : tr("Under way"));
    return active > 0;
}

bool UnderWay::showGates() {
    const CellContext cells = context_.figures.cells();
    std::vector<std::string> idle;
    for (const GateRow& line : gates_) {
        const bool busy = cells.state.load(line.gate) != Load{} ||
                          !cells.state.controlsOn(Scope::gate(line.gate)).empty() ||
                          (!cells.figures->gates.empty() &&
                           cells.figures->gates.at(static_cast<std::size_t>(line.gate)).due > 0);
        line.whole->setVisible(busy);
        if (busy) {
            line.gauge->refresh();
            line.run->setVisible(!line.gauge->paused());
            line.resume->setVisible(line.gauge->paused());
        } else {
            idle.emplace_back(nameOf(line.gate));
        }
    }
    folded_->setText(tr("Idle gates: %1").arg(qt(listed(idle))));
    folded_->setVisible(!idle.empty() && usesGates(cells.state));
    return idle.size() < gates_.size();
}

/// One that is open, or else the next. One that is over a day away is no reason to show the card.
bool UnderWay::showWindow() {
    const State& state = context_.session.state();
    const auto open = std::ranges::find_if(state.all<Window>(),
                                           [&](const auto& entry) { return openingOf(state, entry.second); });
    const Window* shown = open != state.all<Window>().end() ? &open->second : nextWindow(state);
    window_->setVisible(shown != nullptr);
    if (!shown) {
        return false;
    }
    const Control* opening = openingOf(state, *shown);
    const Duration left = (opening ? *opening->expiresAt : shown->coming.front()) - context_.session.now();
    window_->setText((opening ? tr("Window %1 ends in %2") : tr("Window %1 begins in %2"))
                         .arg(qt(plainLine(shown->name, 16)).replace('&', "&&"), qt(describe(left))));
    window_->setToolTip(plainTip(
        qt(fmt::format("A planned pause of {}, {}", describeScope(*shown), describeTimes(*shown, state)))));
    return opening || left < 24h;
}

} // namespace headgate::ui
