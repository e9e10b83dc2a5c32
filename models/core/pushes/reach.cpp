#include "models/core/pushes/reach.h"

#include "models/core/base/patterns.h"
#include "models/core/base/text.h"
#include "models/core/scheduling/intake.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

bool asksToSkip(const Site& site, const std::vector<std::string>& foldedMessages) {
    std::vector<std::string> markers{"[skip deploy]", "[deploy skip]"};
    std::ranges::transform(site.skipMarkers, std::back_inserter(markers), foldCase);
    return !foldedMessages.empty() && std::ranges::all_of(foldedMessages, [&](const std::string& message) {
        return std::ranges::any_of(
            markers, [&](const std::string& marker) { return message.find(marker) != std::string::npos; });
    });
}

/// GitHub tries a merge out on a branch of its own. This takes a branch or a pattern.
bool isOfMergeQueue(const std::string& name) {
    return name.find("gh-readonly-queue") != std::string::npos;
}

std::string whyDeaf(const State& state, const Site& site) {
    const Instance* instance = state.find(Instance::idOf(site.id));
    const Backend* backend = state.backendNamed(site.backend);
    if (backend && backend->watching) {
        return "its back end only watches";
    }
    if (instance && !state.at(instance->app).policy.pushes) {
        return "its app takes no pushes";
    }
    if (instance && !instance->deployed() && instance->status != InstanceStatus::Creating) {
        return "it is not deployed";
    }
    return site.pushes ? "" : "it takes no pushes";
}

} // namespace

Reach::Reach(const Context& context, std::vector<const Site*> sites, std::size_t sitesInAll,
             Delivery& delivery)
    : context_(context),
      sites_(std::move(sites)),
      elsewhere_(sitesInAll - sites_.size()),
      delivery_(delivery) {}

std::vector<const Site*> Reach::choose(const std::function<std::string(const Site&)>& objection) {
    std::vector<const Site*> chosen;
    for (const Site* site : sites_) {
        std::string why = whyDeaf(context_.state(), *site);
        why = why.empty() ? objection(*site) : why;
        if (why.empty()) {
            chosen.push_back(site);
        } else {
            passedOver_[why].push_back(site->name);
        }
    }
    return chosen;
}

void Reach::request(const std::vector<const Site*>& sites, const std::string& commit, Action action) {
    const Source source = sites.size() + elsewhere_ > mostInteractive ? Source::BulkPush : Source::Push;
    for (const Site* site : sites) {
        // A followed head is asked for only once, so the waiting limit must not refuse it. The number of the
        // repository's branches bounds such builds.
        const State& state = context_.state();
        const bool followed = follows(state, *site) && forgeOf(state, state.at(*delivery_.repositoryId).key);
        const auto build = intake(context_, {.site = site->id,
                                             .branch = delivery_.branch,
                                             .commit = commit,
                                             .action = action,
                                             .source = source,
                                             .pastLimit = followed});
        if (build) {
            builds_.push_back(*build);
            requested_.push_back(fmt::format("{} ({})", site->name, label(*build)));
            delivery_.sites.push_back(site->name);
        } else {
            passedOver_[build.error().fault == Fault::TooMany ? "it is at its waiting limit"
                                                              : "it takes no builds now"]
                .push_back(site->name);
        }
    }
}

void Reach::stopRunning(const Site& site, const std::string& why) {
    const auto running = context_.state().queue(site.id).deployingOn(delivery_.branch);
    for (const BuildId id : std::vector(running.begin(), running.end())) {
        if (const Build& build = context_.state().at(id);
            build.action == Action::Deploy && build.source != Source::External) {
            (void)handle(context_, Cancel{{id}, why}); // It is refused only if the build is stopping already.
        }
    }
}

void Reach::conclude(Verdict verdict, std::string result) {
    constexpr std::size_t mostCauses = 5;
    std::size_t told = 0;
    for (const auto& [why, names] : passedOver_) {
        result += ++told <= mostCauses ? fmt::format(" Not {}: {}.", listed(names), why) : "";
    }
    delivery_.verdict = verdict;
    delivery_.result = trimmed(result);
    delivery_.build = builds_.empty() ? std::nullopt : std::optional(builds_.front());
}

void Reach::push(const std::string& commit, const std::vector<std::string>& messages) {
    std::vector<std::string> folded;
    std::ranges::transform(messages, std::back_inserter(folded), foldCase);
    request(choose([&](const Site& site) -> std::string {
                const Instance* instance = context_.state().find(Instance::idOf(site.id));
                const auto patterns =
                    instance && site.branches.empty() ? std::vector{instance->branch} : site.branches;
                if (!patterns.empty() && !fitsAny(patterns, delivery_.branch)) {
                    return "it builds only " + listed(patterns);
                }
                if (isOfMergeQueue(delivery_.branch) && std::ranges::none_of(patterns, isOfMergeQueue)) {
                    return "that is a merge queue's branch, which only a pattern that names it builds";
                }
                return asksToSkip(site, folded) ? "every new commit asks to be skipped" : "";
            }),
            commit, Action::Deploy);
    const std::string how = commit.empty() ? " at the branch's head, because a delivery is missing" : "";
    if (builds_.empty()) {
        conclude(Verdict::Ignored, "");
    } else {
        conclude(Verdict::Built, fmt::format("Builds on {}{}.", listed(requested_), how));
    }
}

void Reach::deletion() {
    const State& state = context_.state();
    std::vector<const Site*> doomed = choose([](const Site&) { return ""; });
    std::vector<std::string> cancelled;
    for (const Site* site : doomed) {
        for (const BuildId id :
             cancelWaitingDeploys(context_.draft, site->id, delivery_.branch, "Its branch was deleted.")) {
            cancelled.push_back(fmt::format("{} ({})", site->name, label(id)));
            builds_.push_back(id);
        }
    }
    std::erase_if(doomed, [&](const Site* site) {
        return !fitsAny(site->teardown, delivery_.branch) ||
               isProtectedBranch(state, *site, delivery_.branch) ||
               pullRequestOf(state, *site, delivery_.branch);
    });
    for (const Site* site : doomed) {
        stopRunning(*site, "Its branch was deleted.");
    }
    request(doomed, "", Action::Teardown);
    conclude(Verdict::Deleted,
             fmt::format("Branch deleted; {}.{}",
                         cancelled.empty() ? "no build was waiting" : "cancelled on " + listed(cancelled),
                         requested_.empty() ? "" : " Tears down on " + listed(requested_) + "."));
}

void Reach::pullRequest(const PullRequestEvent& event) {
    const auto sites = choose([&](const Site& site) -> std::string {
        if (!site.previews) {
            return "it has no previews";
        }
        if (event.fromFork) {
            return "a pull request from a fork is not built";
        }
        if (isProtectedBranch(context_.state(), site, delivery_.branch)) {
            return "that is the name of its production branch";
        }
        // A title can change, so a closed pull request is torn down whatever it is called now.
        return !event.pull.open || site.previewTitles.empty() || fits(site.previewTitles, event.pull.title)
                   ? ""
                   : "it previews only titles that fit " + site.previewTitles;
    });
    if (!event.pull.open) {
        for (const Site* site : sites) {
            stopRunning(*site, "Its pull request was closed.");
        }
    }
    request(sites, delivery_.after, event.pull.open ? Action::Deploy : Action::Teardown);
    if (builds_.empty()) {
        conclude(Verdict::Ignored, "");
    } else if (event.pull.open) {
        conclude(Verdict::Built, fmt::format("Previews on {}.", listed(requested_)));
    } else {
        conclude(Verdict::Deleted, fmt::format("Closed. Tears down on {}.", listed(requested_)));
    }
}

} // namespace headgate
