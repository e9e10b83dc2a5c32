#include "ui/widgets/chart_view.h"

#include "ui/widgets/theme.h"

#include <QCategoryAxis>
#include <QGraphicsLayout>
#include <QLegendMarker>

#include <cmath>

namespace headgate::ui {

namespace {

constexpr int scaleWidth = 54;

double roundedUp(double value) {
    const double unit = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
    return std::max(1.0, std::ceil(value / unit) * unit);
}

/// Laying an axis out is slow, so it is touched only if its ticks have changed.
void setTicks(QCategoryAxis& axis, std::vector<ChartView::Mark>& shown,
              const std::vector<ChartView::Mark>& ticks) {
    if (std::exchange(shown, ticks) == ticks) {
        return;
    }
    for (const QString& label : axis.categoriesLabels()) {
        axis.remove(label);
    }
    axis.setStartValue(-1e12);
    for (const ChartView::Mark& tick : ticks) {
        axis.append(tick.text.toHtmlEscaped(), tick.x);
    }
}

} // namespace

ChartView::ChartView() : across_(new QCategoryAxis), up_(new QCategoryAxis) {
    setRenderHint(QPainter::Antialiasing);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumHeight(68);
    setFont(fontOf(0.88));
    chart()->setBackgroundVisible(false);
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMinimumSize(1, 1);
    chart()->legend()->detachFromChart();
    chart()->legend()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->legend()->setFont(font());
    chart()->legend()->setMarkerShape(QLegend::MarkerShapeRectangle);
    chart()->addAxis(across_, Qt::AlignBottom);
    chart()->addAxis(up_, Qt::AlignLeft);
    for (QCategoryAxis* axis : {across_, up_}) {
        axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
        axis->setLabelsFont(font());
        axis->setTruncateLabels(false);
        axis->setLineVisible(false);
    }
    across_->setGridLineVisible(false);
    ChartView::applyColours();
}

void ChartView::add(QAbstractSeries* series, const QString& name) {
    series->setName(name.toHtmlEscaped());
    chart()->addSeries(series);
    series->attachAxis(across_);
    series->attachAxis(up_);
    for (QLegendMarker* marker : chart()->legend()->markers(series)) {
        marker->setVisible(!marker->label().isEmpty());
    }
}

void ChartView::setAcross(double from, double to, const std::vector<Mark>& ticks) {
    across_->setRange(from, to);
    const bool hadTicks = !ticksAcross_.empty();
    setTicks(*across_, ticksAcross_, ticks);
    if (hadTicks == ticks.empty()) {
        arrange();
    }
}

void ChartView::setHighest(double highest, const std::function<QString(double)>& format) {
    const double top = roundedUp(highest);
    // A little room, so that a line along the top or the bottom is not cut in half.
    up_->setRange(-top * 0.02, top * 1.02);
    setTicks(*up_, ticksUp_, {{0, "0"}, {top, format ? format(top) : QString::number(top, 'f', 0)}});
    arrange();
}

int ChartView::legendWidth() const {
    int total = 0;
    for (const QLegendMarker* marker : chart()->legend()->markers()) {
        total += marker->isVisible() ? fontMetrics().horizontalAdvance(marker->label()) + 42 : 0;
    }
    return std::min(total + 8, width() - scaleWidth);
}

void ChartView::arrange() {
    const int line = fontMetrics().height();
    // The margin makes up for shorter labels, so that strips above each other have plots of one width.
    const int labelWidth = ticksUp_.empty() ? 0 : fontMetrics().horizontalAdvance(ticksUp_.back().text);
    across_->setVisible(!ticksAcross_.empty());
    chart()->setMargins({std::max(0, scaleWidth - 14 - labelWidth), line, 12, 0});
    chart()->legend()->setGeometry(QRectF(width() - legendWidth(), -4, legendWidth(), line + 10));
}

void ChartView::drawCaption(QPainter& painter, const QString& text) const {
    const QRectF area(scaleWidth, 0,
                      width() - scaleWidth - (chart()->legend()->isVisible() ? legendWidth() : 0),
                      fontMetrics().height() + 2);
    painter.drawText(area, Qt::AlignLeft | Qt::AlignVCenter,
                     fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(area.width())));
}

void ChartView::applyColours() {
    const QColor ink = isEnabled() ? theme().muted : theme().faint;
    chart()->legend()->setLabelColor(ink);
    for (QCategoryAxis* axis : {across_, up_}) {
        axis->setLabelsColor(ink);
        axis->setGridLineColor(theme().line);
    }
}

void ChartView::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    arrange();
}

void ChartView::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::EnabledChange || event->type() == QEvent::StyleChange) {
        applyColours();
    }
}

std::vector<ChartView::Mark> timeTicks(Time from, Time to) {
    constexpr std::array<Duration, 12> steps{10s, 1min, 3min, 15min, 30min, 1h,
                                             3h,  6h,   24h,  48h,   168h,  2160h};
    const Duration step =
        *std::find_if(steps.begin(), steps.end() - 1, [&](Duration each) { return to - from <= 6 * each; });
    std::vector<ChartView::Mark> ticks;
    for (Time time = to - to.time_since_epoch() % step; time > from; time -= step) {
        ticks.insert(ticks.begin(), {secondsAt(time), formatClock(time, step >= 24h       ? "d MMM"
                                                                        : step < 1min     ? "HH:mm:ss"
                                                                        : to - from > 24h ? "ddd HH:mm"
                                                                                          : "HH:mm")});
    }
    return ticks;
}

} // namespace headgate::ui
