#pragma once

#include "models/core/commands/declaration.h"

namespace headgate {

struct Rollback {
    std::string site;
    std::string branch;
    std::optional<BuildId> to; ///< If no build is named, defaultRollbackTarget() chooses the commit.
    std::string reason;

    static constexpr About about{.verb = "rollback",
                                 .route = "POST /v1/sites/{site}/rollback",
                                 .help = "Deploy an earlier commit at once, and pin the branch to it",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("site", "The site", Granted).argument("SITE"), self.site);
        form(Field("branch", "The branch", Granted).argument("BRANCH"), self.branch);
        form(Field("to", "A build that succeeded; by default, the last other commit that was live", Granted),
             self.to);
        form(reasonField.with(Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const Rollback& command);
void want(HistoryRequest& request, const State& state, const Rollback& command);
Result<> permit(const Context& context, const Rollback& command);

struct RollbackFrom {
    std::string commit;
    Scope scope;
    std::string reason;

    static constexpr About about{
        .verb = "rollback",
        .route = "POST /v1/rollbacks",
        .help = "Take each environment that is on this commit back to its own earlier one",
        .rights = forTeamOperators,
        .answer = "RolloutReceipt",
        .status = 201,
        .flag = "--from"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("from", "The bad commit", Granted | Required), self.commit);
        form(scopeField.with(SiteOrTeam), self.scope);
        form(reasonField.with(Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RollbackFrom& command);
Result<> permit(const Context& context, const RollbackFrom& command);

struct TearDown {
    std::string site;
    std::string branch;
    std::string reason;
    bool done = false;

    static constexpr About about{.verb = "teardown",
                                 .route = "POST /v1/sites/{site}/teardown",
                                 .help = "Destroy the environment of a branch or a preview",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("site", "The site", Granted).argument("SITE"), self.site);
        form(Field("branch", "The branch, or pr-N", Granted).argument("BRANCH"), self.branch);
        form(Field("done", "It has been destroyed by other means, so only record that", Granted), self.done);
        form(reasonField.with(Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const TearDown& command);
Result<> permit(const Context& context, const TearDown& command);

struct StartRollout {
    std::string app; ///< Exactly one of `app`, `team` and `sites` chooses the sites.
    std::string team;
    std::vector<std::string> sites;
    std::string commit;
    std::string waves = "1,10%,100%";
    Duration bake = 5min;
    std::optional<int> maxFailures;
    std::optional<int> rate;
    std::string reason;
    bool outdated = false; ///< This needs no choice of sites, but takes one.
    bool approve = false;

    static constexpr About about{.verb = "rollout start",
                                 .route = "POST /v1/rollouts",
                                 .help = "Take a release to many sites, in waves that halt on failures",
                                 .rights = forTeamOperators,
                                 .answer = "RolloutReceipt",
                                 .status = 201};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("app", "Every instance of this app"), self.app);
        form(Field("team", "Every site of this team", Granted), self.team);
        form(Field("sites", "These sites; give it several times, or a list with commas", Granted | Verbatim)
                 .option("--site"),
             self.sites);
        form(Field("commit", "A hash or tag; by default each branch's head", Granted), self.commit);
        form(Field("outdated", "Instead, rebuild the live commit wherever variables have changed", Granted)
                 .excluding("--commit"),
             self.outdated);
        form(Field("approve", "Approve the commit for the sites that need that", Granted), self.approve);
        form(Field("waves", "How many sites each wave has reached; by default 1,10%,100%", Granted),
             self.waves);
        form(Field("bake", "The time between waves; by default 5m", Granted | MayBeZero), self.bake);
        form(Field("max_failures", "After the first wave; by default the larger of 2 and 2 %", Granted),
             self.maxFailures);
        form(Field("rate", "Starts an hour, instead of the redeploy gate"), self.rate);
        form(reasonField.with(Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const StartRollout& command);
Result<> permit(const Context& context, const StartRollout& command);

enum class RolloutAction { Pause, Resume, Cancel, Retry, Revert };

constexpr auto enumNames(RolloutAction) {
    return spelled("pause", "resume", "cancel", "retry", "revert");
}

struct SteerRollout {
    RolloutId rollout;
    RolloutAction action = RolloutAction::Pause;
    std::string reason;

    static constexpr About about{.rights = forTeamOperators, .answer = "RolloutReceipt"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("id", "The rollout", Granted).argument("ID"), self.rollout);
        form(reasonField, self.reason);
    }

    /// Each action is an operation of its own. `add` takes its verb, route and help, and the command to fill
    /// in.
    static void forEachForm(auto add) {
        using enum RolloutAction;
        add("rollout pause", "POST /v1/rollouts/{id}/pause", "Start no more of its builds",
            SteerRollout{.action = Pause});
        add("rollout resume", "POST /v1/rollouts/{id}/resume", "Go on after a pause or a halt",
            SteerRollout{.action = Resume});
        add("rollout cancel", "POST /v1/rollouts/{id}/cancel", "End it, and leave each site as it is",
            SteerRollout{.action = Cancel});
        add("rollout retry", "POST /v1/rollouts/{id}/retry", "Build again where it failed, and go on",
            SteerRollout{.action = Retry});
        add("rollout revert", "POST /v1/rollouts/{id}/revert",
            "Put each site that it touched back on its earlier commit", SteerRollout{.action = Revert});
    }
};

Result<Outcome> handle(const Context& context, const SteerRollout& command);
Result<> permit(const Context& context, const SteerRollout& command);

using ReleaseCommands = std::variant<Rollback, RollbackFrom, TearDown, StartRollout, SteerRollout>;

} // namespace headgate
