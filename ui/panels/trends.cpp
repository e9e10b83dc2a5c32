#include "ui/panels/trends.h"

#include "ui/widgets/bar_chart.h"
#include "ui/widgets/tile.h"

#include <cmath>

namespace headgate::ui {

Trends::Trends(ConsoleContext& context)
    : Card(tr("Over time")),
      context_(context),
      measure_(named(new QComboBox, "trendMeasure", tr("What the chart shows"))),
      chart_(named(new BarChart, "trendChart", tr("Builds over time"))),
      deploys_(new Tile("deploysTile", tr("Deploys a day"))),
      duration_(new Tile("durationTile", tr("Mean duration"))),
      toLive_(new Tile("meanToLiveTile", tr("Push to live"))),
      bad_(new Tile("badTile", tr("Went bad"))),
      recovery_(new Tile("recoveryTile", tr("Time to recover"))) {
    measure_->addItems({tr("Builds"), tr("Mean duration"), tr("Push to live")});
    addControls({measure_});
    body()->setContentsMargins(4, 0, 4, 2);
    body()->addWidget(chart_, 1);
    bad_->setToolTip(tr(
        "Of the commits that went live in production, those that failed their checks or were rolled back"));
    recovery_->setToolTip(tr("From a bad release going live until the next one that was not bad"));
    connect(measure_, &QComboBox::currentIndexChanged, this, &Trends::draw);
}

QList<QWidget*> Trends::tiles() const {
    return {deploys_, duration_, toLive_, bad_, recovery_};
}

void Trends::setSpan(Time from, Time to) {
    const Duration step = trendStepFor(to - from);
    context_.session.fetch(
        reading_, [=](History& history) { return history.trend(from, to, step); },
        [=, this](Result<std::vector<TrendStep>> steps) {
            if (steps) {
                std::tie(from_, to_, steps_) = std::tuple(from, to, std::move(*steps));
                draw();
            }
        });
    context_.session.analyse(
        counting_, [=](const State& state, Time) { return ReleaseFigures::of(state, from, to); },
        [this](const ReleaseFigures& releases) { showReleases(releases); });
}

void Trends::showReleases(const ReleaseFigures& releases) {
    bad_->setFigure(
        releases.releases == 0 ? "–" : qt(fmt::format("{:.1f} %", 100.0 * releases.bad / releases.releases)),
        qt(fmt::format("{} of {}", releases.bad,
                       counted(static_cast<std::size_t>(releases.releases), "release"))));
    recovery_->setFigure(releases.medianRecovery ? qt(describe(*releases.medianRecovery)) : "–",
                         releases.medianRecovery ? tr("the median") : tr("no recovery to time"));
}

void Trends::draw() {
    const TrendStep sum = sumOf(steps_);
    const double days =
        std::chrono::duration<double, std::chrono::days::period>(std::max<Duration>(to_ - from_, 1s)).count();
    const double aDay = static_cast<double>(sum.deploys) / days;
    deploys_->setFigure(QLocale().toString(aDay, 'f', aDay < 10 ? 1 : 0),
                        tr("%1 in this span").arg(sum.deploys));
    duration_->setFigure(sum.builds == 0 ? "–" : qt(describe(sum.meanDuration())),
                         qt("of " + counted(static_cast<std::size_t>(sum.builds), "build")));
    toLive_->setFigure(sum.meanUntilLive() ? qt(describe(*sum.meanUntilLive())) : "–", tr("the mean"));

    const Duration step = trendStepFor(to_ - from_);
    BarChart::Content content = BarChart::Content::overTime(from_, to_, step);
    const auto addSet = [&](const QString& name, Tone tone, const auto& valueOf) {
        QList<double> values(content.barNames.size());
        for (const TrendStep& each : steps_) {
            values[std::clamp<qsizetype>((each.at - firstBarAt(from_, step)) / step, 0, values.size() - 1)] =
                static_cast<double>(valueOf(each));
        }
        content.sets.push_back({name, [tone] { return theme().of(tone); }, values});
    };
    if (measure_->currentIndex() == 0) {
        addSet(tr("Did not fail"), Tone::InProgress,
               [](const TrendStep& each) { return each.builds - each.failed; });
        addSet(tr("Failed"), Tone::Danger, [](const TrendStep& each) { return each.failed; });
    } else {
        content.format = [](double seconds) { return qt(describe(Duration(std::llround(seconds * 1000)))); };
        addSet(measure_->currentText(), Tone::InProgress,
               [ofPushes = measure_->currentIndex() == 2](const TrendStep& each) {
                   return (ofPushes ? each.meanUntilLive().value_or(0s) : each.meanDuration()) / 1.0s;
               });
    }
    chart_->setContent(std::move(content));
}

} // namespace headgate::ui
