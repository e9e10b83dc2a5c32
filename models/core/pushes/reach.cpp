#include "models/core/pushes/reach.h"

#include "models/core/base/commits.h"
#include "models/core/base/patterns.h"
#include "models/core/base/text.h"
#include "models/core/controls/teardowns.h"
#include "models/core/environments/conditions.h"
#include "models/core/environments/live.h"
#include "models/core/environments/proposals.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"
#include "models/core/pushes/known_commits.h"
#include "models/core/scheduling/intake.h"
#include "models/core/scheduling/release_constraints.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// GitHub tries a merge out on a branch of its own. This takes a branch or a pattern.
bool isOfMergeQueue(const std::string& name) {
    return name.find("gh-readonly-queue") != std::string::npos;
}

} // namespace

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
            delivery_.passedOver[why].push_back(site->name);
        }
    }
    return chosen;
}

Source Reach::sourceFor(std::size_t sites) const {
    return sites + elsewhere_ > mostInteractive ? Source::BulkPush : Source::Push;
}

void Reach::noteBuild(const Site& site, const Result<BuildId>& build) {
    if (build) {
        builds_.push_back(*build);
        requested_.push_back(fmt::format("{} ({})", site.name, label(*build)));
        delivery_.sites.push_back(site.name);
    } else {
        delivery_
            .passedOver[build.error().fault == Fault::TooMany ? "it is at its waiting limit"
                                                              : "it takes no builds now"]
            .push_back(site.name);
    }
}

void Reach::deploy(std::vector<const Site*> sites, const std::string& commit, const NewCommits& commits) {
    const State& state = context_.state();
    Draft& draft = context_.draft;
    std::erase_if(sites, [&](const Site* site) {
        const Environment* known = environmentOf(state, site->id, delivery_.branch);
        if (known && known->wish != Wish::Gone && isRejected(*known, commit)) {
            noteUnbuilt(draft, known->id, commit, Fate::Rejected);
            delivery_.passedOver["it was rolled back from that commit"].push_back(site->name);
            return true;
        }
        // Skipping would leave an environment to its teardown, although its branch is back.
        if ((known && known->wish == Wish::Gone) || !asksToSkip(*site, commits.messages)) {
            return false;
        }
        const Environment& environment = keepEnvironment(draft, site->id, delivery_.branch);
        if (commits.forced) {
            noteUnbuilt(draft, environment.id, commit, Fate::Skipped);
        } else {
            draft.edit(environment.id, [&](Environment& skipped) {
                skipped.skippedCommit =
                    isSameCommit(commit, skipped.liveCommit()) ? CompactText() : CompactText::common(commit);
            });
        }
        delivery_.passedOver["every new commit asks to be skipped"].push_back(site->name);
        return true;
    });
    for (const Site* site : sites) {
        // A followed head is asked for only once, so the waiting limit must not refuse it. The number of the
        // repository's branches bounds such builds.
        const bool followed = follows(state, *site) && forgeOf(state, state.at(*delivery_.repositoryId).key);
        noteBuild(*site, intake(context_, {.site = site->id,
                                           .branch = delivery_.branch,
                                           .commit = commit,
                                           .source = sourceFor(sites.size()),
                                           .pastLimit = followed,
                                           .pushed = true}));
    }
}

void Reach::concludeDeploys(std::string_view what, std::string_view how) {
    const State& state = context_.state();
    std::map<std::string, std::vector<std::string>> byFate;
    for (std::size_t i = 0; i < builds_.size(); ++i) {
        const Build& build = state.at(builds_[i]);
        byFate[build.parked                       ? "Held by a pin on {}."
               : couldCarryARelease(state, build) ? "Held for a rollout on {}."
               : build.keepsLive ? "Only rebuilds on {}: a delivery is missing, and the head may be rejected."
                                 : ""]
            .push_back(requested_[i]);
    }
    std::string result;
    for (const auto& [words, sites] : byFate) {
        result += ' ' + (words.empty() ? fmt::format("{} on {}{}.", what, listed(sites), how)
                                       : fmt::format(fmt::runtime(words), listed(sites)));
    }
    conclude(byFate.empty()        ? Verdict::Ignored
             : byFate.contains("") ? Verdict::Built
                                   : Verdict::Held,
             result);
}

void Reach::conclude(Verdict verdict, std::string result) {
    constexpr std::size_t mostCauses = 5;
    std::size_t told = 0;
    for (const auto& [why, names] : delivery_.passedOver) {
        result += ++told <= mostCauses ? fmt::format(" Not {}: {}.", listed(names), why) : "";
    }
    delivery_.verdict = verdict;
    delivery_.result = trimmed(result);
    delivery_.build = builds_.empty() ? std::nullopt : std::optional(builds_.front());
}

void Reach::push(const std::string& commit, const NewCommits& commits) {
    const State& state = context_.state();
    const auto sites = choose([&](const Site& site) -> std::string {
        const Instance* instance = state.find(Instance::idOf(site.id));
        const auto patterns =
            instance && site.branches.empty() ? std::vector{instance->branch} : site.branches;
        if (!patterns.empty() && !fitsAny(patterns, delivery_.branch)) {
            return "it builds only " + listed(patterns);
        }
        return isOfMergeQueue(delivery_.branch) && std::ranges::none_of(patterns, isOfMergeQueue)
                   ? "that is a merge queue's branch, which only a pattern that names it builds"
                   : "";
    });
    for (const Site* site : sites) {
        if (commits.forced && hasConditions(state, *site, delivery_.branch)) {
            noteForcedPush(context_.draft, *site, commit);
        }
        // A real branch takes its name back from a preview.
        if (const Environment* known = environmentOf(state, site->id, delivery_.branch);
            known && known->preview) {
            context_.draft.edit(known->id, [](Environment& taken) { taken.preview = false; });
        }
    }
    deploy(sites, commit, commits);
    concludeDeploys("Builds", commit.empty() ? " at the branch's head, because a delivery is missing" : "");
}

void Reach::deletion() {
    const State& state = context_.state();
    const std::string why = "Its branch was deleted.";
    std::vector<const Site*> doomed = choose([&](const Site& site) {
        const Environment* known = environmentOf(state, site.id, delivery_.branch);
        return known && known->preview ? "that is the name of a preview" : "";
    });
    std::vector<std::string> cancelled;
    for (const Site* site : doomed) {
        if (const Environment* known = environmentOf(state, site->id, delivery_.branch);
            known && wantsADeploy(*known)) {
            context_.draft.edit(known->id, [](Environment& orphan) {
                orphan.wish = Wish::Nothing;
                orphan.fate = Fate::Met;
                orphan.wantedCommit.clear();
                orphan.skippedCommit.clear();
            });
        }
        for (const BuildId id : cancelWaitingDeploys(context_.draft, site->id, delivery_.branch, why)) {
            cancelled.push_back(fmt::format("{} ({})", site->name, label(id)));
            builds_.push_back(id);
        }
    }

    std::erase_if(doomed, [&](const Site* site) {
        return !fitsAny(site->teardown, delivery_.branch) ||
               isProtectedBranch(state, *site, delivery_.branch);
    });
    for (const Site* site : doomed) {
        stopDeploys(context_, site->id, delivery_.branch, why);
        noteBuild(*site, intake(context_, {.site = site->id,
                                           .branch = delivery_.branch,
                                           .action = Action::Teardown,
                                           .source = sourceFor(doomed.size())}));
    }
    conclude(Verdict::Deleted,
             fmt::format("Branch deleted; {}.{}",
                         cancelled.empty() ? "no build was waiting" : "cancelled on " + listed(cancelled),
                         requested_.empty() ? "" : " Tears down on " + listed(requested_) + "."));
}

void Reach::openPullRequest(const PullRequest& pull, const NewCommits& commits, bool moved) {
    const State& state = context_.state();
    const auto sites = choose([&](const Site& site) -> std::string {
        const Environment* known = environmentOf(state, site.id, delivery_.branch);
        const bool there = known && !known->gone();
        if (!site.previews) {
            return "it has no previews";
        }
        if (pull.fromFork) {
            return "a pull request from a fork is built only once it is approved";
        }
        if (isProtectedBranch(state, site, delivery_.branch)) {
            return "that is the name of its production branch";
        }
        if (there ? !known->preview
                  : !wouldBePreview(state, site, delivery_.branch) ||
                        (!known && !unfinishedOn(state, site.id, delivery_.branch).empty())) {
            return "a real branch has that name";
        }
        if (!site.previewTitles.empty() && !fits(site.previewTitles, pull.title)) {
            return "it previews only titles that fit " + site.previewTitles;
        }
        const bool dealtWith =
            known && (known->wish == Wish::Gone || isSameCommit(known->wantedCommit, pull.headCommit) ||
                      isSameCommit(known->skippedCommit, pull.headCommit));
        return dealtWith && !moved ? "its commit has not changed" : "";
    });
    deploy(sites, pull.headCommit, commits);
    concludeDeploys("Previews");
}

void Reach::closePullRequest(bool tearsDown) {
    const State& state = context_.state();
    std::vector<const Environment*> previews;
    for (const Site* site : sites_) {
        const Environment* known = environmentOf(state, site->id, delivery_.branch);
        const Backend* backend = state.backendNamed(site->backend);
        if (!known || !known->preview || known->wish == Wish::Gone ||
            isProtectedBranch(state, *site, delivery_.branch)) {
            delivery_.passedOver["it has no preview of it"].push_back(site->name);
        } else if (!tearsDown || (backend && backend->watching)) {
            leaveOver(context_.draft, *known);
            delivery_.passedOver["its preview is left for an operator to tear down"].push_back(site->name);
        } else {
            previews.push_back(known);
        }
    }
    for (const Environment* preview : previews) {
        const Site& site = state.at(preview->site);
        const auto teardown =
            wantGone(context_, *preview, sourceFor(previews.size()), "Its pull request was closed.");
        if (teardown && !*teardown) {
            delivery_.passedOver["its preview was never built"].push_back(site.name);
        } else {
            noteBuild(site, teardown ? Result<BuildId>(**teardown) : fail(teardown.error()));
        }
    }
    conclude(previews.empty() ? Verdict::Ignored : Verdict::Deleted,
             requested_.empty() ? "Closed." : fmt::format("Closed. Tears down on {}.", listed(requested_)));
}

} // namespace headgate
