#include "models/core/base/text.h"
#include "models/core/commands/build_commands.h"
#include "models/core/commands/context.h"
#include "models/core/commands/history_rows.h"
#include "models/core/commands/incident_commands.h"
#include "models/core/commands/selection.h"
#include "models/core/environments/causes.h"
#include "models/core/environments/live.h"
#include "models/core/state/limits.h"

namespace headgate {

namespace {

/// Returns the next builds by which an environment still fails, oldest first. One that is being built again
/// is left out.
std::vector<BuildId> nextToRetry(const State& state, Id<Cause> cause, const CauseRetry& order) {
    std::vector<BuildId> builds;
    for (const Environment* environment : failingBy(state, cause)) {
        if (environment->failedBuild > order.reached && environment->failedBuild <= order.last &&
            unfinishedOn(state, environment->site, environment->name).empty()) {
            builds.push_back(*environment->failedBuild);
        }
    }
    std::ranges::sort(builds);
    builds.resize(std::min<std::size_t>(builds.size(), mostAtOnce));
    return builds;
}

CauseRetry orderForAll(const State& state) {
    return {.last = {state.nextId<Build>().value - 1}};
}

/// Retries the next part, and keeps the order only while more is left.
Result<Outcome> retryNextPart(const Context& context, Id<Cause> cause, CauseRetry order) {
    const std::vector<BuildId> builds = nextToRetry(context.state(), cause, order);
    auto outcome = handle(context, Retry{builds, order.reason});
    order.reached = builds.empty() ? order.last : builds.back();
    const bool more = !nextToRetry(context.state(), cause, order).empty();
    if (outcome && more) {
        outcome->notes.insert(outcome->notes.begin(), "The others follow, a thousand at a time.");
    }
    context.draft.edit(cause, [&](Cause& retried) {
        retried.retry = more ? order : CauseRetry{};
        retried.failedTrial.reset();
    });
    return outcome;
}

/// Retries the newest failure that can be, by preference one that starts soon.
Result<Outcome> retryOneFirst(const Context& context, Id<Cause> cause, CauseRetry order) {
    const State& state = context.state();
    std::vector<BuildId> builds = nextToRetry(state, cause, order);
    std::ranges::sort(builds, std::greater(), [&](BuildId id) {
        const Build* failed = context.findBuild(id);
        return std::tuple(failed && !isPaused(state, Scope::site(state.siteNameOf(*failed))),
                          failed && !failed->gate(), id);
    });
    Result<Outcome> outcome;
    for (const BuildId id : builds) {
        const Draft::Mark before = context.draft.mark();
        outcome = handle(context, Retry{{id}, order.reason});
        if (outcome && state.at(outcome->builds.front()).live()) {
            order.trial = outcome->builds.front();
            outcome->summary += fmt::format(". If {} succeeds, the others of cause {} follow",
                                            label(*order.trial), cause.value);
            context.draft.edit(cause, [&](Cause& retried) {
                retried.retry = order;
                retried.failedTrial.reset();
            });
            return outcome;
        }
        context.draft.rollBackTo(before);
    }
    return fail(Fault::Conflict, "None of its builds can be retried. {}",
                outcome ? listed(outcome->notes) : outcome.error().message);
}

} // namespace

Result<Outcome> handle(const Context& context, const RetryCause& command) {
    const State& state = context.state();
    const Cause* cause = state.find(command.cause);
    if (!cause) {
        return fail(Fault::NotFound, "There is no cause {}.", command.cause.value);
    }
    if (command.oneFirst && cause->retry.trial) {
        return fail(Fault::Conflict,
                    "{} has been retried first already, by {}. The others follow if it succeeds.",
                    label(*cause->retry.trial), cause->retry.by);
    }
    CauseRetry order = orderForAll(state);
    order.by = context.actor.name;
    order.reason = plainLine(trimmed(command.reason));
    if (nextToRetry(state, command.cause, order).empty()) {
        return fail(Fault::Conflict,
                    "Nothing is left to retry: all that failed by cause {} has succeeded since, or is being "
                    "built again.",
                    command.cause.value);
    }
    return command.oneFirst ? retryOneFirst(context, command.cause, order)
                            : retryNextPart(context, command.cause, order);
}

void want(HistoryRequest& request, const State& state, const RetryCause& command) {
    std::ranges::copy(nextToRetry(state, command.cause, orderForAll(state)),
                      std::back_inserter(request.builds));
}

Result<Outcome> handle(const Context& context, const ContinueRetry& command) {
    const Cause* cause = context.state().find(command.cause);
    if (!cause || !cause->retry.due()) {
        return Outcome{};
    }
    CauseRetry order = cause->retry;
    const Actor operatorWhoAsked{order.by, Channel::Scheduler};
    // A part of which nothing can be retried must not hold up the parts after it.
    return retryNextPart({context.draft, operatorWhoAsked, context.history, context.zoneOffset},
                         command.cause, std::move(order))
        .value_or(Outcome{});
}

void want(HistoryRequest& request, const State& state, const ContinueRetry& command) {
    if (const Cause* cause = state.find(command.cause)) {
        std::ranges::copy(nextToRetry(state, command.cause, cause->retry),
                          std::back_inserter(request.builds));
    }
}

} // namespace headgate
