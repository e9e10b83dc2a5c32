#include "app/formats/fields.h"
#include "models/core/environments/live.h"

namespace headgate {

namespace {

Json listOf(const std::vector<SiteError>& sites, const char* noun) {
    Json list = Json::array();
    for (const auto& [site, text] : sites) {
        list.push_back({{"site", site}, {noun, text}});
    }
    return list;
}

Json countsOf(const RolloutView& view, std::optional<int> wave) {
    Json counts{{"targets", view.targets(wave)}};
    for (const TargetState each : allOf<TargetState>()) {
        counts[std::string(nameOf(each))] = view.count(each, wave);
    }
    return counts;
}

Json branchJson(const State& state, const Site& site, const SiteBranch& branch) {
    const Control* pin = pinOf(state, site, branch.name);
    Json results = Json::array();
    for (const char letter : branch.results) {
        results.push_back(nameOf(resultOf(letter)));
    }
    return {{"branch", branch.name},
            {"production", branch.name == productionBranchOf(state, site)},
            {"live_commit", field(branch.liveCommit)},
            {"live_since", field(branch.liveSince)},
            {"live_build", field(branch.liveBuild)},
            {"last_result", results.empty() ? Json() : results.back()},
            {"results", results},
            {"failing", branch.failing()},
            {"error", field(branch.error)},
            {"pin", pin ? toJson(*pin) : Json()}};
}

} // namespace

Json toJson(const RolloutView& view) {
    const Rollout& rollout = view.rollout;
    Json json{{"id", field(rollout.id)},
              {"name", rollout.name},
              {"commit", field(rollout.commit)},
              {"state", field(rollout.state)},
              {"standing", view.standing}};
    json.update(countsOf(view, {}));
    json.update({{"wave", rollout.wave + 1},
                 {"waves", Json::array()},
                 {"bake_s", rollout.bake / 1s},
                 {"max_failures", field(rollout.maxFailures)},
                 {"rate", field(rollout.rate)},
                 {"owner", rollout.owner},
                 {"reason", rollout.reason},
                 {"started_at", field(rollout.startedAt)},
                 {"next_wave_at", rollout.state == RolloutState::Baking ? field(rollout.nextAt) : Json()},
                 {"ends_at", field(view.endsAt)},
                 {"ended_at", field(rollout.endedAt)},
                 {"hold", field(view.hold)},
                 {"failures", listOf(view.failures, "error")},
                 {"sites_passed_over", listOf(view.passedOver, "why")},
                 {"sites_not_reverted", listOf(view.notReverted, "why")}});
    for (int wave = 0; wave < rollout.waves; ++wave) {
        json["waves"].push_back(countsOf(view, wave));
    }
    return json;
}

Json siteInFull(const State& state, const Site& site) {
    Json json = toJson(viewOf(state, site));
    json["branch_patterns"] = site.branches;
    json["branches"] = Json::array();
    for (const SiteBranch* branch : branchesOf(state, site.id)) {
        json["branches"].push_back(branchJson(state, site, *branch));
    }
    return json;
}

} // namespace headgate
