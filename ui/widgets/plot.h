#pragma once

#include "models/qt/tables/cell.h"
#include "ui/widgets/chart_view.h"

#include <functional>

class QLineSeries;

namespace headgate::ui {

/// One strip of a chart over time. Its caption gives way to the values under the mouse.
class Plot final : public ChartView {
    Q_OBJECT

public:
    enum class Style { Area, Line, Dashed };

    struct Trace {
        Tone tone;
        Style style;
        QString name; ///< For the legend.
    };

    struct Content {
        QString caption;
        double from = 0;
        double to = 1;
        std::vector<QList<QPointF>> points; ///< One list for each trace. A value holds until the next point.
        std::vector<Mark> marks;
        std::vector<Mark> ticks; ///< Labels below the plot.
        std::function<QString(double y)> formatY;
        std::function<QString(double x)> describeAt;
        bool withLegend = true;
    };

    explicit Plot(std::vector<Trace> traces);

    void setContent(Content content);

    [[nodiscard]] const Content& content() const { return content_; }

    /// What is shown for the point under the mouse.
    [[nodiscard]] QString hoverText() const;

protected:
    void drawForeground(QPainter* painter, const QRectF& rect) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void applyColours() override;

private:
    [[nodiscard]] double pixelOf(double x) const;

    std::vector<Trace> traces_;
    std::vector<QLineSeries*> lines_;
    std::vector<QAbstractSeries*> series_;
    Content content_;
    std::optional<double> hoverPixel_;
};

} // namespace headgate::ui
