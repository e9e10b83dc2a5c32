#include "app/operations/operation.h"
#include "models/core/base/commits.h"
#include "models/core/fleet/apps.h"

namespace headgate::ops {

namespace {

/// Each control in force on a site or a team, after any note that `notes` has already.
std::string notesOn(const State& state, const Scope& scope, Cells notes, Time now) {
    for (const Control* control : state.controlsOn(scope)) {
        notes.push_back(describe(*control, now));
    }
    return listed(notes);
}

/// A page of sites or instances, in the order in which they were added.
struct PageByName {
    std::optional<std::string> after;
    int limit = 100;

    static void fields(auto& self, auto& form) {
        form(afterField, self.after);
        form(limitField, self.limit);
    }

    /// Gives `look` the id after which the page begins.
    void begin(Call& call, const std::optional<Excerpt>& enough,
               const std::function<void(Call&, const State&, Time, SiteId)>& look) const {
        call.checkPage(limit);
        call.read([*this, enough, look](Call& reading, History& history) {
            const auto removed = after ? history.siteNamed(*after) : std::nullopt;
            reading.inspect(enough, [*this, removed, look](Call& self, const State& state, Time now) {
                const auto last = after && state.siteNamed(*after) ? state.siteNamed(*after)->id : removed;
                if (after && (!last || !isWithin(state, self.confinement(), *last))) {
                    throw Refusal{{Fault::Invalid, "\"after\" must be the last name of the previous page."}};
                }
                look(self, state, now, last.value_or(SiteId{}));
            });
        });
    }

    /// Lets `add` add each row that the caller may see, until the listing is full. Returns the fields of the
    /// next page.
    template <class Row>
    Json fill(const Call& call, const State& state, SiteId last, const Listing& listing,
              const auto& add) const {
        for (auto next = state.all<Row>().upper_bound({last.value}); next != state.all<Row>().end(); ++next) {
            const Site& site = state.at(SiteId{next->first.value});
            if (!site.removed && isWithin(call.confinement(), site)) {
                add(next->second);
            }
            if (std::ssize(listing.items) == limit) {
                return {{"after", site.name}};
            }
        }
        return {};
    }
};

struct ListSites {
    std::optional<std::string> team;
    PageByName page;

    static constexpr About about{.verb = "sites",
                                 .route = "GET /v1/sites",
                                 .help = "List sites, with their builds against their caps",
                                 .rights = forTeamViewers,
                                 .answer = "Site[]"};

    static void fields(auto& self, auto& form) {
        form(Field("team", "Only this team's"), self.team);
        PageByName::fields(self.page, form);
    }

    void serve(Call& call) const {
        page.begin(call, wholeState, [*this](Call& self, const State& state, Time now, SiteId last) {
            const Team* only = team ? orRefuse(visibleTeam(state, self.confinement(), *team)) : nullptr;
            Listing listing{{"SITE", "BACK END", ">IN PROGRESS", ">QUEUED", ">PENDING", ">CAP", "NOTE"},
                            "No sites yet. Add one: headgate site add NAME --run COMMAND"};
            Json next = page.fill<Site>(self, state, last, listing, [&](const Site& site) {
                if (only && only != &state.teamOf(site.id)) {
                    return;
                }
                const SiteView view = viewOf(state, site);
                self.add(listing, toJson(view), [&] {
                    return Cells{
                        site.name,
                        site.backend,
                        figure(view.load.inProgress),
                        figure(view.load.queued),
                        figure(view.load.pending),
                        figure(view.cap.value),
                        notesOn(state, Scope::site(site.name), Cells(view.failing ? 1 : 0, "failing"), now)};
                });
            });
            self.answer({.list = std::move(listing), .next = std::move(next)});
        });
    }
};

struct ShowSite {
    std::string name;

    static constexpr About about{
        .route = "GET /v1/sites/{name}", .help = "Read a site", .rights = forTeamViewers, .answer = "Site"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The site").argument("NAME"), self.name);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::ofSite(name), [*this](Call& self, const State& state, Time) {
            self.answer(
                {.json = toJson(viewOf(state, *orRefuse(visibleSite(state, self.confinement(), name))))});
        });
    }
};

struct ShowBranches {
    std::string name;

    static constexpr About about{
        .verb = "site show",
        .route = "GET /v1/branches",
        .help = "Show what is live on each branch of a site, its latest results, and its pins",
        .rights = forTeamViewers,
        .answer = "SiteWithBranches"};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site").argument("NAME"), self.name);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::ofSite(name), [*this](Call& self, const State& state, Time now) {
            const Site& site = *orRefuse(visibleSite(state, self.confinement(), name));
            Reply reply{.json = siteInFull(state, site),
                        .lines = {fmt::format("{}: {}", site.name, factsOf(viewOf(state, site)))},
                        .list = Listing{{"BRANCH", "LIVE", ">SINCE", "LAST BUILDS", "NOW"},
                                        "Nothing has been deployed to it yet."}};
            for (const Control* control : state.controlsOn(Scope::site(site.name))) {
                reply.lines.push_back(
                    fmt::format("Control {}: {}", control->id.value, describe(*control, now)));
            }
            for (const Environment* branch : environmentsOf(state, site.id)) {
                std::string results = branch->results;
                std::ranges::transform(results, results.begin(), [](char letter) {
                    return letter == Environment::success ? '+' : letter == Environment::failure ? 'x' : '.';
                });
                reply.list->rows.push_back(
                    {branch->name + (branch->name == productionBranchOf(state, site) ? " (production)" : ""),
                     describeLive(state, *branch), relative(branch->liveSince(), now), results,
                     activityOn(state, *branch)});
            }
            self.answer(std::move(reply));
        });
    }
};

struct ListTeams {
    static constexpr About about{.verb = "teams",
                                 .route = "GET /v1/teams",
                                 .help = "List teams, with their builds against their caps",
                                 .rights = forTeamViewers,
                                 .answer = "Team[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(wholeState, [](Call& self, const State& state, Time now) {
            Listing listing{
                {"TEAM", ">SITES", ">IN PROGRESS", ">QUEUED", ">PENDING", ">CAP", ">OLDEST", "NOTE"},
                "No sites yet, and so no teams."};
            for (const TeamView& view : teamViews(state, true)) {
                const Scope scope = Scope::team(view.team.name);
                const Load& load = view.team.load;
                if (isWithin(state, self.confinement(), scope)) {
                    self.add(listing, toJson(view, now), [&] {
                        return Cells{
                            view.team.name,
                            figure(view.team.sites),
                            figure(load.inProgress),
                            figure(load.queued),
                            figure(load.pending),
                            figure(view.cap.value),
                            relative(view.waitingSince, now),
                            notesOn(state, scope,
                                    Cells(view.failing > 0 ? 1 : 0, fmt::format("{} failing", view.failing)),
                                    now)};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListApps {
    static constexpr About about{.verb = "apps",
                                 .route = "GET /v1/apps",
                                 .help = "List apps and their pools",
                                 .rights = forViewers,
                                 .answer = "App[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutBacklog(), [](Call& self, const State& state, Time now) {
            Listing listing{{"APP", ">TARGET", ">READY", ">CREATING", ">STALE", ">FAILED", ">CLAIMED",
                             ">FAILING", "LIVE", "POLICY"},
                            "No apps yet. Add one: headgate app add NAME"};
            auto allReleases = countReleases(state);
            for (const auto& entry : countPools(state, now)) {
                const App& app = state.at(entry.first);
                const Pool& pool = entry.second;
                const AppReleases& releases = allReleases[app.id];
                if (!app.retired) {
                    self.add(listing, toJson(app, pool, releases), [&] {
                        return Cells{app.name,
                                     figure(app.policy.pool),
                                     figure(pool.ready),
                                     figure(pool.creating),
                                     figure(pool.stale),
                                     figure(pool.failed),
                                     figure(pool.claimed),
                                     figure(releases.failing),
                                     releases.describe(),
                                     describe(app.policy)};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListInstances {
    std::optional<std::string> app;
    std::optional<InstanceStatus> status;
    PageByName page;

    static constexpr About about{.verb = "instances",
                                 .route = "GET /v1/instances",
                                 .help = "List the instances of apps; the verb ends with the removed ones",
                                 .rights = forTeamViewers,
                                 .answer = "Instance[]"};

    static void fields(auto& self, auto& form) {
        form(Field("app", "Only this app's"), self.app);
        form(Field("status", "Only those with this status"), self.status);
        PageByName::fields(self.page, form);
    }

    void serve(Call& call) const {
        page.begin(
            call, Excerpt::withoutBacklog(), [*this](Call& self, const State& state, Time now, SiteId last) {
                // A confined token must not learn which apps exist, so to it a wrong name only matches
                // nothing.
                if (app && !self.asker.actor.confined()) {
                    orRefuse(existingApp(state, *app, true));
                }
                Listing listing{{"INSTANCE", "APP", "STATUS", "BRANCH", ">CREATED", ">LAST DEPLOYED",
                                 ">NEXT REDEPLOY", ">EXPIRES"},
                                "No instances match."};
                Json next = page.fill<Instance>(self, state, last, listing, [&](const Instance& instance) {
                    add(self, listing, viewOf(state, instance), now);
                });
                if (!next.is_null() || self.asker.actor.confined() ||
                    !(status ? status == InstanceStatus::Removed : self.asker.isVerb)) {
                    self.answer({.list = std::move(listing), .next = std::move(next)});
                    return;
                }
                self.read(
                    [*this, now, listing = std::move(listing)](Call& reading, History& history) mutable {
                        for (const InstanceView& view : history.removedInstances()) {
                            add(reading, listing, view, now);
                        }
                        reading.answer({.list = std::move(listing)});
                    });
            });
    }

    void add(const Call& call, Listing& listing, const InstanceView& view, Time now) const {
        const Instance& instance = view.instance;
        if ((!app || foldCase(*app) == foldCase(view.app)) && (!status || status == instance.status)) {
            call.add(listing, toJson(view), [&] {
                return Cells{view.name,
                             view.app,
                             std::string(nameOf(instance.status)),
                             instance.branch,
                             relative(instance.createdAt, now),
                             relative(instance.lastDeployedAt, now),
                             relative(instance.nextRedeployAt, now),
                             relative(instance.expiresAt, now)};
            });
        }
    }
};

} // namespace

std::vector<Operation> siteQueries() {
    return {declare<ListSites>(), declare<ShowSite>(), declare<ShowBranches>(),
            declare<ListTeams>(), declare<ListApps>(), declare<ListInstances>()};
}

} // namespace headgate::ops
