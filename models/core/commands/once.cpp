#include "models/core/base/text.h"
#include "models/core/commands/context.h"

namespace headgate {

namespace {

const KeptAnswer* keptAnswer(const Context& context, const std::string& key) {
    const auto among = [&](const auto& answers) {
        const auto found =
            std::ranges::find(answers, key, [](const auto& entry) { return entry.second.key; });
        return found == answers.end() ? nullptr : &found->second;
    };
    const KeptAnswer* stored = among(context.history.answers);
    return stored ? stored : among(context.state().all<KeptAnswer>());
}

Outcome repeatOf(const Context& context, const KeptAnswer& answer) {
    Outcome outcome{.summary = answer.summary,
                    .notes = {"This was done already, under the same idempotency key."},
                    .undoable = answer.undoable,
                    .site = answer.site,
                    .rollout = answer.rollout};
    for (const BuildId id : answer.builds) {
        if (context.state().find(id)) {
            outcome.builds.push_back(id);
        } else {
            outcome.finished.push_back(context.history.builds.at(id));
        }
    }
    return outcome;
}

} // namespace

Command withKey(Command command, const std::string& key, const std::string& fingerprint) {
    if (Submit* request = std::get_if<Submit>(&command)) {
        request->key = key; // A request for a build is stored anyway, and keeps its key itself.
        return command;
    }
    return key.empty() ? std::move(command) : Once{key, fingerprint, {{std::move(command)}}};
}

Result<Outcome> handle(const Context& context, const Once& command) {
    if (const KeptAnswer* answer = keptAnswer(context, command.key)) {
        if (answer->fingerprint != command.fingerprint) {
            return fail(Fault::Conflict,
                        "That idempotency key was used for another request. Use a new key for each request.");
        }
        return repeatOf(context, *answer);
    }
    auto outcome = handle(context, command.what);
    HEADGATE_TRY(outcome);
    context.draft.put(KeptAnswer{.at = context.now(),
                                 .key = command.key,
                                 .fingerprint = command.fingerprint,
                                 .summary = outcome->summary,
                                 .site = outcome->site,
                                 .rollout = outcome->rollout,
                                 .builds = outcome->builds,
                                 .undoable = outcome->undoable});
    return outcome;
}

} // namespace headgate
