#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"

namespace headgate {

// Others' deployments are running already, so they skip intake. They are recorded to count against the caps.
Result<Outcome> handle(const Context& context, const OutsideDeployments& command) {
    const State& state = context.state();
    std::set<std::string> known = context.history.references;
    for (const auto& ids : {std::vector(state.inProgress().begin(), state.inProgress().end()),
                            context.draft.written<Build>()}) {
        for (const BuildId id : ids) {
            known.insert(state.at(id).reference);
        }
    }
    for (const OutsideDeployments::Deployment& deployment : command.deployments) {
        if (!state.backendNamed(command.backend) || !checkSiteName(deployment.site) ||
            !known.insert(deployment.reference).second) {
            continue;
        }
        const Site* site = state.siteOnPlatform(deployment.site);
        if (!site) {
            site = &context.draft.put(Site{.name = deployment.site, .backend = command.backend});
            context.audit(
                {.action = "site-add",
                 .scope = Scope::site(site->name),
                 .summary = fmt::format("Added {}, which is deploying on {}", site->name, command.backend)});
        }
        context.draft.edit(site->id, [](Site& busy) { busy.retired = false; });
        const Time now = context.now();
        context.draft.put(Build{.site = site->id,
                                .branch = plainLine(deployment.branch, 255),
                                .source = Source::External,
                                .state = BuildState::Tasked,
                                .order = state.nextId<Request>().value,
                                .epoch = state.epoch(),
                                .requestedAt = now,
                                .startedAt = now,
                                .attempt = 1,
                                .backend = command.backend,
                                .backendKind = CompactText(state.backendNamed(command.backend)->kind),
                                .reference = CompactText(deployment.reference),
                                .heardAt = now});
    }
    return Outcome{};
}

void want(HistoryRequest& request, const State& state, const OutsideDeployments& command) {
    for (const OutsideDeployments::Deployment& deployment : command.deployments) {
        request.references.push_back(deployment.reference);
        request.addSite(state, deployment.site);
    }
}

} // namespace headgate
