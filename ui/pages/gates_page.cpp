#include "models/core/fleet/passes.h"
#include "ui/pages/pages.h"
#include "ui/panels/gate_gauge.h"
#include "ui/widgets/text_pane.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QSplitter>

namespace headgate::ui {

namespace {

class GatesPage final : public Page {
public:
    explicit GatesPage(ConsoleContext& shared) : Page(shared, "gates", tr("Gates & passes")) {
        auto* cards = row({}, gap);
        for (const Gate gate : meteredGates) {
            cards->addWidget(makeCard(gate), 1);
        }
        runs_.view->setEmptyText(tr("No pass has had anything to do yet. Add an app in the Pools menu, or "
                                    "mark a site's branch as nightly."));
        auto* past = new Card(tr("Past passes"));
        past->addControls({idleToo_, context.actions->button("pendingRun", tr("Run pending pass…"))});
        past->addTable(runs_.view);
        auto* detail = new Card(tr("What it chose, and why it left the rest"));
        detail->body()->addWidget(choice_);

        auto* layout = column({}, gap);
        layout->addLayout(cards);
        layout->addWidget(makeSplitter(Qt::Horizontal, {past, detail}, {4, 3}), 1);
        setLayout(layout);
        connect(idleToo_, &QCheckBox::toggled, this, &GatesPage::reload);
    }

    [[nodiscard]] bool listed() const override { return usesGates(context.session.state()); }

private:
    struct GateCard {
        Gate gate;
        GateGauge* gauge;
        Label* terms;
        QToolButton* pause;
        QToolButton* resume;
    };

    QWidget* makeCard(Gate gate) {
        const QString name = qt(nameOf(gate));
        const GateCard& parts =
            gates_.emplace_back(GateCard{gate, new GateGauge(context, gate),
                                         (new Label({}, Tone::Muted))->named(name + "Terms")->wrapped(),
                                         context.actions->button(name + "Pause", tr("Pause…")),
                                         context.actions->button(name + "Resume", tr("Resume…"))});
        parts.resume->hide();
        auto* layout = column({parts.gauge, parts.terms, nullptr});

        layout->addLayout(row(
            buttons({{name + "Run", tr("Run pass…")}, {name + "Schedule", tr("Schedule…")}}) << nullptr, 4));
        layout->addLayout(row(QList<QWidget*>{parts.pause, parts.resume}
                                  << buttons({{name + "Drain", tr("Drain…")}, {name + "Rate", tr("Rate…")}})
                                  << nullptr,
                              4));
        layout->setContentsMargins(13, 12, 8, 12);
        auto* card = new QFrame;
        card->setProperty("card", true);
        card->setLayout(layout);
        return card;
    }

    [[nodiscard]] QString termsOf(Gate gate) const {
        const State& state = context.session.state();
        const Time now = context.session.now();
        const LimitKey key = LimitKey::gateRate(gate);
        const Limit rate = limitOf(state, key);
        const Schedule schedule = scheduleOf(state, passOf(gate));
        const GateBudget budget = budgetOf(state, gate, now);
        const std::string opening =
            isPaused(state, Scope::gate(gate)) || isPaused(state, Scope::all()) ? "Paused."
            : budget.left() > 0 ? fmt::format("Open for {} more.", budget.left())
            : budget.opensAt    ? fmt::format("Closed; opens {}.", describeRelative(*budget.opensAt, now))
            : budget.limit > 0  ? "Closed until one ends."
                                : "Closed.";
        return qt(fmt::format("{} {} ({}).\nThe pass runs {}{}.\n{}", rate.value, unitOf(key),
                              describeOrigin(state, rate, now), describe(schedule.pass, schedule.cadence),
                              schedule.nextRunAt > now
                                  ? ", next in " + describe(std::max<Duration>(*schedule.nextRunAt - now, 1s))
                                  : "",
                              opening));
    }

    void reload() override {
        const bool idleToo = idleToo_->isChecked();
        runs_.model->setFilter(
            [idleToo](const CellContext&, const PassRun& run) { return idleToo || !run.idle(); });
        context.session.fetch(
            fetching_, [idleToo](History& history) { return history.passRuns(idleToo, 500); },
            [this](const Result<std::vector<PassRun>>& runs) {
                runs_.model->addPast(runs.value_or(std::vector<PassRun>()));
            });
    }

    void refresh() override {
        for (const GateCard& card : gates_) {
            card.gauge->refresh();
            card.terms->setText(termsOf(card.gate));
            card.pause->setVisible(!card.gauge->paused());
            card.resume->setVisible(card.gauge->paused());
        }
        const auto chosen = runs_.view->selectedIds(1);
        const PassRun* run = runs_.model->find(chosen.empty() ? runs_.model->idAt(0) : chosen.front());
        if (run && std::exchange(shown_, run->id) != run->id) {
            QStringList lines{qt(fmt::format("The {} pass, ", nameOf(run->pass))) + exactTime(run->at),
                              qt(run->summary),
                              {}};
            std::ranges::transform(detailsOf({.run = *run}), std::back_inserter(lines), qt);
            choice_->setLines(lines.mid(0, 3000));
        }
    }

    std::vector<GateCard> gates_;
    ModelAndView<PassRun> runs_ = makeTable(passRunTable(), "passTable", tr("Past passes"));
    QCheckBox* idleToo_ =
        named(new QCheckBox(tr("Idle runs too")), "idleToo", tr("Show runs that found nothing to do"));
    TextPane* choice_ = new TextPane("passChoice", tr("What the pass chose"), tr("No pass has run yet."));
    Id<PassRun> shown_;
    LatestJob fetching_;
};

} // namespace

Page* makeGatesPage(ConsoleContext& context) {
    return new GatesPage(context);
}

} // namespace headgate::ui
