#pragma once

#include "ui/widgets/chart_view.h"

class QStackedBarSeries;

namespace headgate::ui {

/// Stacked bars. Each tells its values under the mouse.
class BarChart final : public ChartView {
    Q_OBJECT

public:
    struct Set {
        QString name;
        std::function<QColor()> colour; ///< It is asked again when the theme changes.
        QList<double> values;
    };

    struct Content {
        std::vector<Set> sets;
        QStringList barNames;
        std::vector<Mark> ticks; ///< Bar 0 stands at 0.
        std::function<QString(double)> format;

        /// Returns bars of one step each, from a round time before `from`, with no sets yet.
        static Content overTime(Time from, Time to, Duration step);
    };

    BarChart();

    void setContent(Content content);

    [[nodiscard]] const Content& content() const { return content_; }

protected:
    void applyColours() override;

private:
    QStackedBarSeries* series_;
    Content content_;
};

/// Returns the round time at which the bars of a span begin.
inline Time firstBarAt(Time from, Duration step) {
    return from - from.time_since_epoch() % step;
}

} // namespace headgate::ui
