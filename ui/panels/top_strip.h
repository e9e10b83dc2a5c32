#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/labels.h"

namespace headgate::ui {

/// What is always in view: where we are, who leads, how old the data is, and the two emergency stops.
class TopStrip final : public QFrame {
    Q_OBJECT

public:
    explicit TopStrip(ConsoleContext& context);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();

    ConsoleContext& context_;
    Label* status_;
    Label* pause_;
    QToolButton* trouble_;
    QToolButton* pauseAll_;
    QToolButton* resumeAll_;
    QList<QWidget*> dispensable_; ///< These give way in a narrow window.
};

} // namespace headgate::ui
