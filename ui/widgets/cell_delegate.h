#pragma once

#include "models/qt/tables/cell.h"

#include <QCache>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace headgate::ui {

/// Paints a Cell: plain text, perhaps with a dot, or a site's slots.
class CellDelegate final : public QStyledItemDelegate {
    Q_OBJECT

public:
    static constexpr int padding = 8;
    static constexpr int edge = 7; ///< Further padding at the table's left and right.

    static constexpr int indent = 14; ///< Also the room for the mark of a heading that folds.

    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;

private:
    void paintText(QPainter& painter, const QRect& area, const Cell& cell, bool alignRight) const;

    /// By font, room and text. Laying text out is most of the work of painting a table.
    mutable QCache<QString, QStaticText> laidOut_{2000};
};

/// A cell's text as it fits. A site's name stays whole if it can; if not, it loses its middle, since names
/// often differ only at their ends.
QString shortened(const Cell& cell, const QFontMetrics& metrics, int width);

} // namespace headgate::ui
