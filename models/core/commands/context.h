#pragma once

#include "models/core/commands/history_rows.h"
#include "models/core/state/draft.h"

namespace headgate {

/// A zone's offset from UTC at a moment; none for an unknown zone.
using ZoneOffset = std::optional<Duration> (*)(const std::string& zone, Time at);

/// The first moment at which a zone's clocks show this time or a later one. So an hour that happens twice
/// counts once, and one that is skipped falls on the jump.
Time momentOf(ZoneOffset zoneOffset, const std::string& zone, Time local);

/// What a rule works with.
struct Context {
    Draft& draft;
    const Actor& actor;
    const HistoryRows& history;
    ZoneOffset zoneOffset;

    [[nodiscard]] const State& state() const { return draft.state(); }

    [[nodiscard]] Time now() const { return draft.now(); }

    /// A live build, or a finished one that the command has asked for; null if there is none.
    [[nodiscard]] const Build* findBuild(BuildId id) const;

    /// Stamps an entry with the actor and the time, and adds it to the audit log.
    AuditId audit(AuditEntry entry) const;

    /// Raises an alert at once, for an event rather than a lasting condition.
    void raiseAlert(Trouble trouble, const std::string& subject, const std::string& text) const;
    /// Audits an entry, and returns its summary as the outcome.
    [[nodiscard]] Outcome audited(AuditEntry entry) const;

    /// Works like audited(), for a change that Undo can reverse.
    [[nodiscard]] Outcome undoable(AuditEntry entry) const;
};

Result<const Site*> existingSite(const State& state, std::string_view name);
/// A retired app counts only if `orRetired`.
Result<const App*> existingApp(const State& state, std::string_view name, bool orRetired = false);
Result<const Team*> existingTeam(const State& state, std::string_view name);
Result<> checkZone(const Context& context, const std::string& zone);
/// Reads a date and time in lower case. One with no offset is taken by the clocks of `zone`.
std::optional<Time> parseMoment(const Context& context, const std::string& text, const std::string& zone);
Result<const Rollout*> existingRollout(const State& state, RolloutId id);

/// Checks that what a scope names exists, and spells it as it is stored.
Result<Scope> existingScope(const State& state, const Scope& scope);

/// The one rule for every option, field and variable: an empty value is a mistake, such as a script's unset
/// variable. Taken for "not given", it would widen a command to every site, or build a branch's head.
Result<> checkNotEmpty(std::string_view name, std::string_view value);

/// `purpose` completes "Give a reason to ...".
Result<> checkReason(std::string_view reason, std::string_view purpose);
Result<> checkSpan(std::optional<Duration> span);

} // namespace headgate
