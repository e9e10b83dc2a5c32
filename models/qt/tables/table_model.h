#pragma once

#include "models/qt/tables/cell.h"
#include "models/qt/tables/ordering.h"

#include <QAbstractTableModel>

#include <map>
#include <unordered_set>

namespace headgate {

/// How a column looks.
struct ColumnLook {
    QString title;
    int width = 0; ///< In digits. A negative width is a share of whatever room is left.
    bool numeric = false;
    bool holdsIds = false;    ///< Then it grows with them.
    bool dispensable = false; ///< It gives way in a narrow table.
};

/// A table whose rows are known by id, and which is never reset: selection, scrolling and focus survive
/// any change. LiveModel fills it.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int cellRole = Qt::UserRole;
    using Ids = std::unordered_set<std::int64_t>;

    using QAbstractTableModel::QAbstractTableModel;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    /// 0 for a row that is not there.
    [[nodiscard]] std::int64_t idAt(int row) const {
        return row >= 0 && row < ordering_.size() ? ordering_.idAt(row) : 0;
    }

    [[nodiscard]] bool contains(std::int64_t id) const { return ordering_.keyOf(id) != nullptr; }

    [[nodiscard]] int rowOf(std::int64_t id) const { return ordering_.rowOf(id); }

    [[nodiscard]] virtual const ColumnLook& look(int column) const = 0;
    [[nodiscard]] virtual bool sortable(int column) const = 0;
    [[nodiscard]] virtual int sortColumn() const = 0;
    [[nodiscard]] virtual Qt::SortOrder sortOrder() const = 0;
    [[nodiscard]] virtual Cell cell(std::int64_t id, int column) const = 0;

    /// Keeps these rows although they cease to match: a selected build that ends stays in view.
    virtual void pin(Ids ids) = 0;

    /// A table that nobody sees does no work.
    virtual void setActive(bool active) = 0;

    /// Whether the rows have been worked out at least once.
    [[nodiscard]] bool ready() const { return ready_; }

Q_SIGNALS:
    /// Around each change of the rows or their order.
    void aboutToReshape();
    void reshaped();

    /// Cells may read differently although no row changed, as ages do.
    void aged();

protected:
    using Placements = std::map<std::int64_t, std::optional<SortKey>>;

    /// Returns the ordering that it replaces.
    Ordering adopt(Ordering ordering);
    void place(Placements placements);

private:
    void reshape(int newCount, const std::function<void()>& change);

    Ordering ordering_;
    int rowCount_ = 0;
    bool ready_ = false;
};

} // namespace headgate
