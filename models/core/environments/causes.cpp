#include "models/core/environments/causes.h"

#include "models/core/environments/errors.h"

namespace headgate {

const Cause& noteCause(Draft& draft, const Build& failed) {
    constexpr int mostKept = 500;
    const State& state = draft.state();
    const std::string shape = shapeOf({state.at(failed.site).name, failed.message});
    const Cause* stalest = nullptr;
    int kept = 0;
    for (const auto& [id, cause] : state.all<Cause>()) {
        if (cause.live() && cause.shape == shape) {
            const Duration since = draft.now() - cause.lastAt;
            return since < 1h
                       ? cause
                       : draft.edit(
                             id,
                             [&](Cause& seen) {
                                 seen.firstAt = since > std::chrono::days(7) ? draft.now() : seen.firstAt;
                                 seen.lastAt = draft.now();
                             });
        }
        if (cause.live()) {
            ++kept;
            stalest = !stalest || cause.lastAt < stalest->lastAt ? &cause : stalest;
        }
    }
    if (kept >= mostKept) {
        draft.edit(stalest->id, [](Cause& old) { old.forgotten = true; });
    }
    return draft.put(Cause{.shape = shape, .firstAt = draft.now(), .lastAt = draft.now()});
}

} // namespace headgate
