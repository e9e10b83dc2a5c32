#include "models/core/releases/halts.h"

#include "models/core/base/text.h"
#include "models/core/commands/control_records.h"
#include "models/core/environments/results.h"

namespace headgate {

std::vector<SiteError> failuresOf(const FailureRun& run) {
    std::vector<SiteError> failures;
    for (std::size_t i = 0; i < std::min(run.sites.size(), run.errors.size()); ++i) {
        if (!run.errors[i].empty()) {
            failures.push_back({run.sites[i], run.errors[i]});
        }
    }
    return failures;
}

void haltFailingBulkWork(const Context& context) {
    for (const auto& [id, run] : context.state().all<FailureRun>()) {
        // A branch that failed once may never be pushed to again.
        if (run.live() && run.source == Source::BulkPush && context.now() - run.at > 24h) {
            context.draft.edit(id, [](FailureRun& stale) { stale.over = true; });
        }
        const auto gate = run.source ? gateOf(*run.source) : std::nullopt;
        if (!run.live() || !gate || run.sites.size() < failuresThatHalt) {
            continue;
        }
        Control halt = newControl(
            context, effect::Halt{run.subject}, Scope::gate(*gate),
            fmt::format("{} in a row failed: {}", run.sites.size(), describeFailures(failuresOf(run))),
            std::nullopt);
        const Control& stored = context.draft.put(std::move(halt));
        context.audit({.action = "halt",
                       .scope = stored.scope,
                       .summary = "Began " + nounFor(stored),
                       .reason = stored.reason,
                       .control = stored.id});
        context.draft.edit(id, [](FailureRun& halted) { halted.over = true; });
    }
}

} // namespace headgate
