#include "models/core/state/draft.h"

namespace headgate {

void Draft::rollBackTo(Mark mark) {
    if (state_.writes_ == mark.writes) {
        return;
    }
    const auto rollBack = [&]<class Row>(State::Log<Row>& log) {
        for (; !log.empty() && log.back().number >= mark.writes; log.pop_back()) {
            State::Write<Row>& write = log.back();
            if (write.before) {
                state_.store(std::move(*write.before));
            } else {
                state_.erase(write.id);
            }
            std::get<Id<Row>>(state_.lastIds_) = write.lastIdBefore;
        }
    };
    // Builds are indexed through their sites, so they must go before a new site does.
    rollBack(logOf<Build>());
    forEach(state_.logs_, rollBack);
}

void Draft::borrow(const Site& site, const Instance* instance) {
    if (state_.find(site.id) || state_.siteNamed(site.name)) {
        return; // The site is in the state already, or a new site has its name.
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

Edits Draft::editsSince(Mark mark) const {
    Edits edits;
    forEach(edits, [&]<class Row>(EditList<Row>& list) { list = editsOf<Row>(mark); });
    return edits;
}

Changes Draft::keep() {
    Changes changes;
    forEach(changes.batches, [&]<class Row>(Batch<Row>& batch) {
        const auto ids = written<Row>();
        batch.rows.reserve(ids.size());
        for (const Id<Row> id : ids) {
            batch.rows.push_back(state_.at(id));
        }
    });
    keepUnseen();
    giveBack(); // Others may now take the state's rows, and have heard of nothing but these changes.
    return changes;
}

void Draft::keepUnseen() {
    forEach(state_.logs_, [this]<class Row>(State::Log<Row>& log) {
        if (log.empty()) {
            return;
        }
        for (; !log.empty() && log.back().number >= start_.writes; log.pop_back()) {
            if (const Row* row = state_.find(log.back().id); row && !isLive(*row)) {
                state_.erase(row->id);
            }
        }
        // The log's memory serves the next draft, unless this one was unusually large.
        if (constexpr std::size_t mostKept = 4096; log.empty() && log.capacity() > mostKept) {
            log.shrink_to_fit();
        }
    });
    start_ = mark();
}

} // namespace headgate
