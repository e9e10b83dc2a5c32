#include "ui/widgets/bar_chart.h"

#include "ui/widgets/theme.h"

#include <QBarSet>
#include <QStackedBarSeries>
#include <QToolTip>

namespace headgate::ui {

BarChart::Content BarChart::Content::overTime(Time from, Time to, Duration step) {
    const Time first = firstBarAt(from, step);
    Content content{.ticks = timeTicks(first, to)};
    for (Time time = first; time <= to; time += step) {
        content.barNames << formatClock(time, step < 1min ? "HH:mm:ss" : "ddd d MMM, HH:mm");
    }
    for (Mark& tick : content.ticks) {
        tick.x = (tick.x - secondsAt(first)) / std::chrono::duration<double>(step).count() - 0.5;
    }
    return content;
}

BarChart::BarChart() : series_(new QStackedBarSeries) {
    series_->setBarWidth(0.8);
    add(series_);
    connect(series_, &QAbstractBarSeries::hovered, this, [this](bool over, int index, QBarSet*) {
        QStringList lines{content_.barNames.value(index)};
        for (const Set& set : content_.sets) {
            if (const double value = set.values.value(index); value > 0) {
                lines << set.name + ": " +
                             (content_.format ? content_.format(value) : QString::number(value));
            }
        }
        QToolTip::showText(QCursor::pos(), over ? plainTip(lines.join('\n')) : QString(), this);
    });
}

void BarChart::setContent(Content content) {
    const auto alike = [](const Set& a, const Set& b) { return a.name == b.name && a.values == b.values; };
    const bool same = std::ranges::equal(content.sets, content_.sets, alike);
    content_ = std::move(content);
    setAcross(-0.5, static_cast<double>(std::max<qsizetype>(1, content_.barNames.size())) - 0.5,
              content_.ticks);
    if (same) {
        return;
    }
    series_->clear();
    QList<QBarSet*> sets;
    QList<double> sums(content_.barNames.size());
    for (const Set& set : content_.sets) {
        sets << new QBarSet(set.name.toHtmlEscaped());
        sets.back()->append(set.values);
        std::ranges::transform(set.values, sums, sums.begin(), std::plus());
    }
    series_->append(sets);
    setHighest(sums.isEmpty() ? 0 : std::ranges::max(sums), content_.format);
    applyColours();
}

void BarChart::applyColours() {
    ChartView::applyColours();
    const QList<QBarSet*> sets = series_->barSets();
    for (qsizetype i = 0; i < sets.size(); ++i) {
        sets[i]->setColor(isEnabled() ? content_.sets.at(static_cast<std::size_t>(i)).colour()
                                      : theme().faint);
        sets[i]->setPen(QPen(Qt::transparent));
    }
}

} // namespace headgate::ui
