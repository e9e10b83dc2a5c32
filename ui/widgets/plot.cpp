#include "ui/widgets/plot.h"

#include "ui/widgets/theme.h"

#include <QAreaSeries>
#include <QGraphicsLayout>
#include <QLineSeries>
#include <QValueAxis>

#include <cmath>

namespace headgate::ui {
namespace {

constexpr int scaleWidth = 46;

double roundedUp(double value) {
    const double unit = std::pow(10, std::floor(std::log10(std::max(value, 1.0))));
    return std::max(1.0, std::ceil(value / unit) * unit);
}

QList<QPointF> asSteps(const QList<QPointF>& points, double from, double to) {
    QList<QPointF> steps;
    for (const QPointF& point : points) {
        if (!steps.empty() && steps.back().y() == point.y()) {
            continue;
        }
        const double x = std::clamp(point.x(), from, to);
        if (!steps.empty()) {
            steps << QPointF(x, steps.back().y());
        }
        steps << QPointF(x, point.y());
    }
    if (!steps.empty()) {
        steps << QPointF(to, steps.back().y());
    }
    return steps;
}

} // namespace

Plot::Plot(std::vector<Trace> traces, bool withTicks)
    : traces_(std::move(traces)), across_(new QValueAxis), up_(new QValueAxis), withTicks_(withTicks) {
    setRenderHint(QPainter::Antialiasing);
    setFocusPolicy(Qt::NoFocus);
    setMouseTracking(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setMinimumHeight(withTicks ? 68 : 50);
    setFont(fontOf(0.88));

    chart()->legend()->hide();
    chart()->setBackgroundVisible(false);
    chart()->setMargins({});
    chart()->layout()->setContentsMargins(0, 0, 0, 0);
    chart()->setMinimumSize(1, 1);
    chart()->addAxis(across_, Qt::AlignBottom);
    chart()->addAxis(up_, Qt::AlignLeft);
    across_->hide();
    up_->hide();
    for (const Trace& trace : traces_) {
        auto* line = new QLineSeries(this);
        lines_.push_back(line);
        if (trace.style == Style::Area) {
            // The area has no outline, which would run along the axis too. A line draws its upper edge.
            auto* outline = new QLineSeries(this);
            connect(line, &QLineSeries::pointsReplaced, outline,
                    [line, outline] { outline->replace(line->points()); });
            series_.push_back(new QAreaSeries(outline));
        }
        series_.push_back(line);
    }
    for (QAbstractSeries* series : series_) {
        chart()->addSeries(series);
        series->attachAxis(across_);
        series->attachAxis(up_);
    }
    applyColours();
}

void Plot::applyColours() {
    auto series = series_.begin();
    for (std::size_t i = 0; i < traces_.size(); ++i, ++series) {
        QColor colour = isEnabled() ? theme().of(traces_[i].tone) : theme().faint;
        lines_[i]->setPen(traces_[i].style == Style::Dashed ? QPen(colour, 1, Qt::DashLine)
                                                            : QPen(colour, 1.5));
        if (auto* area = qobject_cast<QAreaSeries*>(*series)) {
            colour.setAlphaF(0.3F);
            area->setBrush(colour);
            area->setPen(QPen(Qt::transparent));
            ++series;
        }
    }
}

void Plot::setContent(Content content) {
    content_ = std::move(content);
    double highest = 0;
    std::vector<QList<QPointF>> steps;
    for (const QList<QPointF>& points : content_.points) {
        for (const QPointF& point : steps.emplace_back(asSteps(points, content_.from, content_.to))) {
            highest = std::max(highest, point.y());
        }
    }
    across_->setRange(content_.from, content_.to);
    // A little room, so that a line along the top or the bottom is not cut in half.
    top_ = roundedUp(highest);
    up_->setRange(-top_ * 0.02, top_ * 1.02);
    for (std::size_t i = 0; i < lines_.size(); ++i) {
        lines_[i]->replace(i < steps.size() ? steps[i] : QList<QPointF>());
    }
    setAccessibleDescription(content_.caption);
    viewport()->update();
}

double Plot::pixelOf(double x) const {
    const QRectF area = chart()->plotArea();
    return area.left() + (x - content_.from) / (content_.to - content_.from) * area.width();
}

QString Plot::hoverText() const {
    const QRectF area = chart()->plotArea();
    if (!hoverPixel_ || !content_.describeAt || *hoverPixel_ < area.left() || *hoverPixel_ > area.right()) {
        return {};
    }
    return content_.describeAt(content_.from +
                               (*hoverPixel_ - area.left()) / area.width() * (content_.to - content_.from));
}

void Plot::drawScale(QPainter& painter) const {
    const QRectF area = chart()->plotArea();
    const int line = fontMetrics().height();
    for (const auto& [value, y] : {std::pair{top_, area.top()}, {0.0, area.bottom()}}) {
        painter.drawText(QRectF(0, y - line / 2.0 - (value == 0 ? 3 : 0), scaleWidth - 7, line),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
                         content_.formatY && value > 0 ? content_.formatY(value)
                                                       : QString::number(value, 'f', 0));
    }
    double free = 0;
    for (const Mark& tick : content_.ticks) {
        const int size = fontMetrics().horizontalAdvance(tick.text);
        const double left = std::min(pixelOf(tick.x) - size / 2.0, static_cast<double>(width() - size - 1));
        if (left >= free) {
            painter.drawText(QPointF(left, area.bottom() + line), tick.text);
            free = left + size + 10;
        }
    }
}

void Plot::drawMarks(QPainter& painter) const {
    const QRectF area = chart()->plotArea();
    const QColor ink = painter.pen().color();
    for (const Mark& mark : content_.marks) {
        painter.fillRect(QRectF(pixelOf(mark.x) - 1, area.top() - 3, 2, 7), ink);
    }
}

void Plot::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    painter->setPen(isEnabled() ? theme().muted : theme().faint);
    drawScale(*painter);
    drawMarks(*painter);

    const QString hover = hoverText();
    // The latest mark is named; the others show theirs under the mouse.
    const QString latest = content_.marks.empty() ? "" : content_.marks.back().text;
    const QString caption = content_.caption + (latest.isEmpty() ? "" : tr(" · last mark: %1").arg(latest));
    if (!hover.isEmpty()) {
        painter->setPen(theme().text);
        painter->drawLine(QLineF(*hoverPixel_, area.top(), *hoverPixel_, area.bottom()));
    }
    painter->drawText(QRectF(area.left(), 0, area.width(), area.top() - 2), Qt::AlignLeft | Qt::AlignBottom,
                      fontMetrics().elidedText(hover.isEmpty() ? caption : hover, Qt::ElideRight,
                                               static_cast<int>(area.width())));
}

void Plot::drawBackground(QPainter* painter, const QRectF& /*rect*/) {
    const QRectF area = chart()->plotArea();
    for (const double y : {area.top() + 1, area.bottom() - 1}) {
        painter->fillRect(QRectF(area.left(), std::floor(y), area.width(), 1), theme().line);
    }
}

void Plot::resizeEvent(QResizeEvent* event) {
    QChartView::resizeEvent(event);
    const int line = fontMetrics().height();
    chart()->setPlotArea(QRectF(rect()).adjusted(scaleWidth, line + 3, -3, withTicks_ ? -line - 4 : -5));
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    hoverPixel_ = event->position().x();
    viewport()->update();
}

void Plot::leaveEvent(QEvent* /*event*/) {
    hoverPixel_.reset();
    viewport()->update();
}

void Plot::changeEvent(QEvent* event) {
    QChartView::changeEvent(event);
    if (event->type() == QEvent::EnabledChange || event->type() == QEvent::StyleChange) {
        applyColours();
    }
}

} // namespace headgate::ui
