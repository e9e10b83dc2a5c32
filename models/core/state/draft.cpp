#include "models/core/state/draft.h"

#include <ranges>

namespace headgate {

Draft::Mark Draft::mark() const {
    Mark mark;
    forEach(mark, [this]<class Row>(Position<Row>& position) {
        position = {logOf<Row>().size(), std::get<Id<Row>>(state_.lastIds_)};
    });
    return mark;
}

void Draft::rollBackTo(const Mark& mark) {
    const auto rollBack = [this]<class Row>(const Position<Row>& position) {
        for (auto& log = logOf<Row>(); log.size() > position.logged; log.pop_back()) {
            if (auto& [id, before] = log.back(); before) {
                state_.store(std::move(*before));
            } else {
                state_.erase(id);
            }
        }
        std::get<Id<Row>>(state_.lastIds_) = position.lastId;
    };
    // Builds are indexed through their sites, so they must go before a new site does.
    rollBack(std::get<Position<Build>>(mark));
    forEach(mark, rollBack);
}

void Draft::borrow(const Site& site, const Instance* instance) {
    if (state_.find(site.id) || state_.siteNamed(site.name)) {
        return; // It is there already, or a new site has its name.
    }
    state_.store(Site(site));
    borrowed_.push_back(site.id);
    if (instance) {
        state_.store(Instance(*instance));
    }
}

void Draft::giveBack() {
    for (const SiteId id : borrowed_) {
        if (const Instance* instance = state_.find(Instance::idOf(id)); instance && !instance->live()) {
            state_.erase(instance->id);
        }
        if (const Site* site = state_.find(id); site && !site->live()) {
            state_.erase(id);
        }
    }
}

template <class Take>
Changes Draft::collect(Take take) const {
    Changes changes;
    forEach(changes.batches, [&]<class Row>(Batch<Row>& batch) {
        const auto ids = written<Row>();
        // A row's first entry in the log holds what it was before the draft.
        std::vector<std::optional<Row>*> first(ids.size());
        for (auto& [id, before] : logged<Row>() | std::views::reverse) {
            first[static_cast<std::size_t>(std::ranges::lower_bound(ids, id) - ids.begin())] = &before;
        }
        batch.rows.reserve(ids.size());
        batch.replaced.reserve(
            static_cast<std::size_t>(std::ranges::count_if(first, &std::optional<Row>::has_value)));
        for (std::size_t i = 0; i < ids.size(); ++i) {
            batch.rows.push_back(state_.at(ids[i]));
            if (*first[i]) {
                batch.replaced.push_back(take(**first[i]));
            }
        }
    });
    return changes;
}

Changes Draft::soFar() const {
    return collect([](const auto& row) { return row; });
}

Changes Draft::keep() {
    Changes changes = collect([](auto& row) { return std::move(row); });
    keepUnseen();
    giveBack(); // Others may now take the state's rows, and have heard of nothing but these changes.
    return changes;
}

void Draft::keepUnseen() {
    forEach(start_, [this]<class Row>(Position<Row>& start) {
        auto& log = logOf<Row>();
        if (log.size() == start.logged) {
            return;
        }
        for (; log.size() > start.logged; log.pop_back()) {
            if (const Row* row = state_.find(log.back().first); row && !isLive(*row)) {
                state_.erase(row->id);
            }
        }
        // The log's memory serves the next draft, unless this one was unusually large.
        if (constexpr std::size_t mostKept = 4096; log.capacity() > mostKept) {
            log.shrink_to_fit();
        }
        start.lastId = std::get<Id<Row>>(state_.lastIds_);
    });
}

} // namespace headgate
