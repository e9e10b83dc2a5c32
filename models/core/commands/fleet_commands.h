#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/fleet.h"

namespace headgate {

inline constexpr Field sheddingField =
    Field("confirm_shedding",
          "Confirm that instances above a pool's target, or expired trials, may be destroyed")
        .option("--yes");

void declareApp(auto& self, auto& form) {
    form(Field("name", "The app").argument("NAME"), self.name);
    declareFields<AppPolicy>(self.changes, form);
    form(sheddingField, self.confirmShedding);
}

/// Stores a whole policy.
struct SaveApp {
    std::string name;
    AppPolicy policy;
    /// An edit started from this policy. Without one, the command adds an app.
    std::optional<AppPolicy> seen;
    bool confirmShedding = false;
    LocalBackends localBackends;
};

Result<Outcome> handle(const Context& context, const SaveApp& command);

struct AddApp {
    std::string name;
    AppFields changes;
    bool confirmShedding = false;
    LocalBackends localBackends;

    static constexpr About about{
        .verb = "app add", .route = "POST /v1/apps", .help = "Add an app", .status = 201};

    static void fields(auto& self, auto& form) { declareApp(self, form); }
};

Result<Outcome> handle(const Context& context, const AddApp& command);

struct EditApp {
    std::string name;
    AppFields changes;
    bool confirmShedding = false;
    LocalBackends localBackends;

    static constexpr About about{.verb = "app edit",
                                 .route = "PATCH /v1/apps/{name}",
                                 .help = "Change what is given, and keep the rest"};

    static void fields(auto& self, auto& form) { declareApp(self, form); }
};

Result<Outcome> handle(const Context& context, const EditApp& command);

struct RetireApp {
    std::string name;
    std::string reason;

    static constexpr About about{.verb = "app remove",
                                 .route = "DELETE /v1/apps/{name}",
                                 .help = "Retire an app: its instances are listed, and none is destroyed"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The app").argument("NAME"), self.name);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RetireApp& command);

struct Claim {
    std::string app;
    std::vector<std::string> variables; ///< Each is NAME=VALUE.
    LocalBackends localBackends;

    static constexpr About about{.verb = "claim",
                                 .route = "POST /v1/claims",
                                 .help = "Take an instance from an app's pool, or have one created",
                                 .rights = {.role = Role::Submitter},
                                 .answer = "Instance",
                                 .status = 201};

    static void fields(auto& self, auto& form) {
        form(Field("app", "The app").argument("APP"), self.app);
        form(Field("variables", "NAME=VALUE, with which the instance is built again", Field::Verbatim)
                 .option("--var"),
             self.variables);
    }
};

Result<Outcome> handle(const Context& context, const Claim& command);

struct EditInstance {
    std::string name;
    std::string expires;
    bool noTrial = false;
    std::string reason;

    static constexpr About about{.verb = "instance edit",
                                 .route = "PATCH /v1/instances/{name}",
                                 .help = "Say when a trial expires, or that it is no longer a trial",
                                 .answer = "Instance"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The instance").argument("NAME"), self.name);
        form(Field("expires", "A date or a time in UTC, or a span from now such as 7d"), self.expires);
        form(Field("no_trial", "It never expires").excluding("--expires"), self.noTrial);
        form(reasonField, self.reason);
        form.require(self.expires.empty() == self.noTrial,
                     "Give either when it expires, or that it is no trial.");
    }
};

Result<Outcome> handle(const Context& context, const EditInstance& command);

struct RemoveInstance {
    std::string name;
    std::string reason;
    bool evenIfClaimed = false;

    static constexpr About about{.verb = "instance remove",
                                 .route = "DELETE /v1/instances/{name}",
                                 .help = "Destroy an instance, with a remove build"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The instance").argument("NAME"), self.name);
        form(Field("claimed", "Even though someone has claimed it"), self.evenIfClaimed);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RemoveInstance& command);

struct ImportInstances {
    struct Row {
        int line = 0;
        std::string name;
        std::string app;
        std::optional<std::string> branch;
        std::optional<InstanceStatus> status;
        std::optional<Time> createdAt;
        std::optional<Time> lastDeployedAt;
        std::optional<Time> nextRedeployAt;
        std::optional<bool> trial;
        std::optional<bool> beta;
        std::optional<std::string> repository;
        std::optional<std::string> team;
        /// This commit counts only until Headgate has seen a deploy of its own.
        std::optional<std::string> liveCommit;
    };

    std::vector<Row> rows;
    std::string backend;  ///< Where the instances are, if that is known; otherwise on their app's back end.
    bool addApps = false; ///< Adds unknown apps, with no pool and no cadence, instead of refusing their rows.
    bool confirmShedding = false;
    LocalBackends localBackends;
    bool slice = false; ///< Part of an import that has been checked and audited as a whole.
};

Result<Outcome> handle(const Context& context, const ImportInstances& command);
void want(HistoryRequest& request, const State& state, const ImportInstances& command);

struct RunPass {
    Pass pass = Pass::Pending;
    std::optional<std::vector<std::string>> seenChoice; ///< Refuses the run if it would choose otherwise.

    static constexpr About about{.verb = "pass run",
                                 .route = "POST /v1/passes/{name}/run",
                                 .help = "Run a pass now; its gate still decides when builds start",
                                 .verbAnswer = "PassRun"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The pass").argument("PASS"), self.pass);
    }
};

Result<Outcome> handle(const Context& context, const RunPass& command);

/// Stores a whole schedule.
struct SetSchedule {
    Pass pass = Pass::Pending;
    Cadence cadence;
    std::optional<Cadence> seen;
    std::string reason;
};

Result<Outcome> handle(const Context& context, const SetSchedule& command);

/// A change of a pass's schedule, as people give it.
struct CadenceChange {
    std::optional<Duration> every;
    std::optional<std::string> at; ///< The time of day is written like "05:00".
    std::optional<std::string> zone;

    Result<Cadence> appliedTo(Pass pass, Cadence cadence) const;

    static void fields(auto& self, auto& form) {
        form(Field("every", "The interval, such as 30m"), self.every);
        form(Field("at", "The nightly pass's time of day, such as 05:00"), self.at);
        form(Field("zone", "The nightly pass's zone, such as America/New_York"), self.zone);
    }
};

struct EditSchedule {
    Pass pass = Pass::Pending;
    CadenceChange change;
    std::string reason;

    static constexpr About about{.verb = "pass schedule",
                                 .route = "POST /v1/passes/{name}/schedule",
                                 .help = "Change when a pass runs"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The pass").argument("PASS"), self.pass);
        CadenceChange::fields(self.change, form);
        form(reasonField, self.reason);
        form.require(self.change.appliedTo(self.pass, {}));
    }
};

Result<Outcome> handle(const Context& context, const EditSchedule& command);

using FleetCommands = std::variant<SaveApp, AddApp, EditApp, RetireApp, Claim, EditInstance, RemoveInstance,
                                   ImportInstances, RunPass, SetSchedule, EditSchedule>;

} // namespace headgate
