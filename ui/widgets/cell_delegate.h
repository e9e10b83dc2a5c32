#pragma once

#include <QStyledItemDelegate>

namespace headgate::ui {

/// Paints a Cell: plain text, perhaps with a dot, or a site's slots.
class CellDelegate final : public QStyledItemDelegate {
    Q_OBJECT

public:
    static constexpr int padding = 8;
    static constexpr int edge = 7; ///< Further padding at the table's left and right.

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
};

} // namespace headgate::ui
