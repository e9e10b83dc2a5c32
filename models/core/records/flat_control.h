#pragma once

#include "models/core/records/control.h"

namespace headgate {

/// A control with the values of every effect side by side, as the table `controls` and the API's JSON have
/// them.
struct FlatControl {
    explicit FlatControl(const Control& control);

    [[nodiscard]] Control toControl() const;

    Control common; ///< The effect of this control is not used.
    ControlKind kind;
    std::optional<LimitKind> limitKind;
    int value = 0;
    RollingWindow starts;
    std::optional<Time> drainedAt;
    Sweep sweep;
    std::string subject;
    std::string commit;
    bool productionOnly = false;
    std::optional<RolloutId> rollout;
};

} // namespace headgate
