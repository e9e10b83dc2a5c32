#pragma once

#include "models/core/lease.h"
#include "models/core/lineup.h"
#include "models/core/rows.h"

namespace headgate {

struct Load {
    int pending = 0;
    int queued = 0;
    int inProgress = 0;

    [[nodiscard]] int waiting() const { return pending + queued; }

    bool operator==(const Load&) const = default;
};

/// Every live row, with the indexes that decisions need. The indexes follow from the rows alone, so a
/// process that applies another's Changes holds the same State. Rules change it through a Draft.
class State {
public:
    Lease lease;

    void apply(Changes changes);

    template <class Row>
    [[nodiscard]] const Table<Row>& all() const {
        return std::get<Table<Row>>(tables_);
    }

    template <class Row>
    [[nodiscard]] const Row* find(Id<Row> id) const {
        const auto found = all<Row>().find(id);
        return found == all<Row>().end() ? nullptr : &found->second;
    }

    template <class Row>
    [[nodiscard]] const Row& at(Id<Row> id) const {
        return all<Row>().at(id);
    }

    /// In any letter case; removed sites too.
    [[nodiscard]] const Site* siteNamed(std::string_view name) const;
    [[nodiscard]] const App* appNamed(std::string_view name) const;
    [[nodiscard]] const Backend* backendNamed(std::string_view name) const;
    [[nodiscard]] const Setting* setting(const LimitKey& key) const;

    /// The live controls with exactly this scope, oldest first.
    [[nodiscard]] std::vector<const Control*> controlsOn(const Scope& scope) const;

    /// Empty for a site with no unfinished build.
    [[nodiscard]] const Lane& lane(SiteId site) const;

    [[nodiscard]] const std::map<SiteId, Lane>& lanes() const { return lanes_; }

    [[nodiscard]] Load load(const Scope& scope = {}) const;
    [[nodiscard]] Load load(SiteId site) const;

    [[nodiscard]] Load load(Gate gate) const { return gateLoads_.at(static_cast<std::size_t>(gate)); }

    [[nodiscard]] const std::set<BuildId>& inProgress() const { return inProgress_; }

    /// Waiting builds that an operator asked to start now.
    [[nodiscard]] const std::set<BuildId>& forced() const { return forced_; }

    /// Waiting bulk builds that are aged, or on their way to it.
    [[nodiscard]] const std::set<BuildId>& ageing() const { return ageing_; }

    /// An app's unclaimed instances, oldest first.
    [[nodiscard]] const std::set<std::pair<Time, SiteId>>& unclaimed(AppId app) const;

private:
    friend class Draft;

    /// Stores `row` under `id`, or erases what is there. Returns the row that was there.
    template <class Row>
    std::optional<Row> replace(Id<Row> id, std::optional<Row> row) {
        auto& table = std::get<Table<Row>>(tables_);
        std::optional<Row> before;
        auto position = table.lower_bound(id);
        if (position != table.end() && position->first == id) {
            index(position->second, Step::Out);
            before = std::move(position->second);
            if (!row) {
                table.erase(position);
                return before;
            }
            position->second = std::move(*row);
        } else if (row) {
            position = table.emplace_hint(position, id, std::move(*row));
        } else {
            return before;
        }
        index(position->second, Step::In);
        return before;
    }

    enum class Step { Out = -1, In = 1 };

    void index(const Site& site, Step step);
    void index(const App& app, Step step);
    void index(const Instance& instance, Step step);
    void index(const Setting& setting, Step step);
    void index(const Control& control, Step step);
    void index(const Build& build, Step step);

    template <class Row>
    void index(const Row& /*row*/, Step /*step*/) {}

    void unsettle(const Scope& scope);

    PerRowKind<Table> tables_;
    PerRowKind<Id> lastIds_;

    std::unordered_map<std::string, SiteId> sitesByName_;
    std::unordered_map<std::string, AppId> appsByName_;
    std::map<AppId, std::set<std::pair<Time, SiteId>>> unclaimed_;
    std::map<LimitKey, SettingId> settings_;
    std::map<Scope, std::set<ControlId>> controls_;
    std::map<SiteId, Lane> lanes_;
    Load total_;
    std::array<Load, gateCount> gateLoads_;
    std::unordered_map<std::string, Load> backendLoads_;
    std::set<BuildId> inProgress_;
    std::set<BuildId> forced_;
    std::set<BuildId> ageing_;

    Lineup lineup_;
    std::set<SiteId> unsettled_; ///< Sites whose slots and offers may be out of date.
};

} // namespace headgate
