#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/card.h"

class QToolButton;

namespace headgate::ui {

class GateGauge;

/// The rollouts that run or are paused, the gates that have work, and the next window. Hidden while there is
/// none of those.
class UnderWay final : public Card {
    Q_OBJECT

public:
    explicit UnderWay(ConsoleContext& context);

    void refresh();

private:
    struct RolloutRow {
        QWidget* whole;
        Label* title;
        Label* standing;
        RolloutId shown;
    };

    struct GateRow {
        Gate gate;
        QWidget* whole;
        GateGauge* gauge;
        QToolButton* run;
        QToolButton* resume;
    };

    // Each returns whether it shows anything.
    bool showRollouts();
    bool showGates();
    bool showWindow();

    ConsoleContext& context_;
    std::array<RolloutRow, 2> rollouts_{};
    std::vector<GateRow> gates_;
    Label* folded_;
    QToolButton* window_;
};

} // namespace headgate::ui
