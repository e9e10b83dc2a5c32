#pragma once

#include "models/core/commands/forge_commands.h"
#include "models/core/records/alert.h"
#include "models/core/records/audit.h"
#include "models/core/records/build.h"
#include "models/core/records/delivery.h"
#include "models/core/records/fleet.h"
#include "models/core/records/pass.h"
#include "models/core/records/report.h"
#include "models/core/records/site.h"
#include "models/core/records/token.h"

#include <map>
#include <variant>
#include <vector>

namespace headgate {

// Everything that can be asked of the core. Sites and apps go by name, as people know them.

struct Submit {
    std::string site;
    std::string branch;
    std::string commit;
    Source source = Source::Manual;
    std::string key; ///< A repeat with the same key returns the same build, and records nothing.

    bool operator==(const Submit&) const = default;
};

/// One branch of several sites.
struct SubmitMany {
    static constexpr std::size_t mostSites = 100;

    std::vector<std::string> sites;
    std::string branch;
    std::string commit;
};

/// Deployments on a platform that others started.
struct OutsideDeployments {
    struct Deployment {
        std::string reference;
        std::string site;
        std::string branch;
    };

    std::string backend;
    std::vector<Deployment> deployments;
};

struct CreateToken {
    std::string name;
    Role role = Role::Viewer;
    std::string hash;
    Scope scope;
    bool readsLogs = false;
};

struct RevokeToken {
    std::string name;
    std::string reason;
};

/// Audits a change that was made outside the core, such as to PostgreSQL's own roles.
struct Note {
    std::string action;
    std::string summary;
};

/// Succeeds for exactly one asker, who then sends the alert.
struct TakeAlert {
    Id<Alert> alert;
};

/// Something unforeseen went wrong with one build.
struct SetAside {
    BuildId build;
    std::string why;
};

/// Chooses builds by what they are, instead of by id.
struct BuildCriteria {
    std::optional<std::string> site;
    std::optional<std::string> state; ///< A state, or a group of states such as "waiting".
    std::optional<Source> source;
    std::optional<std::string> team;

    [[nodiscard]] bool given() const { return site || state || source || team; }
};

struct MoveToFront {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;
};

struct StartNow {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;
};

struct Cancel {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;
};

struct Retry {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;
};

struct ReleaseSlot {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;
};

/// A site's properties; those left out stay as they are.
struct SiteFields {
    std::string name;
    std::optional<std::string> backend;
    std::optional<int> cap;
    std::optional<bool> parallelBranches; ///< Sets the overlap to parallel, or from that back to its default.
    std::optional<std::vector<std::string>> nightly;
    std::optional<std::vector<std::string>> branches;
    std::optional<std::string> repository;
    std::optional<bool> follow;
    std::optional<bool> pushes;
    std::optional<std::string> production;
    std::optional<std::string> standby;
    std::optional<bool> previews;
    std::optional<std::string> previewTitles;
    std::optional<std::vector<std::string>> teardown;
    std::optional<std::vector<std::string>> skipMarkers;
    std::optional<std::string> team;               ///< Empty for the one that follows from its app or name.
    std::optional<std::optional<Overlap>> overlap; ///< None for its back end's default.
    bool freeHeld = false; ///< Confirms that the change may take waiting builds out of a pause or a window.

    bool operator==(const SiteFields&) const = default;
};

/// The back ends in the asker's own configuration, which a leader may not have announced yet.
using LocalBackends = std::vector<std::string>;

struct AddSite {
    SiteFields site;
    LocalBackends localBackends;
    LocalBackends localPublishers; ///< Those of them that have a publish step.
    /// The data folder of the asker, if the site's back end is a command that it is about to add for the
    /// site.
    std::string commandOfNode;
};

struct EditSite {
    SiteFields site;
    LocalBackends localBackends;
    LocalBackends localPublishers;
    std::string commandOfNode;
};

struct RenameSite {
    std::string name;
    std::string newName;
    std::string reason;
    bool freeHeld = false; ///< As in SiteFields.
};

struct RemoveSite {
    std::string name;
    std::string reason;
};

struct SetLimit {
    LimitKey key;
    std::optional<int> value;     ///< None: back to the environment's value or the default.
    std::optional<Duration> span; ///< Makes it an override.
    std::string reason;
    std::optional<int> seenRevision; ///< Refuses the edit if the limit has changed since.
};

struct Pause {
    Scope scope;
    std::string reason;
    std::optional<Duration> span;
    bool drain = false;

    bool operator==(const Pause&) const = default;
};

/// Works off a site's or a gate's backlog faster than its own limit allows.
struct DrainBacklog {
    Scope scope;
    int perHour = 0;
    std::string reason;
    std::optional<Duration> span;
};

/// Ends the asker's own pauses of a scope or, with none, those of the one person who paused it.
struct Resume {
    Scope scope;
    std::optional<int> ramp; ///< Starts a minute.
    std::string reason;

    bool operator==(const Resume&) const = default;
};

/// What becomes of the instances that a backup has as unclaimed. Any of them may have been claimed since.
enum class RestoredInstances { KeepClaimed, ReturnToPool };

constexpr auto enumNames(RestoredInstances) {
    return spelled("keep-claimed", "return-to-pool");
}

struct EndControl {
    ControlId control;
    std::optional<int> ramp;
    std::string reason;
    std::optional<RestoredInstances> instances; ///< For the hold after a restore.
    bool tearDown = false;                      ///< Confirms the teardowns that such a hold has kept waiting.

    bool operator==(const EndControl&) const = default;
};

struct ExtendControl {
    ControlId control;
    Duration span;
    std::string reason;
};

struct AddWindow {
    std::string name;
    std::string from; ///< RFC 3339, "22:00" or "Fri 17:00".
    std::string until;
    std::string zone = "UTC";
    Scope scope;
    bool productionOnly = false;
    std::optional<int> ramp;
    std::string reason;

    bool operator==(const AddWindow&) const = default;
};

struct RemoveWindow {
    std::string name;
    std::string reason;
};

struct Undo {
    AuditId entry;
    std::string reason;
};

/// What a new leader, or one whose configuration changed, has in its environment and its file.
struct Announce {
    struct Offered {
        std::string name;
        std::string kind;
        std::string fault;
        bool watching = false;
        bool retriesLost = false;
        bool publishes = false;

        bool operator==(const Offered&) const = default;
    };

    std::map<LimitKey, int> limits;
    std::vector<Offered> backends;

    bool operator==(const Announce&) const = default;
};

struct SaveApp {
    std::string name;
    AppPolicy policy;
    std::optional<AppPolicy> seen; ///< For an edit, the policy that it started from; none adds an app.
    bool confirmShedding = false;
    LocalBackends localBackends;
};

/// Ends an app's pool and redeploys. It destroys nothing.
struct RetireApp {
    std::string name;
    std::string reason;
};

/// Deploys an earlier commit at the front, and pins the branch to it.
struct Rollback {
    std::string site;
    std::string branch;
    std::optional<BuildId> to; ///< By default, as defaultRollbackTarget() chooses.
    std::string reason;
};

struct StartRollout {
    std::string app;
    std::string team;               ///< Instead of an app.
    std::vector<std::string> sites; ///< Instead of either.
    std::string commit;             ///< Empty for each branch's head.
    std::string waves = "1,10%,100%";
    Duration bake = 5min;
    std::optional<int> maxFailures;
    std::optional<int> rate;
    std::string reason;

    bool operator==(const StartRollout&) const = default;
};

enum class RolloutAction { Pause, Resume, Cancel, Retry, Revert };

constexpr auto enumNames(RolloutAction) {
    return spelled("pause", "resume", "cancel", "retry", "revert");
}

struct SteerRollout {
    RolloutId rollout;
    RolloutAction action = RolloutAction::Pause;
    std::string reason;
};

struct Claim {
    std::string app;
};

struct RemoveInstance {
    std::string name;
    std::string reason;
    bool evenIfClaimed = false;
};

struct RunPass {
    Pass pass = Pass::Pending;
    std::optional<std::vector<std::string>> seenChoice; ///< Refuses the run if it would choose otherwise.
};

struct SetSchedule {
    Pass pass = Pass::Pending;
    Cadence cadence;
    std::optional<Cadence> seen;
    std::string reason;
};

struct ImportSites {
    struct Row {
        int line = 0;
        SiteFields site;
    };

    std::vector<Row> rows;
    LocalBackends localBackends;
    bool slice = false; ///< Part of an import that has been checked and audited as a whole.
};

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
        std::optional<std::string> liveCommit; ///< Counts only until Headgate has seen a deploy of its own.
    };

    std::vector<Row> rows;
    std::string backend;  ///< Where the instances are, if that is known; otherwise on their app's back end.
    bool addApps = false; ///< Adds unknown apps, with no pool and no cadence, instead of refusing their rows.
    bool confirmShedding = false;
    LocalBackends localBackends;
    bool slice = false; ///< Part of an import that has been checked and audited as a whole.
};

struct Command;

/// All of the commands, or none.
struct Together {
    std::vector<Command> commands;
};

/// Commands with an idempotency key. A repeat changes nothing, and gets the first answer.
struct Once {
    std::string key;
    std::string fingerprint; ///< Of what was asked, so that a key cannot serve two different requests.
    Together what;
};

using CommandKinds =
    std::variant<Submit, SubmitMany, SetAside, Once, Push, OutsideDeployments, CreateToken, RevokeToken, Note,
                 TakeAlert, DrainBacklog, MoveToFront, StartNow, Cancel, Retry, ReleaseSlot, AddSite,
                 EditSite, RemoveSite, SetLimit, Pause, Resume, EndControl, ExtendControl, Undo, Report,
                 Announce, SaveApp, Claim, RemoveInstance, RunPass, SetSchedule, ImportSites, ImportInstances,
                 Together, RenameSite, Look, AnnounceForges, StatusSent, RetireApp, Rollback, StartRollout,
                 SteerRollout, AddWindow, RemoveWindow>;

struct Command : CommandKinds {
    using CommandKinds::CommandKinds;

    // Out of line, because every file that copies a command would otherwise compile a copy of each kind.
    Command();
    Command(const Command&);
    Command(Command&&) noexcept;
    Command& operator=(const Command&);
    Command& operator=(Command&&) noexcept;
    ~Command();

    [[nodiscard]] const CommandKinds& kind() const { return *this; }
};

/// The command under an idempotency key; as it is if the key is empty.
Command withKey(Command command, const std::string& key, const std::string& fingerprint);

/// What a command did.
struct Outcome {
    std::string summary;
    std::vector<std::string> notes; ///< What it passed over, and what the asker should know.
    std::vector<BuildId> builds;
    std::vector<AuditId> undoable;
    std::vector<std::string> shed; ///< Unclaimed instances that the pre-warm pass will now destroy.
    std::optional<SiteId> site;
    std::optional<RolloutId> rollout;
    std::optional<PassRun> run;
    std::optional<Delivery> delivery;
    std::vector<Build> finished;    ///< For a repeated request, those of its builds that have ended since.
    std::optional<ControlId> sweep; ///< The control under which a large change is being worked off.
};

} // namespace headgate
