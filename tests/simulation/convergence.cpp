#include "tests/simulation/convergence.h"

#include <ranges>

namespace headgate {

namespace {

bool wasBad(const Record& record, SiteId site, const std::string& commit) {
    return std::ranges::any_of(record.all<Assessment>() | std::views::values, [&](const Assessment& each) {
        return each.verdict == CheckVerdict::Bad && each.commit == commit &&
               record.all<Environment>().at(each.environment).site == site;
    });
}

/// The requests and builds of one branch or preview of a site.
class Story {
public:
    Story(const QuietWorld& world, const Site& site, const std::string& name)
        : world_(world),
          record_(world.checker.record()),
          place_(site.id, name),
          title_(site.name + " · " + name) {
        for (const auto& [id, request] : record_.all<Request>()) {
            if (const Build& build = record_.all<Build>().at(request.build);
                QuietWorld::Place(build.site, build.branch) == place_) {
                requests_.push_back(&request);
            }
        }
        for (const auto& [id, build] : record_.all<Build>()) {
            if (QuietWorld::Place(build.site, build.branch) == place_) {
                builds_.push_back(&build);
            }
        }
    }

    void mustRun(const std::string& head) const {
        const std::set<std::string> wanted = plausible(head);
        const auto any = [&](auto holds) { return std::ranges::any_of(wanted, holds); };
        const std::string reason = shown();
        if (wasTornDownByHand()) {
            mustBeGone();
        } else if (reason.empty() && running().empty() &&
                   any([&](const std::string& commit) { return hasEnded(commit, BuildState::Cancelled); })) {
            insist(std::ranges::none_of(
                       builds_, [](const Build* build) { return build->startedAt && !build->rebuilds(); }),
                   "hides that it was cancelled");
        } else if (reason.empty()) {
            insist(wanted.contains(running()),
                   "runs neither its head nor what was asked for, and shows no reason");
        } else if (reason == "failed" || reason == "cancelled") {
            const BuildState end = reason == "failed" ? BuildState::Error : BuildState::Cancelled;
            insist(any([&](const std::string& commit) { return hasEnded(commit, end); }),
                   "shows a false reason");
        } else if (reason == "rejected") {
            insist(any([&](const std::string& commit) { return wasLeft(commit); }), "shows a false reason");
        } else {
            insist(reason == "skipped" && (skips(head) || wasRolledBackAfterARollout()),
                   "shows a false reason");
        }
    }

    void mustBeGone() const {
        const bool cancelled = std::ranges::any_of(builds_, [](const Build* build) {
            return build->action == Action::Teardown &&
                   build->message.str().starts_with("Cancelled by order");
        });
        insist(!world_.running.contains(place_) || (shown() == "cancelled" && cancelled) ||
                   (shown() == "leftover" && world_.wentBack),
               "is closed, and still live");
    }

    /// Whether a person has asked for it by its name, as any branch can be, since the forge last did.
    [[nodiscard]] bool wasAskedForByHand() const {
        return std::ranges::any_of(sinceTheForge(), [&](const Request* request) {
            return request->requester != "forge" && request->requester != "scheduler" &&
                   !record_.all<Build>().at(request->build).retryOf;
        });
    }

    [[nodiscard]] bool wasEverPushed() const {
        return std::ranges::count(requests_, "forge", &Request::requester) > 0;
    }

private:
    void insist(bool holds, std::string_view what) const {
        if (!holds) {
            throw Violation(fmt::format("{} {}: it runs {:.7}, its head is {:.7}, and it shows \"{}\"",
                                        title_, what, running(), world_.forge.headOf(place_.second),
                                        shown()));
        }
    }

    [[nodiscard]] std::string running() const {
        return world_.running.contains(place_) ? world_.running.at(place_) : "";
    }

    [[nodiscard]] std::string shown() const {
        return world_.shown.contains(place_) ? world_.shown.at(place_) : "";
    }

    [[nodiscard]] bool skips(const std::string& commit) const {
        return world_.forge.commits.at(commit).skips;
    }

    /// Returns the forge's last request, and all that came after it.
    [[nodiscard]] std::span<const Request* const> sinceTheForge() const {
        const auto last = std::ranges::find(requests_ | std::views::reverse, "forge", &Request::requester);
        return {last.base() == requests_.begin() ? requests_.begin() : last.base() - 1, requests_.end()};
    }

    /// Returns the commits that may rightly be wanted: the head, and what people have asked for since its
    /// push. An empty text stands for a request for the head.
    [[nodiscard]] std::set<std::string> plausible(const std::string& head) const {
        std::set<std::string> commits{head};
        for (std::string skipped = head; skips(skipped);) {
            commits.insert(skipped = world_.forge.commits.at(skipped).parent);
        }
        for (const Request* request : sinceTheForge()) {
            const Build& build = record_.all<Build>().at(request->build);
            const bool named = request->source == Source::Api || request->source == Source::Rollout;
            if ((named && request->requester != "scheduler") || request->source == Source::Rollout ||
                skips(head)) {
                commits.insert(request->commit);
            }
            // A branch of which no build has run is not kept, so a retry there is a first request.
            if (build.retryOf && std::ranges::none_of(builds_, [&](const Build* other) {
                    return other->id < build.id && other->startedAt;
                })) {
                commits.insert(request->commit);
            }
            if (build.commit.empty()) {
                commits.insert(build.builtCommit); // It was the head when it was built.
            }
        }
        return commits;
    }

    [[nodiscard]] bool hasEnded(const std::string& commit, BuildState end) const {
        const auto last = std::ranges::find_if(builds_ | std::views::reverse, [&](const Build* build) {
            // The database may have lost the order, and the platform not.
            const bool byAPerson = build->message.str().starts_with("Cancelled by order") ||
                                   (world_.wentBack && build->startedAt);
            return build->action == Action::Deploy && build->commit == commit &&
                   ((build->state == BuildState::Success && end != BuildState::Error) ||
                    (build->state == end && (end == BuildState::Error || byAPerson)));
        });
        return last != builds_.rend() && ((*last)->state == end || running() != commit);
    }

    [[nodiscard]] bool wasLeft(const std::string& commit) const {
        return world_.checker.rejections().wasLeft(place_.first, place_.second, commit) ||
               wasBad(record_, place_.first, commit) ||
               std::ranges::any_of(record_.all<AuditEntry>(), [&](const auto& entry) {
                   return entry.second.action == "rollback-from" && !commit.empty() &&
                          entry.second.summary.starts_with("Rejected " + commit.substr(0, 7));
               });
    }

    [[nodiscard]] bool wasTornDownByHand() const {
        return std::ranges::any_of(sinceTheForge(), [&](const Request* request) {
            const Build& build = record_.all<Build>().at(request->build);
            return build.action == Action::Teardown && request->source == Source::Manual && !build.retryOf &&
                   std::ranges::none_of(builds_, [&](const Build* later) {
                       return later->order > request->id.value && later->action == Action::Deploy;
                   });
        });
    }

    [[nodiscard]] bool wasRolledBackAfterARollout() const {
        const auto since = sinceTheForge();
        return std::ranges::count(since, Source::Rollout, &Request::source) > 0 &&
               std::ranges::any_of(since, [](const Request* request) {
                   return request->source == Source::Rollback || request->source == Source::Revert;
               });
    }

    const QuietWorld& world_;
    const Record& record_;
    QuietWorld::Place place_;
    std::string title_;
    std::vector<const Request*> requests_;
    std::vector<const Build*> builds_;
};

void checkStatus(const QuietWorld& world, const CommitStatus& status) {
    const auto fail = [&](std::string_view what) {
        throw Violation(fmt::format("{:.7} has the status \"{}\" on site {}, {}", status.commit, status.text,
                                    status.site.value, what));
    };
    std::set<BuildState> anywhere;
    std::set<BuildState> inProduction;
    bool requestedInProduction = false;
    for (const auto& [id, build] : world.checker.record().all<Build>()) {
        if (build.site == status.site &&
            (build.commit == status.commit || build.builtCommit == status.commit ||
             (build.commit.empty() && build.headAtStart == status.commit))) {
            anywhere.insert(build.state);
            if (build.branch == "main") {
                inProduction.insert(build.state);
                requestedInProduction =
                    requestedInProduction || (!build.gate() && !build.rebuilds() && build.order != 0);
            }
        }
    }
    const std::set<BuildState>& ends =
        requestedInProduction && !world.forge.wasRenamed ? inProduction : anywhere;
    if (!status.isFinal() &&
        std::ranges::none_of(
            world.checker.record().all<Assessment>() | std::views::values,
            [&](const Assessment& each) { return each.live() && each.build == status.build; })) {
        fail("although nothing runs");
    }
    if ((status.state == CommitState::Succeeded && !ends.contains(BuildState::Success)) ||
        (status.state == CommitState::Failed && !ends.contains(BuildState::Error) &&
         !wasBad(world.checker.record(), status.site, status.commit))) {
        fail("which is not what became of it");
    }
    const auto production = world.running.find({status.site, "main"});
    if (!world.forge.wasRenamed && requestedInProduction && production != world.running.end() &&
        production->second == status.commit && status.state == CommitState::Replaced) {
        fail("although it is live in production");
    }
}

} // namespace

void checkConvergence(const QuietWorld& world) {
    const Record& record = world.checker.record();
    for (const auto& [id, site] : record.all<Site>()) {
        const bool steady = site.name == "web-0";
        for (const auto& [branch, head] : world.forge.branches) {
            Story(world, site, branch).mustRun(head);
        }
        for (const std::string branch : {"feature-1", "feature-2"}) {
            if (const Story story(world, site, branch); steady && !world.forge.branches.contains(branch) &&
                                                        story.wasEverPushed() && !story.wasAskedForByHand()) {
                story.mustBeGone();
            }
        }
        for (const auto& [number, pull] : world.forge.pulls) {
            // A name that a person asked for before it was a preview's is that of a branch.
            const Story story(world, site, pull.branch());
            if (!pull.open && story.wasEverPushed() && !story.wasAskedForByHand()) {
                story.mustBeGone();
            } else if (pull.open && steady && !world.wentBack && !story.wasAskedForByHand()) {
                story.mustRun(pull.headCommit);
            }
        }
    }
    std::map<std::pair<SiteId, std::string>, const CommitStatus*> latest;
    for (const auto& [id, status] : record.all<CommitStatus>()) {
        latest[{status.site, status.commit}] = &status;
    }
    for (const CommitStatus* status : latest | std::views::values) {
        checkStatus(world, *status);
    }
}

} // namespace headgate
