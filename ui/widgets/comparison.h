#pragma once

#include "models/simulation/simulation_result.h"
#include "ui/widgets/labels.h"

#include <QBoxLayout>

namespace headgate::ui {

class Plot;

/// Two simulated runs side by side, as figures and as charts.
class Comparison final : public QWidget {
    Q_OBJECT

public:
    Comparison();

    void setRuns(const SimulationResult& today, const SimulationResult& changed);
    void clear();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void draw(Plot* plot, const QString& caption, int Curve::Point::* figure, const SimulationResult& today,
              const SimulationResult& changed);

    QBoxLayout* halves_ = new QBoxLayout(QBoxLayout::LeftToRight);
    std::vector<std::array<Label*, 2>> cells_;
    Plot* running_;
    Plot* waiting_;
};

} // namespace headgate::ui
