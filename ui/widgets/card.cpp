#include "ui/widgets/card.h"

#include <QEvent>

namespace headgate::ui {
namespace {

constexpr int inset = 15;

template <class Layout>
Layout* filled(const QList<QWidget*>& widgets, int spacing) {
    auto* layout = new Layout;
    layout->setContentsMargins({});
    layout->setSpacing(spacing);
    for (QWidget* widget : widgets) {
        if (widget) {
            layout->addWidget(widget);
        } else {
            layout->addStretch(1);
        }
    }
    return layout;
}

} // namespace

Card::Card(const QString& title) : title_((new Label(title))->strong(1.05)->elided()) {
    setProperty("card", true);
    setAccessibleName(title);
    title_->setMinimumHeight(26);
    header_->setContentsMargins(inset, 7, 10, 2);
    header_->setSpacing(6);
    header_->addWidget(title_, 1);
    controls_->setSpacing(4);
    header_->addLayout(controls_);
    body_->setContentsMargins(inset, 2, inset, 10);
    body_->setSpacing(6);
    auto* layout = column({}, 0);
    layout->addLayout(header_);
    layout->addLayout(body_, 1);
    setLayout(layout);
}

void Card::addControls(const QList<QWidget*>& controls) {
    for (QWidget* control : controls) {
        controls_->addWidget(control);
    }
}

bool Card::event(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        constexpr int enoughOfATitle = 150;
        const int titleWidth =
            std::min(enoughOfATitle, title_->fontMetrics().horizontalAdvance(title_->text()));
        const bool narrow = width() - 2 * inset < titleWidth + controls_->minimumSize().width();
        if (const auto direction = narrow ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight;
            direction != header_->direction()) {
            header_->setDirection(direction);
            header_->setStretch(0, narrow ? 0 : 1);
            header_->setAlignment(controls_, narrow ? Qt::AlignLeft : Qt::Alignment());
        }
    }
    return QFrame::event(event);
}

void Card::addTable(QWidget* table) {
    body_->setContentsMargins(0, 0, 0, 4);
    body_->addWidget(table, 1);
}

QHBoxLayout* row(const QList<QWidget*>& widgets, int spacing) {
    return filled<QHBoxLayout>(widgets, spacing);
}

QVBoxLayout* column(const QList<QWidget*>& widgets, int spacing) {
    return filled<QVBoxLayout>(widgets, spacing);
}

QWidget* holding(QLayout* layout) {
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

} // namespace headgate::ui
