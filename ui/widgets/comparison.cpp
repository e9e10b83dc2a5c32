#include "ui/widgets/comparison.h"

#include "models/core/base/text.h"
#include "ui/widgets/card.h"
#include "ui/widgets/plot.h"

#include <QGridLayout>

namespace headgate::ui {

namespace {

struct Figure {
    const char* name;
    const char* title;
    std::string (*of)(const SimulationResult&);
};

constexpr std::array<Figure, 12> figures{{
    {"clears", "Last start after",
     [](const SimulationResult& o) {
         return o.clearsAt ? describe(*o.clearsAt - o.from) : fmt::format("{} never start", o.unserved);
     }},
    {"mean", "Mean wait",
     [](const SimulationResult& o) { return describe(o.peoplesWaits.value_or(o.waits).mean); }},
    {"p95", "p95 wait",
     [](const SimulationResult& o) { return describe(o.peoplesWaits.value_or(o.waits).p95); }},
    {"max", "Longest wait",
     [](const SimulationResult& o) { return describe(o.peoplesWaits.value_or(o.waits).max); }},
    {"bulk", "Apart: p95 wait of bulk work",
     [](const SimulationResult& o) { return o.bulkWaits ? describe(o.bulkWaits->p95) : "–"; }},
    {"others", "p95 of all but the busiest site",
     [](const SimulationResult& o) { return describe(o.othersWaits.p95); }},
    {"toLive", "Mean time until live",
     [](const SimulationResult& o) { return o.toLive ? describe(o.toLive->mean) : "–"; }},
    {"stale", "Old commits published late",
     [](const SimulationResult& o) { return o.toLive ? std::to_string(o.stalePublishes) : "–"; }},
    {"requests", "Requests", [](const SimulationResult& o) { return std::to_string(o.requests); }},
    {"builds", "Builds, after merging", [](const SimulationResult& o) { return std::to_string(o.builds); }},
    {"peak", "Most in progress",
     [](const SimulationResult& o) { return std::to_string(o.curve.peakInProgress()); }},
    {"peakWaiting", "Most waiting",
     [](const SimulationResult& o) { return std::to_string(o.curve.peakWaiting()); }},
}};

Plot* makePlot(const QString& name, const QString& title) {
    return named(new Plot({{Tone::Muted, Plot::Style::Dashed, QObject::tr("Today")},
                           {Tone::InProgress, Plot::Style::Area, QObject::tr("Changed")}}),
                 name, title);
}

double secondsOf(Duration span) {
    return std::chrono::duration<double>(span).count();
}

} // namespace

Comparison::Comparison()
    : running_(makePlot("whatIfRunning", tr("Builds in progress, today and changed"))),
      waiting_(makePlot("whatIfWaiting", tr("Builds waiting, today and changed"))) {
    constexpr int perColumn = figures.size() / 2;
    QGridLayout* grid = nullptr;
    halves_->setSpacing(24);
    for (int i = 0; i < std::ssize(figures); ++i) {
        const Figure& figure = figures.at(static_cast<std::size_t>(i));
        if (i % perColumn == 0) {
            grid = new QGridLayout;
            grid->setHorizontalSpacing(14);
            grid->setVerticalSpacing(3);
            halves_->addLayout(grid, 1);
        }
        const auto& pair = cells_.emplace_back(
            std::array{(new Label("–"))->named(QString(figure.name) + "Today"),
                       (new Label("–"))->named(QString(figure.name) + "Changed")->strong()});
        grid->addWidget(new Label(tr(figure.title), Tone::Muted), 1 + i % perColumn, 0);
        grid->setColumnStretch(0, 1);
        for (const int side : {0, 1}) {
            grid->addWidget(pair.at(static_cast<std::size_t>(side)), 1 + i % perColumn, 1 + side,
                            Qt::AlignRight);
            if (i % perColumn == 0) {
                grid->addWidget(
                    (new Label(side == 0 ? tr("Today") : tr("Changed"), Tone::Muted))->strong(0.88), 0,
                    1 + side, Qt::AlignRight);
                grid->setColumnMinimumWidth(1 + side, 70);
            }
        }
    }
    auto* layout = column({}, 6);
    layout->addLayout(halves_);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    layout->addSpacing(gap);
    layout->addWidget(running_, 10);
    layout->addWidget(waiting_, 11);
    setLayout(layout);
}

void Comparison::resizeEvent(QResizeEvent* event) {
    constexpr int wideEnough = 720;
    QWidget::resizeEvent(event);
    halves_->setDirection(width() < wideEnough ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    halves_->setSpacing(width() < wideEnough ? 6 : 24);
}

void Comparison::clear() {
    for (const auto& [today, changed] : cells_) {
        today->setText("–");
        changed->setText("–");
    }
    running_->setContent({});
    waiting_->setContent({});
}

void Comparison::setRuns(const SimulationResult& today, const SimulationResult& changed) {
    for (std::size_t i = 0; i < figures.size(); ++i) {
        cells_[i][0]->setText(qt(figures.at(i).of(today)));
        cells_[i][1]->setText(qt(figures.at(i).of(changed)));
    }
    draw(running_, tr("In progress"), &Curve::Point::inProgress, today, changed);
    draw(waiting_, tr("Waiting"), &Curve::Point::waiting, today, changed);
}

void Comparison::draw(Plot* plot, const QString& caption, int Curve::Point::* figure,
                      const SimulationResult& today, const SimulationResult& changed) {
    Plot::Content content{.caption = caption};
    for (const SimulationResult* simulated : {&today, &changed}) {
        QList<QPointF>& line = content.points.emplace_back();
        for (const Curve::Point& point : simulated->curve.points()) {
            line << QPointF(secondsOf(point.at - simulated->from), point.*figure);
            content.to = std::max(content.to, line.back().x());
        }
    }
    const auto after = [](double seconds) { return qt(describe(Duration(std::llround(seconds * 1000)))); };
    for (int tick = 0; plot == waiting_ && tick <= 4; ++tick) {
        content.ticks.push_back({content.to * tick / 4, after(content.to * tick / 4)});
    }
    content.describeAt = [after, lines = content.points](double x) {
        const auto at = [x](const QList<QPointF>& line) {
            const auto later = std::ranges::upper_bound(line, x, {}, &QPointF::x);
            return later == line.begin() ? 0 : std::prev(later)->y();
        };
        return tr("After %1 · today %2 · changed %3").arg(after(x)).arg(at(lines[0])).arg(at(lines[1]));
    };
    plot->setContent(std::move(content));
}

} // namespace headgate::ui
