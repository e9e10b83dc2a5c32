#pragma once

#include "ui/widgets/labels.h"

#include <QBoxLayout>
#include <QFrame>

namespace headgate::ui {

constexpr int gap = 12;

/// A panel with a title, controls to its right, and a body below.
class Card : public QFrame {
    Q_OBJECT

public:
    explicit Card(const QString& title);

    [[nodiscard]] Label* title() const { return title_; }

    [[nodiscard]] QVBoxLayout* body() const { return body_; }

    void addControls(const QList<QWidget*>& controls);

    /// A table runs to the card's edges.
    void addTable(QWidget* table);

protected:
    /// In a narrow card, the controls go below the title.
    bool event(QEvent* event) override;

private:
    Label* title_;
    QBoxLayout* header_ = new QBoxLayout(QBoxLayout::LeftToRight);
    QHBoxLayout* controls_ = new QHBoxLayout;
    QVBoxLayout* body_ = new QVBoxLayout;
};

/// Lays out widgets in a row or a column. A null widget is a stretch.
QHBoxLayout* row(const QList<QWidget*>& widgets, int spacing = 8);
QVBoxLayout* column(const QList<QWidget*>& widgets, int spacing = 8);

/// A widget around a layout, for where only a widget will do.
QWidget* holding(QLayout* layout);

} // namespace headgate::ui
