#pragma once

#include "models/core/insight/release_views.h"

#include <QWidget>

namespace headgate::ui {

/// A rollout's waves as they fill: a square for each site or, in a large wave, for several.
class WaveGrid final : public QWidget {
    Q_OBJECT

public:
    WaveGrid();

    void setRollout(RolloutView view);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] int perRow() const;
    [[nodiscard]] std::vector<TargetState> squaresOf(int wave) const;
    [[nodiscard]] int heightOf(int wave) const;
    void fit();

    RolloutView view_;
};

} // namespace headgate::ui
