#pragma once

#include "models/core/base/time.h"

#include <QChartView>

#include <functional>

class QCategoryAxis;

namespace headgate::ui {

/// A chart in the console's colours, with Qt's own axes and legend. Its owner names the ticks.
class ChartView : public QChartView {
    Q_OBJECT

public:
    struct Mark {
        double x = 0;
        QString text; ///< May be empty.

        bool operator==(const Mark&) const = default;
    };

protected:
    ChartView();

    /// Adds a series on both axes. `name` is plain text; a series without one is not in the legend.
    void add(QAbstractSeries* series, const QString& name = {});

    void setAcross(double from, double to, const std::vector<Mark>& ticks);

    /// Scales the other axis from 0 to a round value. `format` spells its labels.
    void setHighest(double highest, const std::function<QString(double)>& format);

    /// Places the plot, and the legend in the line above it.
    void arrange();

    /// Draws plain text in the line above the plot, left of the legend.
    void drawCaption(QPainter& painter, const QString& text) const;

    virtual void applyColours();

    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    [[nodiscard]] int legendWidth() const;

    QCategoryAxis* across_;
    QCategoryAxis* up_;
    std::vector<Mark> ticksAcross_;
    std::vector<Mark> ticksUp_;
};

/// Returns about four round times within a span, in seconds since 1970, with their names.
std::vector<ChartView::Mark> timeTicks(Time from, Time to);

/// Seconds since 1970.
inline double secondsAt(Time time) {
    return std::chrono::duration<double>(time.time_since_epoch()).count();
}

} // namespace headgate::ui
