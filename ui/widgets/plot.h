#pragma once

#include "models/qt/tables/cell.h"

#include <QChartView>

class QLineSeries;
class QValueAxis;

namespace headgate::ui {

/// One strip of a chart over time. Qt Charts draws the series; the captions are drawn here, as plain text,
/// because its own labels take theirs for HTML.
class Plot final : public QChartView {
    Q_OBJECT

public:
    enum class Style { Area, Line, Dashed };

    struct Trace {
        Tone tone;
        Style style;
    };

    struct Mark {
        double x = 0;
        QString text; ///< May be empty.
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
    };

    Plot(std::vector<Trace> traces, bool withTicks);

    void setContent(Content content);

    [[nodiscard]] const Content& content() const { return content_; }

    /// What is shown for the point under the mouse.
    [[nodiscard]] QString hoverText() const;

protected:
    void drawForeground(QPainter* painter, const QRectF& rect) override;
    void drawBackground(QPainter* painter, const QRectF& rect) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void applyColours();
    void drawScale(QPainter& painter) const;
    void drawMarks(QPainter& painter) const;
    [[nodiscard]] double pixelOf(double x) const;

    std::vector<Trace> traces_;
    std::vector<QLineSeries*> lines_;
    std::vector<QAbstractSeries*> series_;
    QValueAxis* across_;
    QValueAxis* up_;
    bool withTicks_;
    double top_ = 1;
    Content content_;
    std::optional<double> hoverPixel_;
};

} // namespace headgate::ui
