#pragma once

#include "models/core/state/state.h"

#include <span>

namespace headgate {

/// Changes to a State at one moment, which can be taken back until they are kept. That makes a refused
/// command harmless and a preview cheap. A Draft that is destroyed takes back whatever was not kept.
/// Of several Drafts of one State, only the newest may be used.
class Draft {
public:
    Draft(State& state, Time now)
        : state_(state), now_(now), start_(mark()), nested_(state.setDrafting(true)) {}

    ~Draft() {
        rollBackTo(start_);
        giveBack();
        state_.setDrafting(nested_);
    }

    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;

    [[nodiscard]] const State& state() const { return state_; }

    [[nodiscard]] Time now() const { return now_; }

    /// This is set for a run that only looks ahead, in which no request will ever come.
    bool looksAhead = false;
    /// This is set for the replay of a trace, in which no request names a commit and no build fails.
    bool replays = false;

    /// This random number keeps new names apart from any that were given out in commits which the database
    /// has lost. Previews and simulations name nothing real, and leave it 0.
    std::int64_t salt = 0;

    /// Stores a row, with a new id if it has none. A row that stops being live stays readable until keep().
    template <class Row>
    const Row& put(Row row) {
        auto& lastId = std::get<Id<Row>>(state_.lastIds_);
        if (row.id == Id<Row>{}) {
            row.id = {lastId.value + 1};
        }
        const Id<Row> id = row.id;
        const Id<Row> lastIdBefore = std::exchange(lastId, std::max(lastId, id));
        logOf<Row>().emplace_back(state_.writes_++, id, lastIdBefore, state_.store(std::move(row)));
        return state_.at(id);
    }

    /// Puts a removed site, and its instance if it was one, back in the state for the length of this draft.
    void borrow(const Site& site, const Instance* instance);

    /// Stores a row only if it differs from the one stored.
    template <class Row>
    bool update(Row row) {
        const Row* stored = state_.find(row.id);
        if (stored && *stored == row) {
            return false;
        }
        put(std::move(row));
        return true;
    }

    /// `change` may read the state, but not write to it. If it changes nothing, nothing is written.
    template <class Row, class Change>
    const Row& edit(Id<Row> id, Change change) {
        const Row& before =
            *logOf<Row>()
                 .emplace_back(state_.writes_++, id, std::get<Id<Row>>(state_.lastIds_), state_.at(id))
                 .before;
        Row& row = *state_.table<Row>().own(id);
        change(row);
        if (row == before) {
            logOf<Row>().pop_back();
        } else {
            state_.reindex<Row>(&before, &row);
        }
        return row;
    }

    /// The ids of the rows of one kind that were written, in order.
    template <class Row>
    [[nodiscard]] std::vector<Id<Row>> written() const {
        std::vector<Id<Row>> ids;
        const auto writes = writesSince<Row>(start_);
        ids.reserve(writes.size());
        for (const auto& write : writes) {
            ids.push_back(write.id);
        }
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        return ids;
    }

    /// A moment between two writes.
    struct Mark {
        std::uint64_t writes = 0;
    };

    [[nodiscard]] Mark mark() const { return {state_.writes_}; }

    void rollBackTo(Mark mark);

    template <class Row>
    [[nodiscard]] EditList<Row> editsOf(Mark mark) const {
        const auto log = writesSince<Row>(mark);
        // A row's first entry in the log holds what it was at the mark.
        std::vector<std::pair<Id<Row>, std::size_t>> entries;
        entries.reserve(log.size());
        for (const auto& write : log) {
            entries.emplace_back(write.id, entries.size());
        }
        std::ranges::sort(entries);
        EditList<Row> list;
        list.reserve(entries.size());
        for (const auto& [id, index] : entries) {
            if (list.empty() || list.back().after->id != id) {
                const std::optional<Row>& before = log[index].before;
                list.push_back({before ? &*before : nullptr, &state_.at(id)});
            }
        }
        return list;
    }

    [[nodiscard]] Edits editsSince(Mark mark) const;

    [[nodiscard]] Edits edits() const { return editsSince(start_); }

    /// Makes the changes so far final, and returns them for those who follow the state.
    Changes keep();
    /// Makes the changes final without returning them, because a simulation has nobody to tell.
    void keepUnseen();

    /// Calls `settle` once for each site that has changed since the last call. What `settle` itself changes
    /// on that site does not bring it back.
    template <class Settle>
    void settleEach(Settle settle) {
        for (auto& sites = state_.unsettled_; !sites.empty();) {
            const SiteId site = *sites.begin();
            settle(site);
            sites.erase(site);
        }
    }

    /// Calls `settle` once for each team whose own limits or sites have changed.
    template <class Settle>
    void settleEachTeam(Settle settle) {
        for (auto& teams = state_.unsettledTeams_; !teams.empty(); teams.pop_back()) {
            settle(teams.back());
        }
    }

    void unsettle(const Scope& scope) { state_.unsettle(scope); }

    void unsettle(SiteId site) { state_.unsettle(site); }

    ReadyIndex& readyIndex() { return state_.readyIndex_; }

private:
    template <class Row>
    [[nodiscard]] State::Log<Row>& logOf() const {
        return std::get<State::Log<Row>>(state_.logs_);
    }

    template <class Row>
    [[nodiscard]] std::span<const State::Write<Row>> writesSince(Mark mark) const {
        const State::Log<Row>& log = logOf<Row>();
        return {std::ranges::lower_bound(log, mark.writes, {}, &State::Write<Row>::number), log.end()};
    }

    void giveBack();

    std::vector<SiteId> borrowed_;
    State& state_;
    Time now_;
    Mark start_;
    bool nested_;
};

} // namespace headgate
