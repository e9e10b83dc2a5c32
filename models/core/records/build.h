#pragma once

#include "models/core/base/compact_text.h"
#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/time.h"
#include "models/core/records/source.h"

#include <optional>
#include <string>
#include <vector>

namespace headgate {

enum class BuildState { Pending, Queued, Tasked, Processing, Success, Error, Cancelled, Skipped };
/// Says why a build in progress is being stopped. It keeps its slots until the back end confirms the stop. It
/// is Replaced when a newer commit is about to be built, and Overtaken when a newer commit begins to publish.
enum class Stop { None, Cancel, Timeout, Replaced, Overtaken };

/// Where a build in progress stands with its publish step.
enum class Publishing {
    Unasked, ///< The build has no publish step, and publishes whenever it likes.
    Later,
    Asked,
    Granted,
};

constexpr auto enumNames(Publishing) {
    return spelled("unasked", "later", "asked", "granted");
}

/// Names the limit that a backlog drain let a build exceed. The build does not count against that limit.
enum class DrainAllowance { None, Site, Gate };

constexpr auto enumNames(DrainAllowance) {
    return spelled("none", "site", "gate");
}

constexpr auto enumNames(BuildState) {
    return spelled("pending", "queued", "tasked", "processing", "success", "error", "cancelled", "skipped");
}

constexpr auto enumNames(Stop) {
    return spelled("none", "cancel", "timeout", "replaced", "overtaken");
}

struct Build {
    BuildId id;
    SiteId site;
    std::string branch;
    std::string commit; ///< An empty commit means the branch's head.
    Action action = Action::Deploy;
    Source source = Source::Manual;
    BuildState state = BuildState::Pending;
    int requests = 1; ///< How many requests this build serves.
    std::optional<BuildId> retryOf;
    /// This submitter's token made all of the build's requests. It is 0 if no single token did.
    Id<struct Token> submitter;
    /// This is the id of the request that set the commit. Of two builds of a branch, the newer
    /// has the higher order.
    std::int64_t order = 0;
    bool parked = false;    ///< Its branch is pinned to another commit.
    bool frozen = false;    ///< It waits for a production window or for a commit, and holds no slot.
    bool dueASlot = false;  ///< Its site's last slot went to the production branch while it waited.
    int replaces = 0;       ///< How many builds of its branch in a row were cancelled to make way for it.
    bool ownRate = false;   ///< Its rollout has a rate of its own, so it passes no gate.
    bool lost = false;      ///< Its platform lost it, and it is being tried once more.
    bool secondTry = false; ///< This build is the second try of one that was lost.
    /// Its request named no commit while a pin, a hold or a rejection kept the live one, so it rebuilds that.
    bool keepsLive = false;
    bool displaced = false;  ///< Headgate ended it for a rollback, so its commit is still wanted.
    bool onlyPushed = false; ///< All of its requests are pushes.
    int inputs = 0;          ///< This is a digest of the variables and the root that it was started with.
    /// This source asked for a rebuild. While the commit waits on conditions, the live one is rebuilt
    /// meanwhile.
    std::optional<Source> rebuildFor;
    bool standsIn =
        false; ///< It was started for a waiting build whose own commit did not meet the conditions.
    /// If this is set, the build only publishes the kept deploy with this hand-off key again.
    CompactText keptKey;
    /// If this is set, the build is skipped should none of its site's paths differ from this commit.
    CompactText comparedWith;
    /// The build was last requested or handed off in this epoch. A build of an earlier epoch
    /// came out of a backup.
    std::int64_t epoch = 0;

    Time requestedAt;
    std::optional<Time> queuedAt;
    std::optional<Time> startedAt;
    std::optional<Time> processingAt;
    std::optional<Time> finishedAt;

    std::optional<Time> frontAt;   ///< When an operator moved it to the front.
    bool frontInTeam = false;      ///< A confined token moved it, so it goes first only among its team's.
    bool forced = false;           ///< An operator asked to start it now, over every limit.
    std::optional<Time> heldSince; ///< Capacity alone has held this bulk build since this time.
    bool aged = false;
    std::int64_t turn = 0; ///< Its round at the pre-warm gate, where apps take turns.

    int attempt = 0;       ///< Counts hand-offs, so that news of an earlier one is recognised.
    std::int64_t tag = 0;  ///< The random part of its hand-off key; 0 if it has none.
    std::int64_t term = 0; ///< The lease under which it was last handed off.
    /// The build was handed off to this back end. Its site may move to another meanwhile.
    std::string backend;
    /// This kind of back end took the build. Another kind may get the same name meanwhile.
    CompactText backendKind;
    CompactText node;         ///< The data folder of the scheduler that handed it off.
    CompactText reference;    ///< The back end's own name for it.
    CompactText builtCommit;  ///< What the back end says that it built.
    bool wrongCommit = false; ///< It deployed another commit than the one that its pin or rollout requires.
    /// If no commit was named, this is the followed branch's head when the build started.
    CompactText headAtStart;
    CompactText step;            ///< What the platform says that it is doing.
    CompactText link;            ///< Its page on the platform.
    CompactText url;             ///< Where the back end says that the site is served.
    std::optional<Time> heardAt; ///< When the back end accepted it, or last said that it is queued there.
    DrainAllowance allowance = DrainAllowance::None;
    /// The build was refused at this time for an unclear cause, and its back end has accepted nothing since.
    std::optional<Time> refusedAt;
    int singledOut = 0; ///< How often such a refusal was followed by the acceptance of another build.
    Publishing publishing = Publishing::Unasked;
    Stop stop = Stop::None;
    std::optional<Time> stopAt;
    CompactText message;
    Id<struct Cause> cause; ///< This is 0 unless it ran and failed.
    /// For a deploy that succeeded, its branch's deploys usually took this long before it. It is 0 if
    /// unknown.
    int usualMs = 0;
    /// The site's name is not stored. A finished build carries it, because its site may have left the state.
    CompactText siteName;

    [[nodiscard]] bool waiting() const { return state == BuildState::Pending || state == BuildState::Queued; }

    [[nodiscard]] bool inProgress() const {
        return state == BuildState::Tasked || state == BuildState::Processing;
    }

    [[nodiscard]] bool live() const { return waiting() || inProgress(); }

    /// Whether it builds again what is there, and asks for no commit of its own.
    [[nodiscard]] bool rebuilds() const { return keepsLive || (commit.empty() && traitsOf(source).rebuilds); }

    /// Such a build needs no builder, so it counts against no cap.
    [[nodiscard]] bool republishes() const { return !keptKey.empty(); }

    [[nodiscard]] bool changedNoPath() const {
        return state == BuildState::Skipped && stop == Stop::None && !comparedWith.empty();
    }

    [[nodiscard]] bool gaveWay() const { return stop == Stop::Replaced || stop == Stop::Overtaken; }

    /// Whether the build is being stopped because nobody wants it any more, and not for a time-out.
    [[nodiscard]] bool unwanted() const { return stop == Stop::Cancel || gaveWay(); }

    /// Returns the state in which the build ends once the back end confirms the stop.
    [[nodiscard]] BuildState stateOnceStopped() const {
        return stop == Stop::Overtaken ? BuildState::Skipped
               : stop == Stop::Timeout ? BuildState::Error
                                       : BuildState::Cancelled;
    }

    [[nodiscard]] std::optional<Gate> gate() const {
        return ownRate && source == Source::Rollout ? Gate::Push : gateOf(source);
    }

    bool operator==(const Build&) const = default;
};

/// Whether a build is slow: it takes twice its usual time, and at least a second more.
constexpr bool isSlow(Duration took, Duration usual) {
    return usual > 0ms && took >= 2 * usual && took >= usual + 1s;
}

inline bool wasSlow(const Build& build) {
    return build.usualMs > 0 && isSlow(*build.finishedAt - *build.startedAt, Duration(build.usualMs));
}

/// Whether the back end says that it built something else than the hash that was asked for.
bool builtAnotherCommit(const Build& build);

/// Returns the key by which a platform knows a build. A database that has lost its last commits gives out the
/// same ids again, so the key has a random tag as well.
inline std::string handOffKey(BuildId id, std::int64_t tag) {
    return std::to_string(id.value) + (tag != 0 ? "-" + std::to_string(tag) : "");
}

inline std::string handOffKey(const Build& build) {
    return handOffKey(build.id, build.tag);
}

/// One request as it arrived. Several may be served by one build.
struct Request {
    Id<Request> id;
    BuildId build;
    Time at;
    Source source = Source::Manual;
    std::string commit;
    std::string requester;
    std::string key; ///< The asker's idempotency key, if any.

    static bool live() { return false; }

    bool operator==(const Request&) const = default;
};

/// What a command that came with an idempotency key did, so that a repeat gets the same answer.
struct KeptAnswer {
    Id<KeptAnswer> id;
    Time at;
    std::string key;
    std::string fingerprint;
    std::string summary;
    std::optional<SiteId> site;
    std::optional<RolloutId> rollout;
    std::vector<BuildId> builds;
    std::vector<AuditId> undoable;

    static bool live() { return false; }

    bool operator==(const KeptAnswer&) const = default;
};

} // namespace headgate
