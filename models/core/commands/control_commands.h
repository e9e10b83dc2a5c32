#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/setting.h"

namespace headgate {

struct SetLimit {
    LimitKey key;
    /// Without a value, the limit goes back to the environment's value or the default.
    std::optional<int> value;
    std::optional<Duration> span; ///< With a span, the value is an override that lapses.
    std::string reason;
    std::optional<int> seenRevision; ///< Refuses the edit if the limit has changed since.

    static constexpr About about{.route = "POST /v1/limits/{name}", .help = "Set, override or reset a limit"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("name", "The limit").argument("NAME"), self.key.limitKind);
        form(Field("value", "The value; in the API, null resets it", Nullable).argument("N"), self.value);
        form(scopeField, self.key.scope);
        form(Field("for", "Make it an override that lapses, such as 30m"), self.span);
        form(Field("if_revision",
                   "Refuse if it has changed since this revision, which the list of limits gives"),
             self.seenRevision);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const SetLimit& command);

struct Pause {
    Scope scope;
    std::string reason;
    std::optional<Duration> span;
    bool drain = false;

    static constexpr About about{.verb = "pause",
                                 .route = "POST /v1/pause",
                                 .help = "Start no more builds; requests are still accepted",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(scopeField, self.scope);
        form(reasonField.with(Required), self.reason);
        form(Field("for", "End it by itself after this long, such as 30m", Granted), self.span);
    }
};

Result<Outcome> handle(const Context& context, const Pause& command);
Result<> permit(const Context& context, const Pause& command);

/// Ends the asker's own pauses of a scope. If the asker has none, it ends those of the one person who has.
struct Resume {
    Scope scope;
    std::optional<int> ramp;
    std::string reason;

    static constexpr About about{.verb = "resume",
                                 .route = "POST /v1/resume",
                                 .help = "End a pause or a drain",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(scopeField, self.scope);
        form(Field("ramp", "At most this many starts a minute, until nothing waits"), self.ramp);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const Resume& command);
Result<> permit(const Context& context, const Resume& command);

/// Works off a site's or a gate's backlog faster than its own limit allows.
struct DrainBacklog {
    Scope scope;
    int perHour = 0;
    std::string reason;
    std::optional<Duration> span;
};

Result<Outcome> handle(const Context& context, const DrainBacklog& command);

/// Becomes a Pause that drains or, with `perHour`, a DrainBacklog.
struct Drain {
    Scope scope;
    std::string reason;
    std::optional<Duration> span;
    std::optional<int> perHour;

    static constexpr About about{
        .verb = "drain",
        .route = "POST /v1/drain",
        .help = "Drain to idle: pause, and say when nothing is in progress; or work off a backlog"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(scopeField, self.scope);
        form(reasonField.with(Required), self.reason);
        form(Field("for", "End it by itself after this long"), self.span);
        form(Field("per_hour", "Instead, start this many more an hour of a site's or a gate's backlog")
                 .option("--backlog"),
             self.perHour);
    }
};

Result<Outcome> handle(const Context& context, const Drain& command);

/// What becomes of the instances that a backup has as unclaimed. Any of them may have been claimed since.
enum class RestoredInstances { KeepClaimed, ReturnToPool };

constexpr auto enumNames(RestoredInstances) {
    return spelled("keep-claimed", "return-to-pool");
}

struct EndControl {
    ControlId control;
    std::optional<int> ramp;
    std::string reason;
    std::optional<RestoredInstances> instances;
    bool tearDown = false;

    static constexpr About about{.verb = "control end",
                                 .route = "POST /v1/controls/{id}/end",
                                 .help = "End a control",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("id", "The control, as `headgate controls` lists it", Granted).argument("ID"),
             self.control);
        form(Field("ramp", "After a pause: at most this many starts a minute"), self.ramp);
        form(Field("instances",
                   "After a restore: what becomes of the instances that the backup has as unclaimed",
                   AsFlags),
             self.instances);
        form(Field("tear_down", "After a restore: let the teardowns that have waited run"), self.tearDown);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const EndControl& command);
Result<> permit(const Context& context, const EndControl& command);

struct ExtendControl {
    ControlId control;
    Duration span{};
    std::string reason;

    static constexpr About about{.verb = "control extend",
                                 .route = "POST /v1/controls/{id}/extend",
                                 .help = "Put a control's end later",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("id", "The control, as `headgate controls` lists it", Granted).argument("ID"),
             self.control);
        form(Field("by", "How much later, such as 30m", Granted | Required), self.span);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const ExtendControl& command);
Result<> permit(const Context& context, const ExtendControl& command);

struct AddWindow {
    std::string name;
    std::string from;
    std::string until;
    std::string zone = "UTC";
    Scope scope;
    bool productionOnly = false;
    std::optional<int> ramp;
    std::string reason;

    static constexpr About about{.verb = "window add",
                                 .route = "POST /v1/windows",
                                 .help = "Pause builds at a planned time: once, daily or weekly",
                                 .rights = forTeamOperators,
                                 .status = 201};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("name", "The window", Granted).argument("NAME"), self.name);
        form(Field("from", "2027-01-05T22:00:00Z for once, 22:00 for daily, or Fri 17:00 for weekly",
                   Granted | Required),
             self.from);
        form(Field("until", "Its end, written in the same way", Granted | Required), self.until);
        form(Field("zone", "Whose clocks count, such as Europe/Zurich; by default UTC", Granted), self.zone);
        form(scopeField, self.scope);
        form(Field("production_only", "Let other branches build", Granted), self.productionOnly);
        form(Field("ramp", "Afterwards, at most this many starts a minute until nothing waits"), self.ramp);
        form(reasonField.with(Required), self.reason);
    }

    bool operator==(const AddWindow&) const = default;
};

Result<Outcome> handle(const Context& context, const AddWindow& command);
Result<> permit(const Context& context, const AddWindow& command);

struct RemoveWindow {
    std::string name;
    std::string reason;

    static constexpr About about{.verb = "window remove",
                                 .route = "DELETE /v1/windows/{name}",
                                 .help = "Remove a window, and end it if it is open",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("name", "The window", Granted).argument("NAME"), self.name);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RemoveWindow& command);
Result<> permit(const Context& context, const RemoveWindow& command);

struct Undo {
    AuditId entry;
    std::string reason;

    static constexpr About about{.verb = "undo",
                                 .route = "POST /v1/audit/{id}/undo",
                                 .help = "Reverse a setting, override, pause or resume"};

    static void fields(auto& self, auto& form) {
        form(Field("id", "The entry, as `headgate audit` lists it").argument("ID"), self.entry);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const Undo& command);
void want(HistoryRequest& request, const State& state, const Undo& command);

using ControlCommands = std::variant<SetLimit, Pause, Resume, DrainBacklog, Drain, EndControl, ExtendControl,
                                     AddWindow, RemoveWindow, Undo>;

} // namespace headgate
