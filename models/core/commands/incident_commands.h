#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/commands/outcome.h"
#include "models/core/records/alert.h"
#include "models/core/records/cause.h"

#include <variant>

namespace headgate {

// Commands about causes, troubles and the hand-over.

struct RetryCause {
    Id<Cause> cause;
    bool oneFirst = false;
    std::string reason;

    static constexpr About about{
        .verb = "retry",
        .route = "POST /v1/causes/{cause}/retry",
        .help = "Retry all that still fails by this cause, as `headgate causes` lists it",
        .flag = "--cause"};

    static void fields(auto& self, auto& form) {
        form(Field("cause", "The cause", Field::Required), self.cause);
        form(Field("one_first", "Retry one, and the rest only if it succeeds"), self.oneFirst);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RetryCause& command);
void want(HistoryRequest& request, const State& state, const RetryCause& command);

/// Retries the next part of an order that is due. A scheduler sends it, because the failed builds must be
/// fetched.
struct ContinueRetry {
    Id<Cause> cause;
};

Result<Outcome> handle(const Context& context, const ContinueRetry& command);
void want(HistoryRequest& request, const State& state, const ContinueRetry& command);

inline constexpr Field troubleField =
    Field("id", "The trouble, as `headgate troubles` lists it").argument("ID");

struct SnoozeTrouble {
    Id<Alert> trouble;
    Duration span{};
    std::string reason;

    static constexpr About about{.verb = "trouble snooze",
                                 .route = "POST /v1/troubles/{id}/snooze",
                                 .help = "Keep a trouble quiet for a while; it alerts again if it lasts"};

    static void fields(auto& self, auto& form) {
        form(troubleField, self.trouble);
        form(Field("for", "How long, such as 2h; 0s ends a snooze", Field::Required | Field::MayBeZero),
             self.span);
        form(reasonField.with(Field::Required), self.reason);
    }
};

Result<Outcome> handle(const Context& context, const SnoozeTrouble& command);

struct TakeTrouble {
    Id<Alert> trouble;
    bool giveUp = false;

    static constexpr About about{.verb = "trouble take",
                                 .route = "POST /v1/troubles/{id}/take",
                                 .help = "Tell the others that you are dealing with a trouble"};

    static void fields(auto& self, auto& form) {
        form(troubleField, self.trouble);
        form(Field("give_up", "Instead, say that nobody is"), self.giveUp);
    }
};

Result<Outcome> handle(const Context& context, const TakeTrouble& command);

struct LeaveNote {
    std::string text;

    static constexpr std::string_view action = "note";
    static constexpr About about{
        .verb = "note", .route = "POST /v1/notes", .help = "Leave a note in the hand-over, for a week"};

    static void fields(auto& self, auto& form) {
        form(Field("text", "The note").argument("TEXT"), self.text);
    }
};

Result<Outcome> handle(const Context& context, const LeaveNote& command);

/// Counts webhooks that could not be proved genuine. Nothing that they say is kept, because anyone may have
/// sent them.
struct RefusedWebhooks {
    std::string forge;
    int count = 0;
    std::string why; ///< This is why the latest was refused.
};

Result<Outcome> handle(const Context& context, const RefusedWebhooks& command);

using IncidentCommands =
    std::variant<RetryCause, ContinueRetry, SnoozeTrouble, TakeTrouble, LeaveNote, RefusedWebhooks>;

} // namespace headgate
