#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/labels.h"

class QHBoxLayout;
class QToolButton;

namespace headgate::ui {

/// Says what is wrong, most urgent first, and offers what fits. Hidden while all is well.
class Banner final : public QFrame {
    Q_OBJECT

public:
    explicit Banner(ConsoleContext& context);

    /// Shows the worst trouble that is not snoozed, or the one that the operator has stepped to.
    void refresh();

    /// Shows this trouble alone, or nothing.
    void setTrouble(const TroubleView* trouble);
    /// Presses the button that deals with the trouble.
    void act();

    /// Presses the button that shows what the trouble is about.
    void look();

private:
    struct Remedy {
        QString text;
        std::function<void()> run;
    };

    [[nodiscard]] std::vector<Remedy> remediesFor(const Diagnosis& diagnosis) const;
    [[nodiscard]] Remedy looking(const Diagnosis& diagnosis) const;
    void offer(const Diagnosis& diagnosis);

    ConsoleContext& context_;
    Label* text_;
    QToolButton* next_;
    QHBoxLayout* remedies_;
    std::size_t index_ = 0;
    std::optional<std::pair<Trouble, std::string>> shown_;
};

} // namespace headgate::ui
