#pragma once

#include "models/core/environments/live.h"
#include "tests/support/world.h"

namespace headgate {

/// A world with the app "shop", whose claimed instances shop-0 and so on all have one commit live.
class FleetWorld : public World {
public:
    explicit FleetWorld(int instances, const std::optional<std::string>& commit = "aaa") {
        run(SaveApp{"shop", {.redeployDays = 7}});
        ImportInstances import;
        for (int i = 0; i < instances; ++i) {
            import.rows.push_back(
                {.line = i, .name = fmt::format("shop-{}", i), .app = "shop", .liveCommit = commit});
        }
        run(import);
    }

    /// Lets time pass, a second at a time. Each build ends at once, and fails if `breaks` says so.
    void work(Duration span, const std::function<bool(const Build&)>& breaks = {}) {
        for (const Time until = now + span; now < until; advance(1s)) {
            for (const BuildId id : std::set(state.inProgress())) {
                const bool fails = breaks && breaks((*this)[id]);
                report(id, fails ? Report::Kind::Failed : Report::Kind::Succeeded,
                       fails ? fmt::format("update {} could not run", 100 + id.value) : "");
            }
        }
    }

    RolloutId rollOut(const std::string& commit) {
        return *run(StartRollout{
                        .app = "shop", .commit = commit, .bake = 20s, .rate = 3600, .reason = "release"})
                    .rollout;
    }

    [[nodiscard]] int sitesOn(const std::string& commit) const {
        return static_cast<int>(std::ranges::count(
            state.all<Environment>(), commit, [](const auto& entry) { return entry.second.liveCommit(); }));
    }

    [[nodiscard]] std::string live(const std::string& site) const {
        return liveCommitOf(state, state.siteNamed(site)->id, "main");
    }
};

} // namespace headgate
