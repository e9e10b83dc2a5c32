#include "models/core/handlers.h"
#include "models/core/intake.h"
#include "models/core/limits.h"
#include "models/core/names.h"
#include "models/core/protection.h"
#include "models/core/starts.h"
#include "models/core/text.h"

namespace headgate {
namespace {

using Kind = Report::Kind;

void noteRefusal(Draft& draft, const Build& build, const Report& report) {
    Backend backend = *draft.state().backendNamed(build.backend);
    // Hand-offs that were already under way when the first was refused belong to the same round.
    if (!backend.refusedAt || *build.startedAt > *backend.refusedAt ||
        (report.kind == Kind::Troubled && draft.now() - *backend.refusedAt >= 1s)) {
        backend.refusedAt = draft.now();
        backend.retryAt = draft.now() + backOff(++backend.refusals, 1s, 1min);
    }
    if (report.retryAfter) {
        backend.retryAt = std::max(backend.retryAt,
                                   std::optional(draft.now() + std::min<Duration>(*report.retryAfter, 1h)));
    }
    backend.lastRefusal = plainLine(report.message);
    draft.update(std::move(backend));
}

/// Only the acceptance of a hand-off shows that the back end has recovered, not news of an older build.
void noteAnswer(Draft& draft, const Build& build) {
    const Backend& backend = *draft.state().backendNamed(build.backend);
    if (backend.refusedAt && !build.heardAt) {
        draft.edit(backend.id, [](Backend& recovered) {
            recovered.refusals = 0;
            recovered.lastRefusal.clear();
            recovered.refusedAt.reset();
            recovered.retryAt.reset();
        });
    }
}

void noteProgress(Build& build, const Report& report, Time now) {
    // Its hand-off seemed to time out only because the platform could not be read for a while.
    if (build.stop == Stop::Timeout && !build.processingAt && !report.reference.empty() &&
        (report.kind == Kind::Queued || report.kind == Kind::Processing)) {
        build.stop = Stop::None;
        build.stopAt.reset();
        build.message.clear();
    }
    if (!build.heardAt || (report.kind == Kind::Queued && !build.processingAt)) {
        build.heardAt = now;
    }
    if (report.kind == Kind::Processing && !build.processingAt) {
        build.state = BuildState::Processing;
        build.processingAt = now;
    }
    if (!report.reference.empty()) {
        build.reference = plainLine(report.reference);
    }
    if (build.commit.empty() && checkCommit(report.commit)) {
        build.builtCommit = report.commit.empty() ? build.builtCommit : report.commit;
    }
}

void noteEnd(Draft& draft, const Build& build, const Report& report) {
    const std::string ours = build.message;
    if (report.kind == Kind::Succeeded) {
        finish(draft, build.id, BuildState::Success, report.message);
    } else if (build.stop != Stop::None) {
        finish(draft, build.id, build.stop == Stop::Cancel ? BuildState::Cancelled : BuildState::Error, ours);
    } else {
        finish(draft, build.id, report.kind == Kind::Stopped ? BuildState::Cancelled : BuildState::Error,
               report.message);
    }
}

} // namespace

Result<Outcome> handle(const Context& context, const Report& report) {
    Draft& draft = context.draft;
    const Build* build = context.state().find(report.build);
    if (!build || !build->inProgress() || build->attempt != report.attempt) {
        return Outcome{};
    }
    if (report.kind == Kind::Refused || report.kind == Kind::Troubled || report.kind == Kind::Absent) {
        // A build that the back end is known to have must never be handed off again.
        if (build->heardAt) {
            return Outcome{};
        }
        if (report.kind != Kind::Absent) {
            noteRefusal(draft, *build, report);
            noteStrain(context, *build, report.message);
        }
        if (report.kind != Kind::Troubled) {
            takeBack(draft, build->id);
        }
        return Outcome{};
    }
    if (report.handOff) {
        noteHandOff(context, *build, *report.handOff);
    }
    noteAnswer(draft, *build);
    draft.edit(build->id, [&](Build& heard) { noteProgress(heard, report, draft.now()); });
    if (report.kind == Kind::Succeeded || report.kind == Kind::Failed || report.kind == Kind::Stopped) {
        noteEnd(draft, *build, report);
    }
    return Outcome{};
}

} // namespace headgate
