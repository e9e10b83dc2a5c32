#pragma once

#include "ui/widgets/card.h"

namespace headgate::ui {

/// A card of a few lines, each with a name, a description and its own buttons.
class SettingList final : public Card {
public:
    using Card::Card;

    void addLine(const QString& name, const QString& description, const QList<QWidget*>& controls) {
        Label* title = (new Label(name))->elided();
        title->setFixedWidth(150);
        title->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        title->setMinimumHeight(26);
        for (QWidget* control : controls) {
            control->setAccessibleDescription(name);
        }
        auto* line =
            row(QList<QWidget*>{title, (new Label(description, Tone::Muted))->elided()} + controls, 6);
        line->setStretch(1, 1);
        body()->setContentsMargins(15, 2, 10, 8);
        body()->setSpacing(4);
        body()->addWidget(holding(line));
    }

    void clear() {
        while (const std::unique_ptr<QLayoutItem> line{body()->takeAt(0)}) {
            line->widget()->setParent(nullptr);
            line->widget()->deleteLater();
        }
    }
};

} // namespace headgate::ui
