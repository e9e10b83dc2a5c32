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

    /// Set for a run that only looks ahead, in which no request will ever come.
    bool looksAhead = false;

    /// Stores a row, with a new id if it has none. A row that stops being live stays readable until keep().
    template <class Row>
    const Row& put(Row row) {
        auto& lastId = std::get<Id<Row>>(state_.lastIds_);
        if (row.id == Id<Row>{}) {
            row.id = {lastId.value + 1};
        }
        const Id<Row> id = row.id;
        lastId = std::max(lastId, id);
        logOf<Row>().emplace_back(id, state_.store(std::move(row)));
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
        const Row& before = *logOf<Row>().emplace_back(id, state_.at(id)).second;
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
        ids.reserve(logged<Row>().size());
        for (const auto& entry : logged<Row>()) {
            ids.push_back(entry.first);
        }
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        return ids;
    }

    template <class Row>
    struct Position {
        std::size_t logged = 0;
        Id<Row> lastId;
    };

    using Mark = PerRowKind<Position>;

    [[nodiscard]] Mark mark() const;
    void rollBackTo(const Mark& mark);

    /// What keep() would return now.
    [[nodiscard]] Changes soFar() const;
    /// Makes the changes so far final, and returns them for the store and for other processes.
    Changes keep();
    /// The same for a simulation, which has nobody to tell.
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

    /// The same for the teams whose own limits or sites have changed.
    template <class Settle>
    void settleEachTeam(Settle settle) {
        for (auto& teams = state_.unsettledTeams_; !teams.empty(); teams.pop_back()) {
            settle(teams.back());
        }
    }

    void unsettle(const Scope& scope) { state_.unsettle(scope); }

    ReadyIndex& readyIndex() { return state_.readyIndex_; }

private:
    template <class Row>
    [[nodiscard]] State::Log<Row>& logOf() const {
        return std::get<State::Log<Row>>(state_.logs_);
    }

    /// This draft's part of the log.
    template <class Row>
    [[nodiscard]] std::span<typename State::Log<Row>::value_type> logged() const {
        return std::span(logOf<Row>()).subspan(std::get<Position<Row>>(start_).logged);
    }

    /// `take` moves or copies what a row was before the draft.
    template <class Take>
    [[nodiscard]] Changes collect(Take take) const;
    void giveBack();

    std::vector<SiteId> borrowed_;
    State& state_;
    Time now_;
    Mark start_;
    bool nested_;
};

} // namespace headgate
