#pragma once

#include "models/qt/session/figures_watcher.h"
#include "models/qt/tables/table_model.h"

#include <functional>

namespace headgate {

/// One column, declared once: how it looks, what it shows, and how it sorts, if it does.
template <class Row>
struct Column {
    ColumnLook look;
    std::function<Cell(const CellContext&, const Row&)> cell;
    SortKey (*key)(const CellContext&, const Row&) = nullptr;
};

/// What a table of one kind of row is made of.
template <class Row>
struct TableSpec {
    std::vector<Column<Row>> columns;
    int sortColumn = 0;
    Qt::SortOrder sortOrder = Qt::AscendingOrder;

    /// Adds the rows that depend on other kinds of row. Returns false if every row may be affected.
    bool (*alsoTouched)(const Changes&, const State&, std::set<Id<Row>>&) = nullptr;
    bool sortsByFigures = false;
    bool showsPast = true; ///< Whether a row that stops being live may stay.
};

/// The live rows of one kind, and any past ones that it is given, filtered and sorted. A few changes are
/// placed one by one; anything that must look at every row is done on the analyst's thread.
template <class Row>
class LiveModel final : public TableModel {
public:
    /// Runs on either thread, so it must capture by value.
    using Filter = std::function<bool(const CellContext&, const Row&)>;

    LiveModel(FiguresWatcher& watcher, TableSpec<Row> spec, QObject* parent)
        : TableModel(parent),
          watcher_(watcher),
          session_(watcher.session()),
          spec_(std::move(spec)),
          sortColumn_(spec_.sortColumn),
          sortOrder_(spec_.sortOrder) {
        connect(&session_, &Session::changed, this, [this](const Changes& changes) { absorb(changes); });
        connect(&session_, &Session::replaced, this, [this] { rebuild(); });
        connect(&session_, &Session::refreshed, this, &TableModel::aged);
        connect(&watcher, &FiguresWatcher::updated, this, [this] {
            if (spec_.sortsByFigures) {
                rebuildWhenFree();
            }
            Q_EMIT aged();
        });
    }

    [[nodiscard]] const Row* find(std::int64_t id) const {
        const Row* live = session_.state().find(Id<Row>{id});
        const auto past = past_.find({id});
        return live || past == past_.end() ? live : &past->second;
    }

    [[nodiscard]] const Table<Row>& past() const { return past_; }

    [[nodiscard]] int sortColumn() const override { return sortColumn_; }

    [[nodiscard]] Qt::SortOrder sortOrder() const override { return sortOrder_; }

    void setFilter(Filter filter) {
        filter_ = std::move(filter);
        pins_ = std::make_shared<const Ids>();
        past_.clear();
        pastCapacity_ = pastKept;
        rebuild();
    }

    void addPast(const std::vector<Row>& rows) {
        for (const Row& row : rows) {
            past_.insert_or_assign(row.id, row);
            touched_.insert(row.id);
        }
        pastCapacity_ = std::max(pastCapacity_, past_.size());
        placeTouched();
    }

    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(spec_.columns.size());
    }

    [[nodiscard]] const ColumnLook& look(int column) const override { return columnAt(column).look; }

    [[nodiscard]] bool sortable(int column) const override {
        return column >= 0 && column < columnCount() && columnAt(column).key;
    }

    [[nodiscard]] Cell cell(std::int64_t id, int column) const override {
        const Row* row = find(id);
        return row ? columnAt(column).cell(watcher_.cells(), *row) : Cell{};
    }

    void sort(int column, Qt::SortOrder order) override {
        if (sortable(column) && (column != sortColumn_ || order != sortOrder_)) {
            sortColumn_ = column;
            sortOrder_ = order;
            rebuild();
        }
    }

    void pin(Ids ids) override {
        for (const std::int64_t id : *pins_) {
            if (!ids.contains(id) && touched_.size() <= mostPlacedAtOnce) {
                touched_.insert({id});
            }
        }
        pins_ = std::make_shared<const Ids>(std::move(ids));
        QMetaObject::invokeMethod(this, [this] { placeTouched(); }, Qt::QueuedConnection);
    }

    void setActive(bool active) override {
        active_ = active;
        rebuild();
    }

private:
    static constexpr std::size_t mostPlacedAtOnce = 600; ///< More than a page of the history.
    static constexpr std::size_t pastKept = 1000;

    /// Everything that decides a row's place, in a form that another thread can take.
    struct Lens {
        Filter filter;
        std::shared_ptr<const Ids> pins;
        SortKey (*key)(const CellContext&, const Row&);

        [[nodiscard]] std::optional<SortKey> operator()(const CellContext& cells, const Row& row) const {
            return !filter || filter(cells, row) || pins->contains(row.id.value)
                       ? std::optional(key(cells, row))
                       : std::nullopt;
        }
    };

    [[nodiscard]] const Column<Row>& columnAt(int column) const {
        return spec_.columns.at(static_cast<std::size_t>(column));
    }

    [[nodiscard]] Lens lens() const { return {filter_, pins_, columnAt(sortColumn_).key}; }

    void absorb(const Changes& changes) {
        const CellContext cells = watcher_.cells();
        const Lens current = lens();
        for (const Row& row : changes.of<Row>()) {
            if (!isLive(row) && spec_.showsPast && current(cells, row)) {
                past_.insert_or_assign(row.id, row);
            }
            touched_.insert(row.id);
        }
        for (auto oldest = past_.begin(); past_.size() > pastCapacity_ && oldest != past_.end();) {
            touched_.insert(oldest->first);
            oldest = pins_->contains(oldest->first.value) ? std::next(oldest) : past_.erase(oldest);
        }
        if (spec_.alsoTouched && !spec_.alsoTouched(changes, cells.state, touched_)) {
            rebuildWhenFree();
        }
        placeTouched();
    }

    void placeTouched() {
        if (rebuilding_.busy()) {
            return;
        }
        if (!active_ || touched_.size() > mostPlacedAtOnce || rebuildWanted_) {
            rebuild();
            return;
        }
        const CellContext cells = watcher_.cells();
        const Lens current = lens();
        Placements placements;
        for (const Id<Row> id : std::exchange(touched_, {})) {
            const Row* row = find(id.value);
            placements[id.value] = row ? current(cells, *row) : std::nullopt;
        }
        place(std::move(placements));
    }

    /// Unlike rebuild(), lets one that is under way finish: a stream of changes must not starve the table.
    void rebuildWhenFree() {
        rebuildWanted_ = true;
        placeTouched();
    }

    void rebuild() {
        touched_.clear();
        rebuildWanted_ = false;
        if (!active_ || !session_.loaded()) {
            rebuilding_.drop();
            return;
        }
        const CellContext here = watcher_.cells();
        auto work = [place = lens(), past = past_, descending = sortOrder_ == Qt::DescendingOrder,
                     figures = here.figures, recent = here.recent](const State& state, Time now) {
            const CellContext cells{state, now, figures, recent};
            Ordering ordering(descending);
            const auto append = [&](const auto& rows) {
                for (const auto& [id, row] : rows) {
                    if (auto key = place(cells, row)) {
                        ordering.append(id.value, std::move(*key));
                    }
                }
            };
            append(state.all<Row>());
            append(past);
            ordering.sort();
            return ordering;
        };
        session_.analyse(rebuilding_, std::move(work), [this](Ordering ordering) {
            // What changed meanwhile is put right before anyone sees it, if there is little enough.
            if (touched_.size() <= mostPlacedAtOnce) {
                for (const Id<Row> id : std::exchange(touched_, {})) {
                    const Row* row = find(id.value);
                    ordering.place(id.value, row ? lens()(watcher_.cells(), *row) : std::nullopt);
                }
            }
            session_.dispose(adopt(std::move(ordering)));
            placeTouched();
        });
    }

    FiguresWatcher& watcher_;
    Session& session_;
    TableSpec<Row> spec_;
    int sortColumn_;
    Qt::SortOrder sortOrder_;
    Filter filter_;
    std::shared_ptr<const Ids> pins_ = std::make_shared<const Ids>();
    Table<Row> past_;
    std::size_t pastCapacity_ = pastKept;
    bool active_ = false;
    std::set<Id<Row>> touched_;
    bool rebuildWanted_ = false;
    LatestJob rebuilding_;
};

} // namespace headgate
