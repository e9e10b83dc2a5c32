#include "app/api/call.h"

namespace headgate::http {

namespace {

void listBranches(Call& call) {
    call.inspect([site = call.fields.required("site")](Call& self, const State& state, Time) {
        self.answer(siteInFull(state, *orReject(visibleSite(state, self.confinement(), site))));
    });
}

void rollBack(Call& call) {
    const auto to = call.fields.id("to");
    call.execute(Rollback{call.argument, call.fields.required("branch"),
                          to ? std::optional(BuildId{*to}) : std::nullopt, call.fields.reason()});
}

void listRollouts(Call& call) {
    call.inspect([](Call& self, const State& state, Time now) {
        Json all = Json::array();
        for (const auto& [id, rollout] : state.all<Rollout>()) {
            if (isWithin(state, self.confinement(), rollout)) {
                all.push_back(toJson(viewOf(state, rollout, now)));
            }
        }
        self.answer(all);
    });
}

void showRollout(Call& call) {
    call.inspect([id = RolloutId{call.id()}](Call& self, const State& state, Time now) {
        self.answer(toJson(viewOf(state, *orReject(visibleRollout(state, self.confinement(), id)), now)));
    });
}

void startRollout(Call& call) {
    Fields& fields = call.fields;
    const StartRollout usual;
    const auto bake = fields.text("bake");
    call.execute(StartRollout{.app = fields.text("app").value_or(""),
                              .team = fields.text("team").value_or(""),
                              .sites = fields.words("sites").value_or(usual.sites),
                              .commit = fields.text("commit").value_or(""),
                              .waves = fields.text("waves").value_or(usual.waves),
                              .bake = bake ? orReject(parseDuration(*bake, 0s)) : usual.bake,
                              .maxFailures = fields.number("max_failures"),
                              .rate = fields.number("rate"),
                              .reason = fields.reason()},
                 201);
}

template <RolloutAction Chosen>
void steerRollout(Call& call) {
    call.execute(SteerRollout{{call.id()}, Chosen, call.fields.reason()});
}

} // namespace

std::vector<Route> releaseRoutes() {
    using enum Role;
    using enum Route::Reach;
    return {{"GET", "/v1/branches", Viewer, listBranches, OwnSites},
            {"POST", "/v1/sites/*/rollback", Operator, rollBack, OwnSites},
            {"GET", "/v1/rollouts", Viewer, listRollouts, OwnSites},
            {"POST", "/v1/rollouts", Operator, startRollout, OwnSites},
            {"GET", "/v1/rollouts/*", Viewer, showRollout, OwnSites},
            {"POST", "/v1/rollouts/*/pause", Operator, steerRollout<RolloutAction::Pause>, OwnSites},
            {"POST", "/v1/rollouts/*/resume", Operator, steerRollout<RolloutAction::Resume>, OwnSites},
            {"POST", "/v1/rollouts/*/cancel", Operator, steerRollout<RolloutAction::Cancel>, OwnSites},
            {"POST", "/v1/rollouts/*/retry", Operator, steerRollout<RolloutAction::Retry>, OwnSites},
            {"POST", "/v1/rollouts/*/revert", Operator, steerRollout<RolloutAction::Revert>, OwnSites}};
}

} // namespace headgate::http
