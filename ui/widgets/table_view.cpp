#include "ui/widgets/table_view.h"

#include "ui/widgets/cell_delegate.h"
#include "ui/widgets/theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QScrollBar>

namespace headgate::ui {
namespace {

/// Draws titles exactly above their cells' text, with the sort mark beside the title rather than far from it.
class Header final : public QHeaderView {
public:
    explicit Header(const TableModel& model) : QHeaderView(Qt::Horizontal), model_(model) {
        setFont(fontOf(0.88, QFont::DemiBold));
        setFixedHeight(fontMetrics().height() + 11);
        setSectionsClickable(true);
        setSectionResizeMode(Fixed);
    }

protected:
    void paintSection(QPainter* painter, const QRect& rect, int column) const override {
        const ColumnLook& look = model_.look(column);
        QString title = look.title;
        if (column == model_.sortColumn()) {
            const QString mark = model_.sortOrder() == Qt::AscendingOrder ? "↑" : "↓";
            title = look.numeric ? mark + ' ' + title : title + ' ' + mark;
        }
        const int left = look.numeric ? 0 : CellDelegate::padding + (column == 0 ? CellDelegate::edge : 0);
        painter->setFont(font());
        painter->setPen(isEnabled() ? theme().muted : theme().faint);
        painter->drawText(
            rect.adjusted(left, 0, look.numeric ? -CellDelegate::padding : 0, 0),
            static_cast<int>(Qt::AlignVCenter | (look.numeric ? Qt::AlignRight : Qt::AlignLeft)), title);
    }

private:
    const TableModel& model_;
};

} // namespace

TableView::TableView(TableModel* model, const QString& name, const QString& accessibleName,
                     QVariantMap& preferences)
    : model_(model) {
    setObjectName(name);
    setAccessibleName(accessibleName);
    setHorizontalHeader(new Header(*model));
    setModel(model);
    setItemDelegate(new CellDelegate(this));
    setShowGrid(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(ExtendedSelection);
    setTabKeyNavigation(false);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerItem);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 12);
    setUpSorting(preferences);
    // A right click within a selection leaves the current index where it is.
    connect(this, &QAbstractItemView::pressed, this,
            [this](const QModelIndex& index) { currentId_ = model_->idAt(index.row()); });

    connect(model, &TableModel::aboutToReshape, this, &TableView::beforeReshape);
    connect(model, &TableModel::reshaped, this, &TableView::afterReshape);
    connect(model, &TableModel::aged, this, &TableView::repaintIfAged);
}

void TableView::setUpSorting(QVariantMap& preferences) {
    const QString key = objectName() + "/sort";
    if (const int saved = preferences.value(key).toInt(); saved != 0) {
        model_->sort(std::abs(saved) - 1, saved > 0 ? Qt::AscendingOrder : Qt::DescendingOrder);
    }
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, [this, key, &preferences](int column) {
        const bool descending = column == model_->sortColumn() ? model_->sortOrder() == Qt::AscendingOrder
                                                               : model_->look(column).numeric;
        model_->sort(column, descending ? Qt::DescendingOrder : Qt::AscendingOrder);
        preferences[key] = (model_->sortColumn() + 1) * (model_->sortOrder() == Qt::AscendingOrder ? 1 : -1);
        horizontalHeader()->viewport()->update();
    });
}

void TableView::setEmptyText(const QString& text) {
    emptyText_ = text;
    viewport()->update();
}

void TableView::showRemarks() {
    verticalHeader()->setDefaultSectionSize(2 * fontMetrics().height() + 11);
}

std::vector<std::int64_t> TableView::selectedIds(std::size_t most) const {
    std::vector<std::int64_t> ids;
    std::copy_n(selected_.begin(), std::min(most, selected_.size()), std::back_inserter(ids));
    std::ranges::sort(ids);
    return ids;
}

void TableView::selectId(std::int64_t id) {
    const int found = model_->rowOf(id);
    wanted_ = found < 0 ? id : 0;
    if (found >= 0) {
        selectionModel()->setCurrentIndex(model_->index(found, 0),
                                          QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
}

void TableView::selectIds(TableModel::Ids ids) {
    reshaping_ = true;
    selected_ = std::move(ids);
    const QItemSelection rows = rowsOfSelection();
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    reshaping_ = false;
    if (!rows.isEmpty()) {
        scrollTo(rows.front().topLeft());
    }
    model_->pin(selected_);
    viewport()->update();
    Q_EMIT selectionEdited();
}

void TableView::selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) {
    if (reshaping_) {
        return;
    }
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): QTableView's lists every selected cell.
    QAbstractItemView::selectionChanged(selected, deselected);
    selected_.clear();
    wanted_ = 0;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        for (int line = range.top(); line <= range.bottom(); ++line) {
            selected_.insert(model_->idAt(line));
        }
    }
    model_->pin(selected_);
    Q_EMIT selectionEdited();
}

void TableView::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    if (!reshaping_) {
        currentId_ = current.isValid() ? model_->idAt(current.row()) : 0;
        QTableView::currentChanged(current, previous);
        viewport()->update();
    }
}

void TableView::beforeReshape() {
    reshaping_ = true;
    topId_ = verticalScrollBar()->value() > 0 ? model_->idAt(rowAt(0)) : 0;
    selectionModel()->clearSelection();
}

QItemSelection TableView::rowsOfSelection() {
    std::vector<int> lines;
    if (std::ssize(selected_) * 50 > model_->rowCount()) {

        for (int line = 0; line < model_->rowCount(); ++line) {
            if (selected_.contains(model_->idAt(line))) {
                lines.push_back(line);
            }
        }
    } else {
        std::ranges::transform(selected_, std::back_inserter(lines),
                               [this](std::int64_t id) { return model_->rowOf(id); });
        std::erase(lines, -1);
        std::ranges::sort(lines);
    }
    if (lines.size() != selected_.size()) {
        std::erase_if(selected_, [this](std::int64_t id) { return !model_->contains(id); });
    }

    QItemSelection ranges;
    for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
        while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) {
            ++last;
        }
        ranges.append(QItemSelectionRange(model_->index(lines[first], 0),
                                          model_->index(lines[last], model_->columnCount() - 1)));
    }
    return ranges;
}

void TableView::afterReshape() {
    const std::size_t before = selected_.size();
    selectionModel()->select(rowsOfSelection(), QItemSelectionModel::ClearAndSelect);
    if (const int top = model_->rowOf(topId_);
        top >= 0 && std::abs(top - verticalScrollBar()->value()) < 50) {
        verticalScrollBar()->setValue(top);
    }
    reshaping_ = false;
    viewport()->update();
    if (selected_.size() != before) {
        Q_EMIT selectionEdited();
    }
    if (wanted_ != 0) {
        selectId(wanted_);
    }
}

// Most seconds nothing in view reads differently, and comparing costs far less than painting.
void TableView::repaintIfAged() {
    if (!isVisible()) {
        return;
    }
    const int first = std::max(0, rowAt(0));
    const int end = std::min(model_->rowCount(),
                             first + viewport()->height() / verticalHeader()->defaultSectionSize() + 1);
    std::size_t hash = 0;
    for (int line = first; line < end; ++line) {
        // Ids become long after a restore.
        if (const auto digits = static_cast<int>(std::to_string(model_->idAt(line)).size());
            digits > idDigits_) {
            idDigits_ = digits;
            fitColumns();
        }
        for (int column = 0; column < model_->columnCount(); ++column) {
            const Cell cell = model_->cell(model_->idAt(line), column);
            hash = qHashMulti(hash, cell.text, cell.remark);
        }
    }
    if (std::exchange(shownHash_, hash) != hash) {
        viewport()->update();
    }
}

void TableView::fitColumns() {
    const int digit = fontMetrics().horizontalAdvance('0');
    int spare = viewport()->width();
    int shares = 0;
    const auto fixedWidth = [&](int column) {
        const ColumnLook& look = model_->look(column);
        return std::max(look.width, look.holdsIds ? idDigits_ + 3 : 0) * digit + 6 +
               (column == 0 ? CellDelegate::edge : 0);
    };
    for (int column = 0; column < model_->columnCount(); ++column) {
        const int width = model_->look(column).width;
        spare -= width > 0 ? fixedWidth(column) : 0;
        shares -= std::min(width, 0);
    }
    for (int column = 0; column < model_->columnCount(); ++column) {
        if (model_->look(column).dispensable) {
            setColumnHidden(column, 2 * spare < viewport()->width() && column != model_->sortColumn());
        }
        spare += isColumnHidden(column) ? fixedWidth(column) : 0;
    }
    for (int column = 0; column < model_->columnCount(); ++column) {
        const int width = model_->look(column).width;
        const int size = width > 0 ? fixedWidth(column) : std::max(0, spare) * -width / shares;
        if (width < 0) {
            spare -= size;
            shares += width;
        }
        setColumnWidth(column, size);
    }
}

void TableView::paintEvent(QPaintEvent* event) {
    QPainter(viewport()).fillRect(event->rect(), theme().panel);
    QTableView::paintEvent(event);
    if (model_->rowCount() == 0 && model_->ready()) {
        QPainter painter(viewport());
        painter.setPen(theme().muted);
        painter.drawText(viewport()->rect().adjusted(24, 0, -24, -12), Qt::AlignCenter | Qt::TextWordWrap,
                         emptyText_);
    }
}

void TableView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    fitColumns();
}

void TableView::showEvent(QShowEvent* event) {
    QTableView::showEvent(event);
    // It paints its own ground, which spares painting the card and the window beneath it.
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    model_->setActive(true);
}

void TableView::hideEvent(QHideEvent* event) {
    QTableView::hideEvent(event);
    model_->setActive(false);
}

void TableView::focusInEvent(QFocusEvent* event) {
    QTableView::focusInEvent(event);
    const bool byKeyboard =
        event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    if (byKeyboard && selected_.empty() && model_->rowCount() > 0) {
        selectId(model_->idAt(std::max(0, rowAt(0))));
    }
    Q_EMIT selectionEdited();
}

bool TableView::foldByClick(const QMouseEvent& click) {
    const std::int64_t id = model_->idAt(rowAt(click.pos().y()));
    const std::optional<bool> folded = model_->cell(id, 0).folded;
    if (!folded.has_value() || click.button() != Qt::LeftButton ||
        click.pos().x() > CellDelegate::edge + CellDelegate::padding + CellDelegate::indent) {
        return false;
    }
    selectId(id);
    Q_EMIT foldAsked(id, !*folded);
    return true;
}

void TableView::mousePressEvent(QMouseEvent* event) {
    if (!foldByClick(*event)) {
        QTableView::mousePressEvent(event);
    }
}

void TableView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!foldByClick(*event)) {
        QTableView::mouseDoubleClickEvent(event);
    }
}

void TableView::keyPressEvent(QKeyEvent* event) {
    const bool sideways = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
    if (event->key() == Qt::Key_Escape && !selected_.empty()) {
        clearSelection();
    } else if (event->key() == Qt::Key_Down && selected_.empty() && model_->rowCount() > 0) {
        selectId(model_->idAt(std::max(0, rowAt(0))));
    } else if (sideways && model_->cell(currentId(), 0).folded.has_value()) {
        Q_EMIT foldAsked(currentId(), event->key() == Qt::Key_Left);
    } else if (sideways && model_->sortColumn() >= 0) {
        // These choose the column to sort by, as a click on its title does.
        const int step = event->key() == Qt::Key_Right ? 1 : model_->columnCount() - 1;
        int column = model_->sortColumn();
        do {
            column = event->modifiers().testFlag(Qt::ShiftModifier) ? column
                                                                    : (column + step) % model_->columnCount();
        } while (!model_->sortable(column));
        Q_EMIT horizontalHeader()->sectionClicked(column);
    } else {
        QTableView::keyPressEvent(event);
    }
}

} // namespace headgate::ui
