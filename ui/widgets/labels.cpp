#include "ui/widgets/labels.h"

#include "models/qt/tables/terms.h"
#include "ui/widgets/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

namespace headgate::ui {

Label::Label(const QString& text, Tone tone) {
    setTextFormat(Qt::PlainText);
    setText(text);
    setTone(tone);
}

void Label::setTone(Tone tone) {
    setStyleProperty(this, "role",
                     tone == Tone::Muted     ? "muted"
                     : tone == Tone::Warning ? "warning"
                     : tone == Tone::Danger  ? "danger"
                                             : "normal");
}

Label* Label::named(const QString& name) {
    setObjectName(name);
    return this;
}

Label* Label::strong(double scale) {
    setFont(fontOf(scale, QFont::DemiBold));
    return this;
}

Label* Label::wrapped() {
    setWordWrap(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    return this;
}

Label* Label::elided() {
    elided_ = true;
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return this;
}

QSize Label::minimumSizeHint() const {
    return elided_ ? QSize(0, fontMetrics().height()) : QLabel::minimumSizeHint();
}

int Label::heightForWidth(int width) const {
    constexpr std::size_t mostKept = 8;
    if (std::tuple now{text(), font(), contentsMargins()};
        now != heightsAreFor_ || heights_.size() > mostKept) {
        heightsAreFor_ = std::move(now);
        heights_.clear();
    }
    const auto known = heights_.find(width);
    return known != heights_.end() ? known->second : heights_[width] = QLabel::heightForWidth(width);
}

void Label::paintEvent(QPaintEvent* event) {
    if (!elided_) {
        QLabel::paintEvent(event);
        return;
    }
    QPainter painter(this);
    style()->drawItemText(
        &painter, contentsRect(), static_cast<int>(alignment().toInt()), palette(), isEnabled(),
        fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()), foregroundRole());
}

bool Label::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty()) {
        // A heading or a caption is short, and its terms are explained.
        QStringList lines = text().size() < 40 ? explainTermsIn(text()) : QStringList();
        if (elided_ && fontMetrics().horizontalAdvance(text()) > contentsRect().width()) {
            lines.prepend(text());
        }
        if (!lines.empty()) {
            QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTip(lines.join('\n')),
                               this);
            return true;
        }
    }
    return QLabel::event(event);
}

QToolButton* plainButton(const QString& name, const QString& text, const std::function<void()>& run) {
    auto* button = named(new QToolButton, name + "Button", QString(text).remove("…"));
    button->setText(text);
    button->setFocusPolicy(Qt::TabFocus);
    QObject::connect(button, &QToolButton::clicked, button, run);
    return button;
}

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
    if (widget->property(name) == value) {
        return;
    }
    widget->setProperty(name, value);
    // Polishing early would make the style sheet remember, and later restore, a font that is not final.
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

} // namespace headgate::ui
