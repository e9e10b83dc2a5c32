#pragma once

#include "models/core/base/shared_map.h"
#include "models/core/records/lease.h"
#include "models/core/records/rows.h"
#include "models/core/state/ready_index.h"
#include "models/core/state/release_index.h"
#include "models/core/state/repository_index.h"

namespace headgate {

struct Load {
    int pending = 0;
    int queued = 0;
    int inProgress =
        0; ///< This leaves out the builds that only publish a kept deploy, and so hold no builder.

    [[nodiscard]] int waiting() const { return pending + queued; }

    bool operator==(const Load&) const = default;
};

/// A team is a group of sites that takes its turns for builders as one.
struct Team {
    std::string name; ///< The name is in lower case.
    int sites = 0;
    /// This counts the sites that were given the team, and do not have it from their app or name.
    int chosenBy = 0;
    Load load;
};

template <class Row>
using LiveTable = SharedMap<Id<Row>, Row>;

/// The bulk of a State. Copies of it share their memory, and cost almost nothing.
struct SharedRows {
    // These are defined out of line, because they are slow to compile.
    SharedRows();
    SharedRows(const SharedRows&);
    SharedRows(SharedRows&&) noexcept;
    SharedRows& operator=(const SharedRows&);
    SharedRows& operator=(SharedRows&&) noexcept;
    ~SharedRows();

    PerRowKind<LiveTable> tables;
    SharedMap<SiteId, SiteQueue> queues;
};

/// Every live row, with the indexes that decisions need. The indexes follow from the rows alone, so a
/// process that applies another's Changes holds the same State. Rules change it through a Draft.
///
/// A reference to a row shows every change for as long as a Draft is open. One from before may go stale, and
/// so may one from before the State was copied.
class State {
public:
    // These are defined out of line, because they are slow to compile.
    State();
    State(const State&);
    State(State&&) noexcept;
    State& operator=(const State&);
    State& operator=(State&&) noexcept;
    ~State();

    Lease lease;

    void apply(const Changes& changes);

    [[nodiscard]] const SharedRows& rows() const { return rows_; }

    /// Takes another State's rows, which must equal this one's, so that they are in memory once.
    /// Returns the old rows.
    SharedRows share(SharedRows equal) { return std::exchange(rows_, std::move(equal)); }

    template <class Row>
    [[nodiscard]] const LiveTable<Row>& all() const {
        return std::get<LiveTable<Row>>(rows_.tables);
    }

    template <class Row>
    [[nodiscard]] const Row* find(Id<Row> id) const {
        return all<Row>().find(id);
    }

    template <class Row>
    [[nodiscard]] const Row& at(Id<Row> id) const {
        const Row* row = find(id);
        return row ? *row : throw std::out_of_range("No live row has that id.");
    }

    /// Finds a site by its name, in any letter case.
    [[nodiscard]] const Site* siteNamed(std::string_view name) const;
    /// Finds a site's branch or preview, also one that has been torn down lately.
    [[nodiscard]] const Environment* environment(SiteId site, const std::string& name) const;
    /// Finds a site by the name that its platform knows, which a rename does not change.
    [[nodiscard]] const Site* siteOnPlatform(std::string_view name) const;
    [[nodiscard]] const App* appNamed(std::string_view name) const;
    [[nodiscard]] const Backend* backendNamed(std::string_view name) const;

    [[nodiscard]] const Setting* setting(const LimitKey& key) const {
        return setting(key.limitKind, key.scope.kind, key.scope.name);
    }

    /// Finds a setting without making a key, because every start asks for several.
    [[nodiscard]] const Setting* setting(LimitKind kind, ScopeKind scope, const std::string& name) const;

    /// The live controls with exactly this scope, oldest first.
    [[nodiscard]] std::vector<const Control*> controlsOn(const Scope& scope) const;

    /// Returns a site's queue, which is empty if the site has no unfinished build.
    [[nodiscard]] const SiteQueue& queue(SiteId site) const;

    [[nodiscard]] const SharedMap<SiteId, SiteQueue>& queues() const { return rows_.queues; }

    [[nodiscard]] Load load(const Scope& scope = {}) const;
    [[nodiscard]] Load load(SiteId site) const;

    [[nodiscard]] Load load(Gate gate) const { return gateLoads_.at(static_cast<std::size_t>(gate)); }

    [[nodiscard]] const std::set<BuildId>& inProgress() const { return inProgress_; }

    /// The builds in progress that only publish a kept deploy again.
    [[nodiscard]] const std::set<BuildId>& republishing() const { return republishing_; }

    /// Waiting builds that an operator asked to start now.
    [[nodiscard]] const std::set<BuildId>& forced() const { return forced_; }

    /// Waiting bulk builds that are aged, or on their way to it.
    [[nodiscard]] const std::set<BuildId>& ageing() const { return ageing_; }

    /// An app's unclaimed instances, oldest first.
    [[nodiscard]] const std::set<std::pair<Time, SiteId>>& unclaimed(AppId app) const;

    /// Returns the name of a build's site, even if the build has finished and the site has been removed.
    [[nodiscard]] const std::string& siteNameOf(const Build& build) const {
        const Site* site = find(build.site);
        return site ? site->name : build.siteName;
    }

    /// Unfinished builds that were refused for an unclear cause, and have not been singled out since.
    [[nodiscard]] const std::set<BuildId>& refused() const { return refused_; }

    /// The unfinished creations that claims asked for.
    [[nodiscard]] const std::set<BuildId>& claimCreations() const { return claimCreations_; }

    /// The large cancellations and promotions under way, oldest first.
    [[nodiscard]] const std::set<ControlId>& sweeps() const { return sweeps_; }

    /// Counts the builds in progress on a back end that someone other than Headgate started.
    [[nodiscard]] int outsidersOn(const std::string& backend) const;

    /// The id of the latest Epoch; 0 for a database that has never been restored.
    [[nodiscard]] std::int64_t epoch() const {
        return all<Epoch>().empty() ? 0 : all<Epoch>().rbegin()->first.value;
    }

    [[nodiscard]] const Control* restoreHold() const {
        return holds_.empty() ? nullptr : find(*holds_.rbegin());
    }

    [[nodiscard]] const RepositoryIndex& repositories() const { return repositories_; }

    /// The list includes teams that have lost all their sites.
    [[nodiscard]] const std::vector<Team>& teams() const { return teams_; }

    /// Returns the team of this name, or null if no site belongs to it.
    [[nodiscard]] const Team* teamNamed(std::string_view name) const;

    /// The team of a site that was `given` one, or is an instance of an `app`. Either may be empty.
    [[nodiscard]] std::string teamNameFor(const std::string& site, const std::string& given,
                                          const std::string& app) const;

    [[nodiscard]] TeamNumber teamNumberOf(SiteId site) const { return memberships_.at(site.value).team; }

    [[nodiscard]] const Team& teamOf(SiteId site) const { return teams_[teamNumberOf(site)]; }

    /// Returns the overlap in force. A site cannot publish in order on a back end with no publish step.
    [[nodiscard]] Overlap overlapOf(const Site& site) const;

    /// Builds in progress that wait for their turn to publish.
    [[nodiscard]] const std::set<BuildId>& askingToPublish() const { return askingToPublish_; }

    /// The windows that are open for production branches only.
    [[nodiscard]] const std::set<ControlId>& productionWindows() const { return productionWindows_; }

    [[nodiscard]] const ReleaseIndex& releases() const { return releases_; }

    /// The controls by which bulk work has stopped itself.
    [[nodiscard]] const std::set<ControlId>& halts() const { return halts_; }

    /// The id that the next new row of its kind gets.
    template <class Row>
    [[nodiscard]] Id<Row> nextId() const {
        return {std::get<Id<Row>>(lastIds_).value + 1};
    }

    /// Returns the flaws, keyed by the row that each is about.
    [[nodiscard]] const std::map<std::string, Flaw>& flaws() const { return flaws_; }

private:
    friend class Draft;

    template <class Row>
    LiveTable<Row>& table() {
        return std::get<LiveTable<Row>>(rows_.tables);
    }

    /// Records whether a Draft is open, and returns whether one was open before.
    bool setDrafting(bool drafting);

    /// One write of an open Draft, with what is needed to take it back.
    template <class Row>
    struct Write {
        template <class Before>
        Write(std::uint64_t count, Id<Row> written, Id<Row> lastId, Before&& old)
            : number(count), id(written), lastIdBefore(lastId), before(std::forward<Before>(old)) {}

        std::uint64_t number; ///< Writes are numbered in one sequence across all kinds of row.
        Id<Row> id;
        Id<Row> lastIdBefore;
        std::optional<Row> before;
    };

    /// A log lists its writes oldest first.
    template <class Row>
    using Log = std::vector<Write<Row>>;

    /// Stores `row`, and returns the row that was there.
    template <class Row>
    std::optional<Row> store(Row&& row) {
        Row* stored = table<Row>().own(row.id);
        if (!stored) {
            reindex<Row>(nullptr, &table<Row>().add(row.id, std::forward<Row>(row)));
            return std::nullopt;
        }
        std::optional<Row> before = std::exchange(*stored, std::forward<Row>(row));
        reindex(&*before, stored);
        return before;
    }

    template <class Row>
    void erase(Id<Row> id) {
        if (const Row* row = find(id)) {
            reindex<Row>(row, nullptr);
            table<Row>().erase(id);
        }
    }

    /// Updates the indexes for a changed row. `before` is null for a new row, and `after`
    /// for one that is gone.
    template <class Row>
    void reindex(const Row* before, const Row* after) {
        if constexpr (std::is_same_v<Row, Build>) {
            if (!requeue(before, after)) {
                return;
            }
        }
        if constexpr (std::is_same_v<Row, Site>) {
            requeue(before, after);
        }
        if constexpr (std::is_same_v<Row, Rollout>) {
            if ((before && before->holding) != (after && after->holding)) {
                unsettle(after ? *after : *before);
            }
        }
        if constexpr (std::is_same_v<Row, Environment>) {
            // Whether a rebuild may start depends on its environment.
            if (before && after && (before->fate != after->fate || before->rejected != after->rejected)) {
                unsettle(after->site);
            }
        }
        if constexpr (std::is_same_v<Row, RolloutTarget>) {
            if ((before && before->live()) != (after && after->live())) {
                unsettle((after ? after : before)->site);
            }
        }
        if (before) {
            index(*before, Step::Out);
        }
        if (after) {
            index(*after, Step::In);
        }
        if constexpr (requires { regroup(before, after); }) {
            regroup(before, after);
        }
    }

    /// Returns whether the change is one that the indexes see.
    bool requeue(const Build* before, const Build* after);
    void requeue(const Site* before, const Site* after);

    // These update the indexes when something that decides a site's team or overlap has changed.
    void regroup(const Site* before, const Site* after);
    void regroup(const Instance* before, const Instance* after);
    void regroup(const Setting* before, const Setting* after);
    void regroup(const Backend* before, const Backend* after);
    /// A new default branch is a new production, which a window may hold.
    void regroup(const Repository* before, const Repository* after);
    // A build may wait for a secret that the leader cannot open.
    void regroup(const Variable* before, const Variable* after);
    void regroup(const SealingKey* before, const SealingKey* after);
    void joinTeam(const Site& site, const Instance* instance);
    void leaveTeam(SiteId site);
    void applyOverlap(const Site& site, SiteQueue& queue, Overlap overlap);

    struct Membership {
        TeamNumber team = 0;
        bool chosen = false;
    };

    enum class Step { Out = -1, In = 1 };

    void index(const Epoch& epoch, Step step);
    void index(const SiteRefusal& refusal, Step step);
    void index(const Site& site, Step step);
    void index(const App& app, Step step);
    void index(const Instance& instance, Step step);
    void index(const Setting& setting, Step step);
    void index(const Control& control, Step step);
    void index(const Build& build, Step step);

    template <class Row>
    void index(const Row& row, [[maybe_unused]] Step step) {
        if constexpr (requires { repositories_.note(row, true); }) {
            repositories_.note(row, step == Step::In);
        } else if constexpr (requires { releases_.note(row, true); }) {
            releases_.note(row, step == Step::In);
        }
    }

    void unsettle(const Scope& scope);
    void unsettle(SiteId site);
    void unsettle(const Rollout& rollout);

    SharedRows rows_;
    PerRowKind<Log> logs_;
    std::uint64_t writes_ = 0;
    PerRowKind<Id> lastIds_;

    std::unordered_map<std::string, SiteId> sitesByName_;
    std::unordered_map<std::string, AppId> appsByName_;
    std::map<AppId, std::set<std::pair<Time, SiteId>>> unclaimed_;
    /// Settings are indexed by the kind of limit, the kind of scope, and the scope's name.
    std::array<std::array<std::map<std::string, SettingId>, enumNames(ScopeKind{}).size()>,
               enumNames(LimitKind{}).size()>
        settings_;
    std::map<Scope, std::set<ControlId>> controls_;

    Load total_;
    std::array<Load, gateCount> gateLoads_;
    std::map<std::string, Load> backendLoads_;
    std::set<BuildId> inProgress_;
    std::set<BuildId> forced_;
    std::set<BuildId> republishing_;
    std::set<BuildId> ageing_;
    std::set<BuildId> refused_;
    std::set<BuildId> claimCreations_;
    std::set<ControlId> sweeps_;
    std::set<ControlId> holds_;
    std::set<ControlId> halts_;
    std::map<std::string, int> outsiders_;
    std::map<std::string, Flaw> flaws_;

    RepositoryIndex repositories_;
    ReleaseIndex releases_;
    std::vector<Team> teams_;
    std::unordered_map<std::string, TeamNumber> teamsByName_;
    boost::unordered_flat_map<std::int64_t, Membership> memberships_;
    std::set<BuildId> askingToPublish_;
    std::set<ControlId> productionWindows_;
    std::vector<TeamNumber> unsettledTeams_;
    ReadyIndex readyIndex_;
    SharedSet<SiteId> unsettled_; ///< Sites whose slots and offers may be out of date.
};

} // namespace headgate
