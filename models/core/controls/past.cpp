#include "models/core/commands/context.h"
#include "models/core/commands/service_commands.h"

namespace headgate {

Result<Outcome> handle(const Context& context, const AddPast& command) {
    if (context.state().nextId<Build>().value > 1) {
        return fail(Fault::Conflict, "This database has a past of its own.");
    }
    const auto putAll = [&](const auto& rows) {
        for (const auto& row : rows) {
            context.draft.put(row);
        }
    };
    putAll(command.causes);
    putAll(command.builds);
    putAll(command.requests);
    putAll(command.environments);
    putAll(command.samples);
    putAll(command.repositories);
    putAll(command.commits);
    putAll(command.deliveries);
    return Outcome{};
}

} // namespace headgate
