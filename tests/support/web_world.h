#pragma once

#include "models/core/base/commits.h"
#include "models/core/insight/environment_views.h"
#include "tests/support/world.h"

namespace headgate {

/// A world whose site "web" is built from a repository with the first commit live on main. Commits have
/// numbers, and each build runs until the test ends it.
class WebWorld : public World {
public:
    /// A followed repository has a forge, which has been looked at once.
    explicit WebWorld(SiteFields site = {}, bool followed = false) {
        site.name = "web";
        site.repository = "forge.test:otter/shop";
        run(AddSite{site});
        if (followed) {
            duties.statuses = true;
            run(AnnounceForges{
                {{.name = "f", .kind = "gitea", .host = "forge.test", .takesStatuses = true}}});
            run(look({}));
        }
        deploy(0, 1);
    }

    static std::string hash(int number) { return number == 0 ? "" : fmt::format("{:07}{:033}", number, 0); }

    static Push push(int from, int to, const std::string& branch = "main") {
        return {.forge = "gitea",
                .repository = "otter/shop",
                .branch = branch,
                .before = hash(from),
                .after = hash(to),
                .facts = {{"https://forge.test/otter/shop"}, "7", "main"}};
    }

    /// Pull request 7 has this head, or is closed if that is 0.
    [[nodiscard]] Push pull(int commit, const std::string& title = "Fix") const {
        Push event = push(0, commit, "pr-7");
        event.pullRequest = {{.number = 7,
                              .title = title,
                              .headBranch = "fix",
                              .headCommit = event.after,
                              .open = commit != 0,
                              .changedAt = std::chrono::floor<std::chrono::seconds>(now)}};
        return event;
    }

    static Look look(std::vector<Look::Move> moves, std::vector<Look::PullChange> pulls = {}) {
        return {.forge = "f",
                .key = "forge.test:otter/shop",
                .moves = std::move(moves),
                .pulls = std::move(pulls)};
    }

    /// Ends each build that is in progress or then starts, and lets a second pass.
    void settle(Report::Kind end = Report::Kind::Succeeded) {
        while (!state.inProgress().empty()) {
            const Build& build = (*this)[*state.inProgress().begin()];
            report(build.id, build.stop == Stop::None ? end : Report::Kind::Stopped, "it broke");
        }
        advance(1s);
    }

    BuildId deploy(int from, int to, Report::Kind end = Report::Kind::Succeeded) {
        const BuildId build = run(push(from, to)).builds.at(0);
        settle(end);
        return build;
    }

    [[nodiscard]] const Environment& environment(const std::string& branch = "main") const {
        const Environment* found = environmentOf(state, state.siteNamed("web")->id, branch);
        if (!found) {
            abandon("There is no environment " + branch);
        }
        return *found;
    }

    /// Returns the live commit's number and why it is behind, as in "1 rejected", or else "gone".
    [[nodiscard]] std::string standing(const std::string& branch = "main") const {
        const Environment& shown = environment(branch);
        const auto behind = whyBehind(state, shown, now);
        return shown.gone()
                   ? "gone"
                   : fmt::format("{}{}{}", std::strtol(shortCommit(shown.liveCommit()).c_str(), nullptr, 10),
                                 behind ? " " : "", behind ? behind->code : "");
    }

    void endThePin(const std::string& branch = "main") {
        run(EndControl{pinOf(state, *state.siteNamed("web"), branch)->id});
    }
};

} // namespace headgate
