#pragma once

#include "models/qt/tables/terms.h"
#include "ui/widgets/card.h"
#include "ui/widgets/theme.h"

#include <QKeyEvent>
#include <QPainter>

#include <functional>

namespace headgate::ui {

/// One figure, large, with a caption above and a remark below. A dash stands for a figure that is not known.
class Tile final : public QFrame {
public:
    Tile(const QString& name, const QString& caption, std::optional<Tone> dot = {})
        : caption_((new Label(caption, Tone::Muted))->elided()),
          value_((new Label("–"))->named(name)->strong(1.9)->elided()),
          remark_((new Label({}, Tone::Muted))->named(name + "Remark")->elided()),
          dot_(dot) {
        setObjectName(name + "Tile");
        setProperty("card", true);
        setAccessibleName(caption);
        setToolTip(termsTip(caption));
        caption_->setFont(fontOf(0.92));
        remark_->setFont(fontOf(0.92));
        caption_->setContentsMargins(dot ? 15 : 0, 0, 4, 0);
        setLayout(column({caption_, value_, remark_}, 0));
        layout()->setContentsMargins(15, 9, 10, 8);
    }

    /// What a click, Enter or Space does: it leads to the rows behind the figure.
    void leadTo(std::function<void()> go) {
        go_ = std::move(go);
        setFocusPolicy(Qt::TabFocus);
        setCursor(Qt::PointingHandCursor);
    }

    void setFigure(const QString& value, const QString& remark, Tone tone = Tone::Normal) {
        value_->setText(value);
        value_->setTone(tone);
        remark_->setText(remark);
    }

protected:
    void mouseReleaseEvent(QMouseEvent* event) override {
        if (event->button() == Qt::LeftButton && rect().contains(event->pos())) {
            go_();
        }
    }

    void mousePressEvent(QMouseEvent* event) override {
        event->setAccepted(event->button() == Qt::LeftButton);
    }

    void keyPressEvent(QKeyEvent* event) override {
        if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Space) {
            go_();
        } else {
            QFrame::keyPressEvent(event);
        }
    }

    void paintEvent(QPaintEvent* event) override {
        QFrame::paintEvent(event);
        QPainter painter(this);
        painter.setPen(theme().muted);
        painter.drawText(rect().adjusted(0, 7, -8, 0), Qt::AlignRight | Qt::AlignTop,
                         focusPolicy() == Qt::NoFocus ? "" : "›");
        if (dot_) {
            painter.setRenderHint(QPainter::Antialiasing);
            painter.setPen(Qt::NoPen);
            painter.setBrush(isEnabled() ? theme().of(*dot_) : theme().faint);
            painter.drawRoundedRect(QRectF(caption_->x(), caption_->geometry().center().y() - 3.5, 9, 9), 2,
                                    2);
        }
    }

private:
    std::function<void()> go_ = [] {};
    Label* caption_;
    Label* value_;
    Label* remark_;
    std::optional<Tone> dot_;
};

} // namespace headgate::ui
