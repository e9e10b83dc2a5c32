#include "ui/panels/gate_gauge.h"

#include "ui/widgets/card.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QProgressBar>

namespace headgate::ui {

GateGauge::GateGauge(ConsoleContext& context, Gate gate)
    : context_(context),
      gate_(gate),
      control_((new Label({}, Tone::Warning))->named(qt(nameOf(gate)) + "Control")->elided()),
      bar_(named(new QProgressBar, qt(nameOf(gate)) + "Bar", tr("Budget used"))),
      figures_((new Label("–", Tone::Muted))->named(qt(nameOf(gate)) + "Figures")->elided()) {
    control_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    control_->setFont(fontOf(0.92));
    figures_->setFont(fontOf(0.92));
    bar_->setTextVisible(false);
    auto* heading = row({(new Label(qt(titleOf(gate)) + " ›"))->strong(), control_});
    heading->setStretch(1, 1);
    auto* layout = column({bar_, figures_}, 3);
    layout->insertLayout(0, heading);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    named(this, qt(nameOf(gate)) + "Gauge", qt(titleOf(gate)));
    setCursor(Qt::PointingHandCursor);
    setToolTip(tr("Show its builds"));
}

void GateGauge::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton) {
        context_.go({.page = "builds", .filter = qt(nameOf(gate_))});
    }
}

bool GateGauge::paused() const {
    return isPaused(context_.session.state(), Scope::gate(gate_));
}

void GateGauge::refresh() {
    const CellContext cells = context_.figures.cells();
    if (cells.figures->gates.empty()) {
        return;
    }
    const GateFigures& figures = cells.figures->gates.at(static_cast<std::size_t>(gate_));
    bar_->setRange(0, std::max(1, figures.budget.limit));
    bar_->setValue(std::min(figures.budget.used, bar_->maximum()));
    figures_->setText(qt(describe(figures, cells.now)));

    std::string note = isPaused(cells.state, Scope::all()) ? "Paused with everything"
                       : figures.budget.limit == 0         ? "Blocked: its rate is 0"
                                                           : "";
    if (const Control* drain = backlogDrainOf(cells.state, Scope::gate(gate_))) {
        note = fmt::format("Draining, {} more an hour", drain->get<effect::Backlog>().perHour);
    }
    for (const Control* control : cells.state.controlsOn(Scope::gate(gate_))) {
        if (control->pauses()) {
            note = "Paused by " + control->owner +
                   (control->expiresAt ? fmt::format(", {} left", describe(*control->expiresAt - cells.now))
                                       : "");
        }
    }
    control_->setText(qt(note));
}

} // namespace headgate::ui
