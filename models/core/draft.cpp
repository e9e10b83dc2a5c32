#include "models/core/draft.h"

namespace headgate {

Draft::Mark Draft::mark() const {
    Mark mark;
    forEach(mark, [this]<class Row>(Position<Row>& position) {
        position = {std::get<Log<Row>>(logs_).size(), std::get<Id<Row>>(state_.lastIds_)};
    });
    return mark;
}

void Draft::rollBackTo(const Mark& mark) {
    const auto rollBack = [this]<class Row>(const Position<Row>& position) {
        auto& log = std::get<Log<Row>>(logs_);
        for (; log.size() > position.logged; log.pop_back()) {
            state_.replace(log.back().first, std::move(log.back().second));
        }
        std::get<Id<Row>>(state_.lastIds_) = position.lastId;
    };
    // Builds are indexed through their sites, so they must go before a new site does.
    rollBack(std::get<Position<Build>>(mark));
    forEach(mark, rollBack);
}

Changes Draft::keep() {
    Changes changes;
    forEach(changes.batches, [this]<class Row>(Batch<Row>& batch) {
        const auto ids = written<Row>();
        batch.rows.reserve(ids.size());
        for (const Id<Row> id : ids) {
            const Row& row = state_.at(id);
            batch.rows.push_back(isLive(row) ? row : *state_.replace<Row>(id, std::nullopt));
        }
        std::get<Log<Row>>(logs_).clear();
    });
    start_ = mark();
    return changes;
}

void Draft::keepUnseen() {
    forEach(logs_, [this]<class Row>(Log<Row>& log) {
        for (const auto& entry : log) {
            if (const Row* row = state_.find(entry.first); row && !isLive(*row)) {
                state_.replace<Row>(entry.first, std::nullopt);
            }
        }
        log.clear();
    });
    start_ = mark();
}

std::optional<SiteId> Draft::takeUnsettled() {
    if (state_.unsettled_.empty()) {
        return std::nullopt;
    }
    return state_.unsettled_.extract(state_.unsettled_.begin()).value();
}

} // namespace headgate
