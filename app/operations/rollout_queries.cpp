#include "app/operations/operation.h"

namespace headgate::ops {

namespace {

std::vector<std::string> linesOf(const RolloutView& view, Time now) {
    const Rollout& rollout = view.rollout;
    std::vector lines{fmt::format("Rollout {}: {}, by {} {}: {}", rollout.id.value, view.title, rollout.owner,
                                  relative(rollout.startedAt, now), rollout.reason),
                      view.standing + (view.endsAt ? ". It should end " + relative(view.endsAt, now) : "")};
    for (int wave = 0; wave < rollout.waves; ++wave) {
        lines.push_back(fmt::format("  Wave {}: {}", wave + 1, view.describeWave(wave)));
    }
    for (const auto& [title, sites] : {std::pair{"Failed", &view.failures},
                                       {"Unproven", &view.unproven},
                                       {"Passed over", &view.passedOver},
                                       {"Not reverted", &view.notReverted}}) {
        for (const auto& [site, text] : *sites) {
            lines.push_back(fmt::format("  {}: {}. {}", title, site, text));
        }
    }
    if (view.hold) {
        lines.push_back(fmt::format("Control {} keeps other bulk work from changing its sites' commits.",
                                    view.hold->value));
    }
    return lines;
}

/// Empty once the rollout has stopped.
std::string progressOf(const State& state, const RolloutView& view, Time now) {
    const bool pausedItself = view.rollout.state == RolloutState::Paused && !view.rollout.why.empty();
    return !view.rollout.active() || pausedItself ? ""
           : !state.lease.alive(now)              ? "No scheduler is running"
           : view.rollout.state == RolloutState::Baking && !view.rollout.checkedAgain
               ? fmt::format("Baking until {}", formatTime(*view.rollout.nextAt))
               : view.standing;
}

struct ShowRollout {
    RolloutId id;

    static constexpr About about{
        .verb = "rollout show",
        .route = "GET /v1/rollouts/{id}",
        .help = "Show a rollout's waves, and the first 100 failures and sites passed over",
        .rights = forTeamViewers,
        .answer = "Rollout"};

    static void fields(auto& self, auto& form) { form(Field("id", "The rollout").argument("ID"), self.id); }

    void serve(Call& call) const {
        call.inspect(Excerpt::ofSitesNamedIn("rollout_targets"),
                     [*this](Call& self, const State& state, Time now) {
                         const RolloutView view =
                             viewOf(state, *orRefuse(visibleRollout(state, self.confinement(), id)), now);
                         self.answer({.json = toJson(view),
                                      .lines = linesOf(view, now),
                                      .progress = progressOf(state, view, now)});
                     });
    }
};

struct ListRollouts {
    static constexpr About about{.verb = "rollouts",
                                 .route = "GET /v1/rollouts",
                                 .help = "List the rollouts under way, and the latest that have ended",
                                 .rights = forTeamViewers,
                                 .answer = "Rollout[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(
            Excerpt::ofSitesNamedIn("rollout_targets"), [](Call& self, const State& state, Time now) {
                Listing listing{{">ID", "ROLLOUT", "STANDING", ">STARTED", "BY"},
                                "No rollouts. Start one: headgate rollout start --app APP --reason R"};
                for (const auto& entry : state.all<Rollout>()) {
                    if (const Rollout& rollout = entry.second; isWithin(state, self.confinement(), rollout)) {
                        const RolloutView view = viewOf(state, rollout, now);
                        self.add(listing, toJson(view), [&] {
                            return Cells{std::to_string(rollout.id.value), view.title, view.standing,
                                         relative(rollout.startedAt, now), rollout.owner};
                        });
                    }
                }
                self.answer({.list = std::move(listing)});
            });
    }
};

} // namespace

std::vector<Operation> rolloutQueries() {
    return {declare<ShowRollout>(), declare<ListRollouts>()};
}

} // namespace headgate::ops
