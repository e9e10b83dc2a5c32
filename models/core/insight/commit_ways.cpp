#include "models/core/insight/commit_ways.h"

#include "models/core/access/confinement.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/deployments.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/insight/environment_views.h"
#include "models/core/insight/views.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

class WayFinder {
public:
    WayFinder(const State& state, Time now, const std::string& commit, const CommitHistory& history,
              const Scope& confinement)
        : state_(state), now_(now), commit_(commit), history_(history), confinement_(confinement) {}

    CommitWays run() {
        for (const Request& request : history_.requests) {
            followRequest(request);
        }
        for (const auto& [id, environment] : state_.all<Environment>()) {
            followEnvironment(environment);
        }
        for (const Delivery& delivery : history_.deliveries) {
            followPassedOver(delivery);
            addArrival(delivery);
        }
        CommitWays found{commit_};
        for (auto& [place, way] : ways_) {

            std::ranges::stable_sort(way.steps, {}, &CommitWay::Step::at);
            found.facts = found.facts.subject.empty() ? factsOf(state_, place.first, commit_) : found.facts;
            found.ways.push_back(std::move(way));
        }
        addUnused(found);
        std::ranges::stable_sort(found.ways, {}, &CommitWay::stage);
        addRemarks(found);
        return found;
    }

private:
    [[nodiscard]] bool confined() const { return confinement_ != Scope::all(); }

    /// Returns null for a site that the asker may not see.
    CommitWay* wayOf(SiteId site, const std::string& name, const std::string& branch) {
        if (confined() && !isWithin(state_, confinement_, site)) {
            return nullptr;
        }
        return &ways_.try_emplace({site, branch}, CommitWay{name, branch}).first->second;
    }

    [[nodiscard]] std::pair<WayStage, std::string> standingOf(const Build& build) const {
        const std::string name = label(build.id);
        if (!build.commit.empty() && !isSameCommit(build.commit, commit_)) {
            return {WayStage::Replaced, fmt::format("{} took its place in {}",
                                                    describeCommit(state_, build.site, build.commit), name)};
        }
        if (build.waiting()) {
            const BuildView view = viewOf(state_, build, now_);
            const auto reasons = confined() ? hidingOthers(view).reasons : view.reasons;
            std::vector<std::string> texts;
            std::ranges::transform(reasons, std::back_inserter(texts), &Reason::text);
            return {WayStage::Waiting, texts.empty()
                                           ? name + " is about to start"
                                           : fmt::format("{} waits: {}", name, fmt::join(texts, "; "))};
        }
        if (build.inProgress()) {
            return {WayStage::Building,
                    fmt::format("{} has run for {}", name, describe(now_ - *build.startedAt))};
        }
        if (build.state == BuildState::Success) {
            return {WayStage::WasLive,
                    fmt::format("{} deployed {}", name,
                                builtAnotherCommit(build) ? shortCommit(build.builtCommit.str()) + " instead"
                                                          : "it")};
        }
        const bool failed = build.state == BuildState::Error;
        return {failed                               ? WayStage::Failed
                : build.gaveWay()                    ? WayStage::Replaced
                : build.state == BuildState::Skipped ? WayStage::Ignored
                                                     : WayStage::Cancelled,
                fmt::format("{} {}: {}", name, failed ? "failed" : fmt::format("was {}", nameOf(build.state)),
                            build.message)};
    }

    void followRequest(const Request& request) {
        const auto stored = history_.builds.find(request.build);
        const Build* build = state_.find(request.build);
        if (!build && stored != history_.builds.end() && !stored->second.live()) {
            build = &stored->second;
        }
        CommitWay* way = build && traitsOf(build->action).deploys
                             ? wayOf(build->site, state_.siteNameOf(*build), build->branch)
                             : nullptr;
        if (!way) {
            return;
        }
        way->steps.push_back({request.at, fmt::format("Requested by {} ({}), in {}", request.requester,
                                                      nameOf(request.source), label(build->id))});
        if (std::exchange(way->build, build->id) == build->id) {
            return;
        }
        std::tie(way->stage, way->text) = standingOf(*build);
        if (build->startedAt && way->stage != WayStage::Replaced) {
            way->steps.push_back(
                {*build->startedAt, fmt::format("Started on {}, after a wait of {}", build->backend,
                                                describe(*build->startedAt - build->requestedAt))});
        }
        if (build->finishedAt) {
            way->steps.push_back({*build->finishedAt, way->text});
        }
    }

    void followDeployment(const Environment& environment, std::size_t index, CommitWay& way) const {
        const Deployment& deployment = environment.deployments[index];
        way.verdict = deployment.verdict;
        way.build = way.build || deployment.build == BuildId{} ? way.build : deployment.build;
        if (index == 0) {
            way.stage = deployment.verdict == CheckVerdict::Bad ? WayStage::Bad : WayStage::Live;
            way.text = deployment.build == BuildId{} ? "Live, as an import said"
                                                     : "Live for " + describe(now_ - deployment.at);
        } else {
            const Deployment& next = environment.deployments[index - 1];
            way.steps.push_back(
                {next.at, describeCommit(state_, environment.site, next.commit, "Another commit") +
                              " went live in its place"});
            if (way.stage == WayStage::WasLive || way.text.empty()) {
                way.stage = WayStage::WasLive;
                way.text =
                    fmt::format("It was live until {}. Now {} is live", describeRelative(next.at, now_),
                                shortCommit(environment.liveCommit(), "another commit"));
            }
        }
        if (deployment.verdict != CheckVerdict::Unchecked) {
            way.text +=
                fmt::format(". Checks: {}{}", nameOf(deployment.verdict),
                            index > 0 || environment.finding.empty() ? "" : ". " + environment.finding.str());
        }
    }

    void followEnvironment(const Environment& environment) {
        const auto isIt = [&](const CompactText& commit) { return isSameCommit(commit.str(), commit_); };
        const auto deployed = std::ranges::find_if(environment.deployments, isIt, &Deployment::commit);
        const bool wanted = isSameCommit(wantedCommitOf(environment), commit_);
        const Site* site =
            wanted || deployed != environment.deployments.end() ? state_.find(environment.site) : nullptr;
        CommitWay* way = site ? wayOf(site->id, site->name, environment.name) : nullptr;
        if (!way) {
            return;
        }
        if (deployed != environment.deployments.end()) {
            followDeployment(environment,
                             static_cast<std::size_t>(deployed - environment.deployments.begin()), *way);
        }
        if (isRejected(environment, commit_) && way->stage > WayStage::Bad &&
            way->stage != WayStage::Waiting && way->stage != WayStage::Building) {
            way->stage = WayStage::Rejected;
            way->text = "It is rejected here, so it is not deployed again by itself. " + way->text;
        } else if (const auto behind = wanted && (way->text.empty() || environment.fate == Fate::Owed) &&
                                               way->stage != WayStage::Waiting &&
                                               way->stage != WayStage::Building
                                           ? whyBehind(state_, environment, now_, confined())
                                           : std::nullopt) {
            way->stage = environment.fate == Fate::Owed     ? WayStage::Waiting
                         : environment.fate == Fate::Failed ? WayStage::Failed
                                                            : WayStage::Ignored;
            way->text = behind->text;
        }
    }

    static std::string describeArrival(const Delivery& delivery) {
        return fmt::format("{} {}, {}", delivery.polled ? "Found by a look at" : "Received from",
                           delivery.forge, delivery.repository);
    }

    void followPassedOver(const Delivery& delivery) {
        for (const auto& [why, names] : delivery.passedOver) {
            for (const std::string& name : names) {
                const Site* site = state_.siteNamed(name);
                if (CommitWay* way = site ? wayOf(site->id, name, delivery.branch) : nullptr) {
                    way->steps.push_back({delivery.at, "Not built: " + why});
                    way->text = way->text.empty() ? way->steps.back().text : way->text;
                }
            }
        }
    }

    void addArrival(const Delivery& delivery) {
        std::set<std::string_view> names(delivery.sites.begin(), delivery.sites.end());
        for (const auto& [why, passedOver] : delivery.passedOver) {
            names.insert(passedOver.begin(), passedOver.end());
        }
        for (const std::string_view name : names) {
            const Site* site = state_.siteNamed(name);
            if (const auto found = site ? ways_.find({site->id, delivery.branch}) : ways_.end();
                found != ways_.end()) {
                auto& steps = found->second.steps;
                steps.insert(steps.begin(), {delivery.at, describeArrival(delivery)});
            }
        }
    }

    /// A delivery is about a whole repository, so a confined token sees it only if all its sites are its own.
    [[nodiscard]] bool maySee(const Delivery& delivery) const {
        const Repository* repository = delivery.repositoryId ? state_.find(*delivery.repositoryId) : nullptr;
        const auto sites =
            repository && confined() ? sitesOf(state_, repository->key) : std::vector<const Site*>();
        return !confined() || (!sites.empty() && std::ranges::all_of(sites, [&](const Site* site) {
            return isWithin(confinement_, *site);
        }));
    }

    /// Adds the deliveries that no site looked at, such as late ones.
    void addUnused(CommitWays& found) const {
        for (const Delivery& delivery : history_.deliveries) {
            if (delivery.sites.empty() && delivery.passedOver.empty() && !delivery.branch.empty() &&
                maySee(delivery)) {
                found.ways.push_back(
                    {.branch = delivery.branch,
                     .text = delivery.result,
                     .steps = {{delivery.at, describeArrival(delivery)}, {delivery.at, delivery.result}}});
            }
        }
    }

    void addRemarks(CommitWays& found) const {
        if (std::ssize(history_.requests) >= CommitHistory::mostRequests) {
            found.remarks.push_back(
                fmt::format("Only its latest {} requests are followed.", CommitHistory::mostRequests));
        }
        if (!found.ways.empty()) {
            return;
        }
        found.remarks.emplace_back(
            "Headgate has not heard of this commit. It hears only of the last commit of each push.");
        if (!history_.refusals.empty() && !confined()) {
            const Delivery& latest = history_.refusals.back();
            found.remarks.push_back(
                fmt::format("It may have been in a webhook that was refused, as one from {} was {}: {}",
                            latest.forge, describeRelative(latest.at, now_), latest.result));
        }
    }

    const State& state_;
    Time now_;
    const std::string& commit_;
    const CommitHistory& history_;
    const Scope& confinement_;
    std::map<std::pair<SiteId, std::string>, CommitWay> ways_;
};

} // namespace

Result<std::string> parseHash(std::string_view pasted) {
    std::string_view last = trimmed(pasted);
    if (const std::size_t page = last.find("/commit"); page != std::string_view::npos) {
        last = last.substr(0, last.find_first_of("?#"));
        last = last.substr(last.rfind('/') + 1);
    }
    if (std::string hash = foldCase(last); isHash(hash) && hash.size() >= shortestHash) {
        return hash;
    }
    return fail(Fault::Invalid, "{} is not a commit's hash. Give at least its first {} digits.",
                quote(pasted), shortestHash);
}

CommitWays waysOf(const State& state, Time now, const std::string& commit, const CommitHistory& history,
                  const Scope& confinement) {
    return WayFinder(state, now, commit, history, confinement).run();
}

} // namespace headgate
