#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/labels.h"

class QProgressBar;

namespace headgate::ui {

/// A gate's name, how much of its budget is used, and who has paused it.
class GateGauge final : public QWidget {
    Q_OBJECT

public:
    GateGauge(ConsoleContext& context, Gate gate);

    void refresh();
    /// Whether the gate itself is paused, rather than everything.
    [[nodiscard]] bool paused() const;

protected:
    void mousePressEvent(QMouseEvent* event) override;

private:
    ConsoleContext& context_;
    Gate gate_;
    Label* control_;
    QProgressBar* bar_;
    Label* figures_;
};

} // namespace headgate::ui
