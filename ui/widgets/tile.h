#pragma once

#include "ui/widgets/card.h"
#include "ui/widgets/theme.h"

#include <QPainter>

namespace headgate::ui {

/// One figure, large, with a caption above and a remark below. A dash stands for a figure that is not known.
class Tile final : public QFrame {
public:
    Tile(const QString& name, const QString& caption, std::optional<Tone> dot = {})
        : caption_((new Label(caption, Tone::Muted))->elided()),
          value_((new Label("–"))->named(name)->strong(1.9)->elided()),
          remark_((new Label({}, Tone::Muted))->named(name + "Remark")->elided()),
          dot_(dot) {
        setProperty("card", true);
        setAccessibleName(caption);
        caption_->setFont(fontOf(0.92));
        remark_->setFont(fontOf(0.92));
        caption_->setContentsMargins(dot ? 15 : 0, 0, 0, 0);
        setLayout(column({caption_, value_, remark_}, 0));
        layout()->setContentsMargins(15, 9, 10, 8);
    }

    void setFigure(const QString& value, const QString& remark, Tone tone = Tone::Normal) {
        value_->setText(value);
        value_->setTone(tone);
        remark_->setText(remark);
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QFrame::paintEvent(event);
        if (dot_) {
            QPainter painter(this);
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(isEnabled() ? theme().of(*dot_) : theme().faint);
            painter.drawRoundedRect(QRectF(caption_->x(), caption_->geometry().center().y() - 3.5, 9, 9), 2,
                                    2);
        }
    }

private:
    Label* caption_;
    Label* value_;
    Label* remark_;
    std::optional<Tone> dot_;
};

} // namespace headgate::ui
