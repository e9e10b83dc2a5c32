#pragma once

#include "models/core/insight/release_figures.h"
#include "ui/context/console_context.h"
#include "ui/widgets/card.h"

class QComboBox;

namespace headgate::ui {

class BarChart;
class Tile;

/// A chart of how builds went over a span, and the tiles that sum that span up.
class Trends final : public Card {
    Q_OBJECT

public:
    explicit Trends(ConsoleContext& context);

    /// The owner places them.
    [[nodiscard]] QList<QWidget*> tiles() const;

    void setSpan(Time from, Time to);

private:
    void draw();
    void showReleases(const ReleaseFigures& releases);

    ConsoleContext& context_;
    QComboBox* measure_;
    BarChart* chart_;
    Tile* deploys_;
    Tile* duration_;
    Tile* toLive_;
    Tile* bad_;
    Tile* recovery_;
    Time from_;
    Time to_;
    std::vector<TrendStep> steps_;
    LatestJob reading_;
    LatestJob counting_;
};

} // namespace headgate::ui
