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

    void refresh();
    /// Presses the button that deals with the trouble.
    void act();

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
