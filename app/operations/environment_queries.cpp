#include "app/operations/operation.h"
#include "models/core/access/confinement.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/insight/release_views.h"
#include "models/core/state/repositories.h"

namespace headgate::ops {

namespace {

std::string verdictCell(CheckVerdict verdict) {
    return verdict == CheckVerdict::Unchecked ? "-" : std::string(nameOf(verdict));
}

struct ShowCheck {
    std::string site;
    std::optional<std::string> branch;

    static constexpr About about{.route = "GET /v1/checks",
                                 .help = "Show an environment, with what its checks last saw",
                                 .rights = forTeamViewers,
                                 .answer = "Environment"};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site").argument("SITE"), self.site);
        form(Field("branch", "By default its production branch"), self.branch);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::ofSite(site), [*this](Call& self, const State& state, Time now) {
            const Site& found = *orRefuse(visibleSite(state, self.confinement(), site));
            const Environment* environment =
                environmentOf(state, found.id, branch.value_or(productionBranchOf(state, found)));
            if (!environment) {
                throw Refusal{{Fault::NotFound, "There is no such environment."}};
            }
            const EnvironmentView view = viewOf(state, *environment, now, self.asker.actor.confined());
            self.answer(
                {.json = toJson(view),
                 .lines = {fmt::format("{} · {} {}. {}", view.site, environment->name,
                                       environment->well ? "passes" : "does not pass", environment->finding),
                           fmt::format("The verdict on its last deploy {} {}.",
                                       environment->well ? "is" : "stays", nameOf(environment->verdict()))},
                 .progress = view.beingChecked ? "Checking" : ""});
        });
    }
};

struct ListEnvironments {
    Scope scope;
    bool behind = false;
    std::optional<std::string> commit;
    std::optional<CheckVerdict> verdict;
    bool outdated = false;
    std::optional<std::string> after;
    int limit = 100;

    static constexpr About about{
        .verb = "environments",
        .route = "GET /v1/environments",
        .help = "List branches and previews: what is live, what is wanted, and why they differ",
        .rights = forTeamViewers,
        .answer = "Environment[]"};

    static void fields(auto& self, auto& form) {
        form(scopeField.with(Field::SiteOrTeam), self.scope);
        form(Field("behind", "Only those that are not as wanted"), self.behind);
        form(Field("commit", "Only those on which this commit is live"), self.commit);
        form(Field("verdict", "Only those whose live deploy has this verdict"), self.verdict);
        form(Field("outdated", "Only those whose variables have changed since they were built"),
             self.outdated);
        form(Field("after", "Where the previous page ended, as its Link header gives it", Field::ApiOnly),
             self.after);
        form(limitField, self.limit);
    }

    void serve(Call& call) const {
        call.checkPage(limit);
        call.inspect(
            behind && scope == Scope::all() ? std::optional(Excerpt::ofEnvironmentsBehind()) : wholeState,
            [*this](Call& self, const State& state, Time now) { self.answer(list(self, state, now)); });
    }

    [[nodiscard]] Reply list(const Call& call, const State& state, Time now) const {
        const Site* site = scope.kind == ScopeKind::Site
                               ? orRefuse(visibleSite(state, call.confinement(), scope.name))
                               : nullptr;
        const Team* team = scope.kind == ScopeKind::Team
                               ? orRefuse(visibleTeam(state, call.confinement(), scope.name))
                               : nullptr;
        // A page ends at a site's id and a branch's name.
        const std::string cursor = after.value_or("");
        const SiteId first{std::strtoll(cursor.c_str(), nullptr, 10)};
        const std::string lastBranch = cursor.substr(std::min(cursor.size(), cursor.find(' ') + 1));

        Listing listing{{"SITE", "BRANCH", "LIVE", ">SINCE", "CHECKS", "BEHIND", "WHY"},
                        commit && commit->size() < shortestHash
                            ? "No environment matches. Give at least seven digits of a hash."
                        : behind ? "All that match are as wanted."
                                 : "No environment matches."};
        for (const SiteId id : site ? std::vector{site->id} : candidates(state)) {
            const Site& each = state.at(id);
            if (id < first || each.removed || !isWithin(call.confinement(), each) ||
                (team && team != &state.teamOf(id))) {
                continue;
            }
            for (const Environment& environment : allEnvironmentsOf(state, each)) {
                if ((id > first || environment.name > lastBranch) && matches(state, environment)) {
                    add(call, listing, state, environment, now);
                }
                if (std::ssize(listing.items) == limit) {
                    return {.list = std::move(listing),
                            .next = {{"after", fmt::format("{} {}", id.value, environment.name)}}};
                }
            }
        }
        return {.list = std::move(listing)};
    }

    [[nodiscard]] bool matches(const State& state, const Environment& environment) const {
        return (!behind || isBehind(environment)) && (!outdated || isOutdated(state, environment)) &&
               verdict.value_or(environment.verdict()) == environment.verdict() &&
               (!commit || isSameCommit(environment.liveCommit(), *commit));
    }

    /// Returns the sites that may have a match, in order.
    [[nodiscard]] std::vector<SiteId> candidates(const State& state) const {
        std::vector<SiteId> sites;
        for (const auto& [id, environment] : state.all<Environment>()) {
            if (matches(state, environment)) {
                sites.push_back(environment.site);
            }
        }
        for (const auto& [id, queue] : state.queues()) {
            sites.push_back(id);
        }
        std::ranges::sort(sites);
        sites.erase(std::unique(sites.begin(), sites.end()), sites.end());
        return sites;
    }

    static void add(const Call& call, Listing& listing, const State& state, const Environment& environment,
                    Time now) {
        const EnvironmentView view = viewOf(state, environment, now, call.asker.actor.confined());
        call.add(listing, toJson(view), [&] {
            std::string why = view.behind                                  ? view.behind->text
                              : environment.verdict() > CheckVerdict::Good ? environment.finding.str()
                                                                           : "";
            if (view.outdated) {
                why += std::string(why.empty() ? "" : " · ") +
                       "Its variables or its root have changed since it was built";
            }
            return Cells{view.site,
                         environment.name,
                         describeLive(state, environment),
                         relative(environment.liveSince(), now),
                         verdictCell(environment.verdict()),
                         view.behind ? std::string(view.behind->code) : "-",
                         why};
        });
    }
};

struct ListDeployments {
    std::string site;
    std::string branch;

    static constexpr About about{.verb = "deployments",
                                 .route = "GET /v1/deployments",
                                 .help =
                                     "List the last 20 commits that became live on a branch, newest first",
                                 .rights = forTeamViewers,
                                 .answer = "Deployment[]"};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site").argument("SITE"), self.site);
        form(Field("branch", "The branch, or pr-N").argument("BRANCH"), self.branch);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::ofSite(site), [*this](Call& self, const State& state, Time now) {
            const Site& found = *orRefuse(visibleSite(state, self.confinement(), site));
            const Environment* environment = environmentOf(state, found.id, branch);
            Listing listing{{"COMMIT", "SUBJECT", "AUTHOR", ">BUILD", ">DEPLOYED", "CHECKS", "NOTE"},
                            fmt::format("Nothing is deployed to {} · {}.", found.name, plainLine(branch))};
            for (const DeploymentView& view :
                 deploymentsOf(state, environment ? *environment : Environment{})) {
                const Deployment& deployment = view.deployment;
                const bool built = deployment.build != BuildId{};
                self.add(listing, toJson(view), [&] {
                    return Cells{shortCommit(deployment.commit),
                                 view.facts.subject,
                                 view.facts.author,
                                 built ? std::to_string(deployment.build.value) : "-",
                                 built ? relative(deployment.at, now) : "imported",
                                 verdictCell(deployment.verdict),
                                 view.live && view.rejected ? "live, rejected"
                                 : view.live                ? "live"
                                 : view.rejected            ? "rejected"
                                 : view.kept                ? "kept"
                                                            : ""};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

} // namespace

std::vector<Operation> environmentQueries() {
    return {declare<ListEnvironments>(), declare<ListDeployments>(), declare<ShowCheck>()};
}

} // namespace headgate::ops
