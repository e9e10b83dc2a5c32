#pragma once

#include "models/qt/tables/live_model.h"

namespace headgate {

/// A table of rows that are worked out rather than stored, and are replaced whole. A row is known by its
/// name, so a selection outlives that.
template <class Row>
class ListModel final : public TableModel {
public:
    struct Spec {
        std::vector<Column<Row>> columns;
        int sortColumn = 0; ///< Descending at first. With -1, rows stay in the order given.
        std::string (*nameOf)(const Row&) = nullptr;
        /// If given, a selected row that is no longer among the rows stays, changed by this, after all
        /// others.
        void (*whenLeftOver)(Row&) = nullptr;
    };

    ListModel(FiguresWatcher& watcher, Spec spec, QObject* parent)
        : TableModel(parent), watcher_(watcher), spec_(std::move(spec)) {
        connect(&watcher.session(), &Session::refreshed, this, &TableModel::aged);
    }

    void setRows(const std::vector<Row>& rows) {

        std::erase_if(rows_, [this](const auto& entry) { return !pins_.contains(entry.first); });
        for (auto& [id, leftOver] : rows_) {
            spec_.whenLeftOver(leftOver.row);
            leftOver.place = std::ssize(rows);
        }
        for (std::int64_t place = 0; const Row& row : rows) {
            rows_.insert_or_assign(ids_.try_emplace(spec_.nameOf(row), std::ssize(ids_) + 1).first->second,
                                   Placed{row, place++});
        }
        rebuild();
    }

    [[nodiscard]] const Row* find(std::int64_t id) const {
        return rows_.contains(id) ? &rows_.at(id).row : nullptr;
    }

    /// Returns the first of these rows or, if there is none, the first of the table.
    [[nodiscard]] const Row* firstOf(const std::vector<std::int64_t>& selected) const {
        return find(selected.empty() ? idAt(0) : selected.front());
    }

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(spec_.columns.size());
    }

    [[nodiscard]] const ColumnLook& look(int column) const override { return columnAt(column).look; }

    [[nodiscard]] Cell cell(std::int64_t id, int column) const override {
        return find(id) ? columnAt(column).cell(watcher_.cells(), *find(id)) : Cell{};
    }

    [[nodiscard]] bool sortable(int column) const override {
        return column >= 0 && column < columnCount() && columnAt(column).key;
    }

    [[nodiscard]] int sortColumn() const override { return spec_.sortColumn; }

    [[nodiscard]] Qt::SortOrder sortOrder() const override { return sortOrder_; }

    void sort(int column, Qt::SortOrder order) override {
        if (sortable(column)) {
            spec_.sortColumn = column;
            sortOrder_ = order;
            rebuild();
        }
    }

    void setActive(bool /*active*/) override {}

    void pin(Ids ids) override { pins_ = spec_.whenLeftOver ? std::move(ids) : Ids(); }

private:
    struct Placed {
        Row row;
        std::int64_t place = 0;
    };

    [[nodiscard]] const Column<Row>& columnAt(int column) const {
        return spec_.columns.at(static_cast<std::size_t>(column));
    }

    void rebuild() {
        const CellContext cells = watcher_.cells();
        Ordering ordering(sortOrder_ == Qt::DescendingOrder);
        for (const auto& [id, each] : rows_) {
            ordering.append(id, spec_.sortColumn < 0 ? SortKey{-each.place}
                                                     : columnAt(spec_.sortColumn).key(cells, each.row));
        }
        ordering.sort();
        adopt(std::move(ordering));
        Q_EMIT aged();
    }

    FiguresWatcher& watcher_;
    Spec spec_;
    std::unordered_map<std::int64_t, Placed> rows_;
    Ids pins_;
    std::unordered_map<std::string, std::int64_t> ids_;
    Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
};

} // namespace headgate
