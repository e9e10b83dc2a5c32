#pragma once

#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

#include <QListWidget>
#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace headgate::ui {

/// The list of pages, each with a figure beside its name.
class Navigation final : public QListWidget {
public:
    Navigation() {
        named(this, "navigation", tr("Pages"));
        setItemDelegate(new Delegate(this));
        setFixedWidth(fontMetrics().horizontalAdvance("Hand-over") + 80);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }

    /// None is shown for 0.
    void setCount(int page, int count, bool ofFailures) {
        item(page)->setData(countRole, count);
        item(page)->setData(failuresRole, ofFailures && count > 0);
        item(page)->setToolTip(ofFailures && count > 0 ? tr("Something here still fails") : QString());
    }

protected:
    /// Only the press counts. Leaving a page can hide its entry, which moves another under the pointer.
    void mousePressEvent(QMouseEvent* event) override {
        if (const QModelIndex index = indexAt(event->pos());
            index.isValid() && event->button() == Qt::LeftButton) {
            setCurrentIndex(index);
            Q_EMIT clicked(index);
        }
    }

    void mouseMoveEvent(QMouseEvent* /*event*/) override {}

    void mouseReleaseEvent(QMouseEvent* /*event*/) override {}

    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override {}

private:
    static constexpr int countRole = Qt::UserRole;
    static constexpr int failuresRole = Qt::UserRole + 1;

    class Delegate final : public QStyledItemDelegate {
    public:
        using QStyledItemDelegate::QStyledItemDelegate;

        [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                     const QModelIndex& /*index*/) const override {
            return {100, option.fontMetrics.height() + 19};
        }

        void paint(QPainter* painter, const QStyleOptionViewItem& option,
                   const QModelIndex& index) const override {
            const bool current = option.state.testFlag(QStyle::State_Selected);
            painter->save();
            if (current) {
                painter->setRenderHint(QPainter::Antialiasing);
                painter->setPen(option.widget->hasFocus() ? QPen(theme().inProgress) : QPen(Qt::NoPen));
                painter->setBrush(theme().raised);
                painter->drawRoundedRect(QRectF(option.rect).adjusted(8.5, 2.5, -8.5, -2.5), 5, 5);
            }
            const QRect area = option.rect.adjusted(20, 0, -16, 0);
            painter->setPen(current ? theme().text : theme().muted);
            painter->setFont(fontOf(1.03, current ? QFont::DemiBold : QFont::Normal));
            painter->drawText(area, Qt::AlignVCenter, index.data().toString());
            if (const int count = index.data(countRole).toInt(); count > 0) {
                painter->setPen(index.data(failuresRole).toBool() ? theme().of(Tone::Danger) : theme().muted);
                painter->setFont(fontOf(0.88));
                painter->drawText(area, Qt::AlignVCenter | Qt::AlignRight, QString::number(count));
            }
            painter->restore();
        }
    };
};

} // namespace headgate::ui
