#include "app/formats/json_writer.h"
#include "models/core/environments/live.h"

#include <numeric>

namespace headgate {

namespace {

void writeSites(JsonWriter& out, const char* name, const std::vector<SiteError>& sites, const char* noun) {
    out.list(name, sites, [&](JsonWriter& inner, const SiteError& site) {
        inner("site", site.site);
        inner(noun, site.error);
    });
}

void writeCounts(JsonWriter& out, const RolloutView& view, std::optional<int> wave) {
    out("targets", view.targets(wave));
    for (const TargetState each : allOf<TargetState>()) {
        out(nameOf(each), view.count(each, wave));
    }
}

void writeBranch(JsonWriter& out, const State& state, const Site& site, const Environment& branch) {
    std::vector<BuildState> results;
    std::ranges::transform(branch.results, std::back_inserter(results), resultOf);
    out("branch", branch.name);
    out("production", branch.name == productionBranchOf(state, site));
    out("live_commit", OrNull{branch.liveCommit});
    out("live_since", branch.liveSince);
    out("live_build", branch.liveBuild);
    out("last_result", results.empty() ? std::nullopt : std::optional(results.back()));
    out("results", results, "Oldest first");
    out("failing", branch.failing());
    out("error", OrNull{branch.error});
    out.object("pin", pinOf(state, site, branch.name),
               [](JsonWriter& pin, const Control& control) { write(pin, control); });
}

} // namespace

void write(JsonWriter& out, const RolloutView& view) {
    const Rollout& rollout = view.rollout;
    std::vector<int> waves(static_cast<std::size_t>(rollout.waves));
    std::iota(waves.begin(), waves.end(), 0);
    out("id", rollout.id);
    out("name", rollout.name);
    out("commit", OrNull{rollout.commit});
    out("state", rollout.state);
    out("standing", view.standing);
    writeCounts(out, view, {});
    out("wave", rollout.wave + 1, "From 1");
    out.list("waves", waves, [&](JsonWriter& inner, int wave) { writeCounts(inner, view, wave); });
    out("bake_s", rollout.bake / 1s);
    out("max_failures", rollout.maxFailures);
    out("rate", rollout.rate);
    out("owner", rollout.owner);
    out("reason", rollout.reason);
    out("started_at", rollout.startedAt);
    out("next_wave_at", rollout.state == RolloutState::Baking ? rollout.nextAt : std::nullopt);
    out("ends_at", view.endsAt);
    out("ended_at", rollout.endedAt);
    out("hold", view.hold, "The control that keeps other bulk work from carrying the release");
    writeSites(out, "failures", view.failures, "error");
    writeSites(out, "sites_passed_over", view.passedOver, "why");
    writeSites(out, "sites_not_reverted", view.notReverted, "why");
}

void write(JsonWriter& out, const State& state, const SiteView& view) {
    std::vector<Environment> branches;
    for (const Environment* branch : environmentsOf(state, view.site.id)) {
        branches.push_back(*branch);
    }
    write(out, view);
    out("branch_patterns", view.site.branches);
    out.list("branches", branches, [&](JsonWriter& inner, const Environment& branch) {
        writeBranch(inner, state, view.site, branch);
    });
}

} // namespace headgate
