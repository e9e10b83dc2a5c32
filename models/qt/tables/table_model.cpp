#include "models/qt/tables/table_model.h"

#include "models/qt/tables/terms.h"

namespace headgate {
namespace {

QVariant alignmentOf(const ColumnLook& look) {
    return (Qt::AlignVCenter | (look.numeric ? Qt::AlignRight : Qt::AlignLeft)).toInt();
}

} // namespace

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rowCount_;
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
    case Qt::AccessibleTextRole: {
        const Cell shown = cell(idAt(index.row()), index.column());
        return shown.remark.isEmpty() ? shown.text : shown.text + ". " + shown.remark;
    }
    case Qt::ToolTipRole: {
        const Cell shown = cell(idAt(index.row()), index.column());
        return plainTip(shown.tip.isEmpty() ? shown.text : shown.tip);
    }
    case Qt::TextAlignmentRole:
        return alignmentOf(look(index.column()));
    case cellRole:
        return QVariant::fromValue(cell(idAt(index.row()), index.column()));
    default:
        return {};
    }
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        return alignmentOf(look(section));
    }
    if (role == Qt::ToolTipRole) {
        return termsTip(look(section).title);
    }
    return role == Qt::DisplayRole ? look(section).title : QVariant();
}

Ordering TableModel::adopt(Ordering ordering) {
    ready_ = true;
    reshape(ordering.size(), [&] { std::swap(ordering_, ordering); });
    return ordering;
}

void TableModel::place(Placements placements) {
    int count = ordering_.size();
    std::vector<std::int64_t> changed;
    std::erase_if(placements, [&](const auto& placement) {
        const auto& [id, key] = placement;
        const SortKey* old = ordering_.keyOf(id);
        count += int{key.has_value()} - int{old != nullptr};
        const bool stays = old && key == *old;
        if (stays) {
            changed.push_back(id);
        }
        return stays || (!old && !key);
    });
    if (!placements.empty()) {
        reshape(count, [&] {
            for (auto& [id, key] : placements) {
                ordering_.place(id, std::move(key));
            }
        });
    }
    for (const std::int64_t id : changed) {
        Q_EMIT dataChanged(index(rowOf(id), 0), index(rowOf(id), columnCount() - 1));
    }
}

// A layout change may not alter the number of rows. So rows are added or taken away at the end, where they
// disturb nothing, and everything moves to its place in between. That is three signals for any change.
void TableModel::reshape(int newCount, const std::function<void()>& change) {
    Q_EMIT aboutToReshape();
    if (newCount > rowCount_) {
        beginInsertRows({}, rowCount_, newCount - 1);
        rowCount_ = newCount;
        endInsertRows();
    }

    Q_EMIT layoutAboutToBeChanged({}, VerticalSortHint);
    const QModelIndexList before = persistentIndexList();
    std::vector<std::int64_t> ids;
    for (const QModelIndex& old : before) {
        ids.push_back(idAt(old.row()));
    }
    change();
    QModelIndexList after;
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const QModelIndex& old = before[static_cast<qsizetype>(i)];
        after << (ids[i] == 0 ? QModelIndex() : index(rowOf(ids[i]), old.column()));
    }
    changePersistentIndexList(before, after);
    Q_EMIT layoutChanged({}, VerticalSortHint);

    if (newCount < rowCount_) {
        beginRemoveRows({}, newCount, rowCount_ - 1);
        rowCount_ = newCount;
        endRemoveRows();
    }
    Q_EMIT reshaped();
}

} // namespace headgate
