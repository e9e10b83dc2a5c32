#pragma once

#include "models/core/commands/apply_command.h"
#include "models/core/commands/approval_commands.h"
#include "models/core/commands/build_commands.h"
#include "models/core/commands/check_commands.h"
#include "models/core/commands/control_commands.h"
#include "models/core/commands/event_commands.h"
#include "models/core/commands/fleet_commands.h"
#include "models/core/commands/forge_commands.h"
#include "models/core/commands/hook_commands.h"
#include "models/core/commands/incident_commands.h"
#include "models/core/commands/release_commands.h"
#include "models/core/commands/service_commands.h"
#include "models/core/commands/site_commands.h"
#include "models/core/commands/variable_commands.h"
#include "models/core/records/audit.h"

#include <boost/mp11/list.hpp>

namespace headgate {

// Everything that can be asked of the core. Sites and apps go by name, as people know them.

struct Command;

/// Applies all of its commands, or none of them.
struct Together {
    std::vector<Command> commands;
};

Result<Outcome> handle(const Context& context, const Together& command);

/// Commands with an idempotency key. A repeat changes nothing, and gets the first answer.
struct Once {
    std::string key;
    /// The fingerprint stands for what was asked, so that a key cannot serve two different requests.
    std::string fingerprint;
    Together what;
};

Result<Outcome> handle(const Context& context, const Once& command);

using CommandKinds = boost::mp11::mp_append<BuildCommands, SiteCommands, ControlCommands, ReleaseCommands,
                                            FleetCommands, ForgeCommands, CheckCommands, VariableCommands,
                                            ApprovalCommands, HookCommands, EventCommands, IncidentCommands,
                                            ServiceCommands, std::variant<Apply, Together, Once>>;

struct Command : CommandKinds {
    using CommandKinds::CommandKinds;

    // These are defined out of line, because every file that copies a command would otherwise
    // compile a copy of each kind.
    Command();
    Command(const Command&);
    Command(Command&&) noexcept;
    Command& operator=(const Command&);
    Command& operator=(Command&&) noexcept;
    ~Command();

    [[nodiscard]] const CommandKinds& kind() const { return *this; }
};

/// Wraps a command in an idempotency key. An empty key leaves the command as it is.
Command withKey(Command command, const std::string& key, const std::string& fingerprint);

} // namespace headgate
