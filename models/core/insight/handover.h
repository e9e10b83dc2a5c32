#pragma once

#include "models/core/records/setting.h"
#include "models/core/state/state.h"

namespace headgate {

enum class HandoverPart { Notes, Troubles, UnderWay, NotDefault, Lapsing, Changes };

constexpr auto enumNames(HandoverPart) {
    return spelled("notes", "troubles", "under_way", "not_default", "lapsing", "changes");
}

std::string_view titleOf(HandoverPart part);

struct HandoverItem {
    HandoverPart part = HandoverPart::Notes;
    std::string text;
    std::string who;
    std::optional<Time> at; ///< When it began or, for what lapses, when it does.
    std::string why;
    std::optional<ControlId> control;
    std::optional<LimitKey> limit;
    std::optional<RolloutId> rollout;
    bool alarming = false;
};

/// The audit entries that a hand-over needs, newest first.
struct HandoverHistory {
    static constexpr Duration notesLast = std::chrono::days(7);
    static constexpr int mostListed =
        200; ///< Each part has at most this many items, and says if there are more.

    std::vector<AuditEntry> notes;
    std::vector<AuditEntry> changes;
};

/// What one shift leaves to the next, in the order of the parts.
struct Handover {
    Time at;
    Duration span{}; ///< It looks this far back for changes, and this far ahead for what lapses.
    std::vector<HandoverItem> items;

    static Handover of(const State& state, Time now, Duration span, const HandoverHistory& history);

    [[nodiscard]] std::string markdown(std::string_view installation) const;
};

} // namespace headgate
