#include "ui/widgets/cell_delegate.h"

#include "models/qt/tables/table_model.h"
#include "ui/widgets/theme.h"

#include <QAbstractItemView>
#include <QPainter>

namespace headgate::ui {
namespace {

void paintFoldMark(QPainter& painter, QPointF centre, bool folded) {
    const QPolygonF mark =
        folded ? QPolygonF({{-2, -4}, {3, 0}, {-2, 4}}) : QPolygonF({{-4, -2}, {4, -2}, {0, 3}});
    painter.setBrush(theme().muted);
    painter.drawPolygon(mark.translated(centre));
}

/// Returns false if the blocks would not fit, and figures should be shown instead.
bool paintSlots(QPainter& painter, const QRect& area, const Slots& blocks, bool enabled) {
    const int count = std::max(blocks.cap, blocks.inProgress + blocks.queued);
    const int pitch = std::min(19, (area.width() + 3) / std::max(1, count));
    if (pitch < 7) {
        return false;
    }
    for (int i = 0; i < count; ++i) {
        const bool held = i < blocks.inProgress + blocks.queued;
        const QColor colour = i < blocks.inProgress ? theme().inProgress : theme().queued;
        painter.setBrush(!held ? theme().outline : enabled ? colour : theme().faint);
        painter.drawRoundedRect(QRectF(area.left() + i * pitch, area.center().y() - 5, pitch - 3, 11), 2, 2);
    }
    return true;
}

} // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const auto cell = index.data(TableModel::cellRole).value<Cell>();
    const bool enabled = option.state.testFlag(QStyle::State_Enabled);
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme().selection);
    }
    painter->fillRect(option.rect.adjusted(0, 0, 0, 1 - option.rect.height()), theme().line);
    const auto* view = qobject_cast<const QAbstractItemView*>(option.widget);
    if (index.column() == 0 && view && view->hasFocus() && view->currentIndex().row() == index.row()) {
        painter->fillRect(option.rect.adjusted(0, 1, 3 - option.rect.width(), 0), theme().inProgress);
    }

    QRect area = option.rect.adjusted(padding + (index.column() == 0 ? edge : 0), 1, -padding, 0);
    area.setLeft(area.left() + (cell.indented || cell.folded.has_value() ? indent : 0));
    if (cell.heading) {
        painter->setFont(fontOf(1, QFont::DemiBold));
    }
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    if (cell.folded.has_value()) {
        paintFoldMark(*painter, QPointF(area.left() - indent + 4, area.center().y() + 1), *cell.folded);
    }
    QRect below = area;
    if (!cell.remark.isEmpty()) {
        const int line = option.fontMetrics.height();
        area = QRect(area.left(), area.center().y() - line, area.width(), line);
        below = area.translated(0, line + 1);
    }
    if (cell.dot || cell.series) {
        painter->setBrush(!enabled   ? theme().faint
                          : cell.dot ? theme().of(*cell.dot)
                                     : colourOfSeries(*cell.series));
        painter->drawRoundedRect(QRectF(area.left(), area.center().y() - 3.5, 8, 8), 2, 2);
        area.setLeft(area.left() + 15);
    }
    if (const double length = std::max(0, area.width() - 50) * cell.bar.value_or(0); cell.bar) {
        painter->setBrush(enabled ? theme().inProgress : theme().faint);
        painter->drawRoundedRect(QRectF(area.left(), area.center().y() - 4, std::max(1.0, length), 10), 2, 2);
        area.setLeft(area.left() + static_cast<int>(length) + 8);
    }
    for (int left = area.left(); const Tone mark : cell.marks) {
        painter->setBrush(enabled && mark != Tone::Muted ? theme().of(mark) : theme().faint);
        // A failure is also taller, for those who cannot tell red from green.
        const int height = mark == Tone::Danger ? 15 : 11;
        painter->drawRoundedRect(
            QRectF(std::exchange(left, left + 9), area.center().y() + 7 - height, 6, height), 2, 2);
    }
    if (cell.marks.empty() && (!cell.blocks || !paintSlots(*painter, area, *cell.blocks, enabled))) {
        painter->setPen(enabled ? theme().of(cell.tone) : theme().faint);
        paintText(*painter, area, cell, (index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight) != 0);
    }
    if (!cell.remark.isEmpty()) {
        below.setLeft(area.left());
        painter->setPen(enabled ? theme().muted : theme().faint);
        paintText(*painter, below, {cell.remark}, false);
    }
    painter->restore();
}

void CellDelegate::paintText(QPainter& painter, const QRect& area, const Cell& cell, bool alignRight) const {
    // Shaping is the slowest part, and Latin letters read well without it.
    if (std::ranges::all_of(cell.text,
                            [](QChar letter) { return letter.unicode() < 0x100 || letter.isPunct(); })) {
        QFont plain = painter.font();
        plain.setStyleStrategy(QFont::PreferNoShaping);
        painter.setFont(plain);
    }
    const QString key =
        QStringLiteral("%1 %2 %3 ").arg(qHash(painter.font())).arg(area.width()).arg(cell.nameLength) +
        cell.text;
    QStaticText* text = laidOut_.object(key);
    if (!text) {
        text = new QStaticText;
        text->setTextFormat(Qt::PlainText);
        const auto layOut = [&](QString line) {
            text->setText(line.replace('\n', ' '));
            text->prepare(painter.combinedTransform(), painter.font());
        };
        constexpr qsizetype moreThanFits = 400;
        layOut(cell.text.left(moreThanFits));
        if (text->size().width() > area.width()) {
            layOut(shortened(cell, painter.fontMetrics(), area.width()));
        }
        laidOut_.insert(key, text);
    }
    const QSize size = text->size().toSize();
    painter.drawStaticText(alignRight ? area.right() + 1 - size.width() : area.left(),
                           area.top() + (area.height() - size.height()) / 2, *text);
}

QString shortened(const Cell& cell, const QFontMetrics& metrics, int width) {
    QString fitted = metrics.elidedText(cell.text, Qt::ElideRight, width);
    // With the mark straight after it, a whole name would look like the start of a longer one.
    if (cell.nameLength == 0 || fitted == cell.text || fitted.size() > cell.nameLength + 3) {
        return fitted;
    }
    return metrics.elidedText(cell.text.left(cell.nameLength), Qt::ElideMiddle, width);
}

} // namespace headgate::ui
