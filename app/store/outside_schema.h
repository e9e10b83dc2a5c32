#pragma once

#include "app/store/lines_codec.h"
#include "app/store/schema.h"

namespace headgate {

// These rows tie Headgate to a team's other tools.

template <>
struct Schema<Proposal> {
    static constexpr std::string_view table = "proposals";
    static constexpr std::string_view live = "ended_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("site_id", row.site);
        column("branch", row.branch);
        column("commit", row.commit);
        column("request_order", row.order);
        column("at", row.at);
        column("on_branch", row.onBranch);
        column("traced_to", row.tracedTo);
        column("approved_by", row.approvedBy);
        column("spent", row.spent);
        column("follows_id", row.follows);
        column("passed_there", row.passedThere);
        column("awaits", row.awaits);
        column("ended_at", row.endedAt);
    }
};

template <>
struct Schema<Hook> {
    static constexpr std::string_view table = "hooks";
    static constexpr std::string_view live = "revoked_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("site_id", row.site);
        column("branch", row.branch);
        column("hash", row.hash);
        column("created_by", row.createdBy);
        column("created_at", row.createdAt);
        column("revoked_at", row.revokedAt);
    }
};

template <>
struct Schema<EventDestination> {
    static constexpr std::string_view table = "destinations";
    static constexpr std::string_view live = "removed_at IS NULL";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("name", row.name);
        column("types", row.filter.types);
        column("teams", row.filter.teams);
        column("sites", row.filter.sites);
        column("chat", row.filter.chat);
        column("read_to", row.progress.readTo);
        column("held", row.progress.held);
        column("done_to", row.progress.doneTo);
        column("waiting", row.progress.waiting);
        column("dropped", row.progress.dropped);
        column("fault", row.progress.fault);
        column("latest", row.progress.latest);
        column("failing_since", row.failingSince);
        column("dropped_at", row.droppedAt);
        column("missing_since", row.missingSince);
        column("removed_at", row.removedAt);
    }
};

template <>
struct Schema<EventBatch> : AppendOnly {
    static constexpr std::string_view table = "event_batches";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("at", row.at);
        column("salt", row.salt);
        column("events", row.events);
    }
};

template <>
struct Schema<Server> : AlwaysLive {
    static constexpr std::string_view table = "servers";

    static void columns(auto& row, auto column) {
        column("id", row.id);
        column("address", row.address);
    }
};

} // namespace headgate
