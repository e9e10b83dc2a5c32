#pragma once

#include "models/qt/session/figures_watcher.h"
#include "models/qt/tables/table_model.h"

namespace headgate {

/// The teams of the latest figures. A team is no stored row, so LiveModel cannot list them.
class TeamModel final : public TableModel {
    Q_OBJECT

public:
    TeamModel(FiguresWatcher& watcher, QObject* parent);

    [[nodiscard]] const TeamView* find(std::int64_t id) const;

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] const ColumnLook& look(int column) const override;
    [[nodiscard]] Cell cell(std::int64_t id, int column) const override;

    [[nodiscard]] bool sortable(int column) const override { return column >= 0 && column < columnCount(); }

    [[nodiscard]] int sortColumn() const override { return sortColumn_; }

    [[nodiscard]] Qt::SortOrder sortOrder() const override { return sortOrder_; }

    void sort(int column, Qt::SortOrder order) override;
    void setActive(bool active) override;

    void pin(Ids /*ids*/) override {}

private:
    void rebuild();

    FiguresWatcher& watcher_;
    std::unordered_map<std::int64_t, TeamView> teams_;
    std::unordered_map<std::string, std::int64_t> ids_; ///< By name, so that a selection outlives a reload.
    int sortColumn_ = 4;
    Qt::SortOrder sortOrder_ = Qt::DescendingOrder;
    bool active_ = false;
};

} // namespace headgate
