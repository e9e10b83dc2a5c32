#include "ui/widgets/plot.h"

#include "ui/widgets/theme.h"

#include <QAreaSeries>
#include <QLineSeries>

namespace headgate::ui {
namespace {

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

Plot::Plot(std::vector<Trace> traces) : traces_(std::move(traces)) {
    setMouseTracking(true);
    for (const Trace& trace : traces_) {
        auto* line = new QLineSeries(this);
        lines_.push_back(line);
        if (trace.style == Style::Area) {
            // The area has no outline, which would run along the axis too. A line draws its upper edge.
            auto* outline = new QLineSeries(this);
            connect(line, &QLineSeries::pointsReplaced, outline,
                    [line, outline] { outline->replace(line->points()); });
            add(series_.emplace_back(new QAreaSeries(outline)));
        }
        add(series_.emplace_back(line), trace.name);
    }
    applyColours();
}

void Plot::applyColours() {
    ChartView::applyColours();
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
    setAcross(content_.from, content_.to, content_.ticks);
    setHighest(highest, content_.formatY);
    chart()->legend()->setVisible(content_.withLegend && !hoverPixel_);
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

void Plot::drawForeground(QPainter* painter, const QRectF& /*rect*/) {
    const QRectF area = chart()->plotArea();
    painter->setFont(font());
    painter->setPen(isEnabled() ? theme().muted : theme().faint);
    for (const Mark& mark : content_.marks) {
        painter->fillRect(QRectF(pixelOf(mark.x) - 1, area.top(), 2, 6), painter->pen().color());
    }

    const QString hover = hoverText();
    // The latest mark is named; the others show theirs under the mouse.
    const QString latest = content_.marks.empty() ? "" : content_.marks.back().text;
    const QString caption = content_.caption + (latest.isEmpty() ? "" : tr(" · last mark: %1").arg(latest));
    if (!hover.isEmpty()) {
        painter->setPen(theme().text);
        painter->drawLine(QLineF(*hoverPixel_, area.top(), *hoverPixel_, area.bottom()));
    }
    drawCaption(*painter, hover.isEmpty() ? caption : hover);
}

void Plot::mouseMoveEvent(QMouseEvent* event) {
    hoverPixel_ = event->position().x();
    chart()->legend()->hide(); // The values under the mouse need its room.
    viewport()->update();
}

void Plot::leaveEvent(QEvent* /*event*/) {
    hoverPixel_.reset();
    chart()->legend()->setVisible(content_.withLegend);
    viewport()->update();
}

} // namespace headgate::ui
