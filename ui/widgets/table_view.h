#pragma once

#include "models/qt/tables/table_model.h"

#include <QTableView>

namespace headgate::ui {

/// Shows a TableModel. Its selection is a set of ids, so an action meant for one build never lands on
/// another that has moved into its row.
class TableView final : public QTableView {
    Q_OBJECT

public:
    /// `preferences` keeps the sort order under the view's name.
    TableView(TableModel* model, const QString& name, const QString& accessibleName,
              QVariantMap& preferences);

    /// Says what to do next when there are no rows.
    void setEmptyText(const QString& text);

    /// Makes room in each row for the remarks of its cells.
    void showRemarks();

    /// Of the selected rows, the one that was last clicked or moved to; 0 if there is none.
    [[nodiscard]] std::int64_t currentId() const { return selected_.contains(currentId_) ? currentId_ : 0; }

    /// Up to `most` of them, in rising order.
    [[nodiscard]] std::vector<std::int64_t> selectedIds(std::size_t most = SIZE_MAX) const;

    [[nodiscard]] std::size_t selectedCount() const { return selected_.size(); }

    /// Selects this row alone, as soon as it is there.
    void selectId(std::int64_t id);
    /// Selects those of these rows that are there, and scrolls to the first.
    void selectIds(TableModel::Ids ids);

Q_SIGNALS:
    void selectionEdited();
    /// The mark of a heading was clicked, or Left or Right pressed on it.
    void foldAsked(std::int64_t id, bool folded);

protected:
    void selectionChanged(const QItemSelection& selected, const QItemSelection& deselected) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void setUpSorting(QVariantMap& preferences);
    void fitColumns();
    void beforeReshape();
    void afterReshape();
    [[nodiscard]] QItemSelection rowsOfSelection();
    void repaintIfAged();
    /// Returns whether the click was on the mark of a heading.
    bool foldByClick(const QMouseEvent& click);

    TableModel* model_;
    QString emptyText_;
    TableModel::Ids selected_;
    std::int64_t wanted_ = 0;
    std::int64_t topId_ = 0;
    bool reshaping_ = false;
    std::int64_t currentId_ = 0;
    int idDigits_ = 0;
    std::size_t shownHash_ = 0;
};

} // namespace headgate::ui
