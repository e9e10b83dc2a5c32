#pragma once

#include "models/core/commands/control_commands.h"
#include "models/core/commands/fleet_commands.h"
#include "models/core/commands/variable_commands.h"
#include "models/core/records/site.h"

namespace headgate {

/// What operators decide about a fleet, as `export` writes it and `apply` reads it. Each entry that was read
/// from a file has its line.
struct FleetSettings {
    struct SiteEntry {
        int line = 0;
        Site site; ///< Only the site's names and declared fields count. Its repository may be an address.
        std::optional<int> cap;
        std::optional<int> buildTimeout;
    };

    struct AppEntry {
        int line = 0;
        std::string name;
        AppPolicy policy;
    };

    struct LimitEntry {
        int line = 0;
        LimitKey key;
        int value = 0;
    };

    struct WindowEntry {
        int line = 0;
        AddWindow window;
    };

    struct ScheduleEntry {
        int line = 0;
        Pass pass = Pass::Pending;
        CadenceChange cadence;
    };

    /// Only plain variables are among the settings.
    struct VariableEntry {
        int line = 0;
        VariableScope scope;
        std::string name;
        std::string value;
    };

    std::vector<SiteEntry> sites;
    std::vector<AppEntry> apps;
    std::vector<LimitEntry> limits; ///< A site's own limits are in its entry, and not here.
    std::vector<WindowEntry> windows;
    std::vector<ScheduleEntry> schedules;
    std::vector<VariableEntry> variables;
};

/// Makes the fleet match some settings, all or nothing. Its notes are the difference.
struct Apply {
    FleetSettings wanted;
    bool prune = false;     ///< Pruning also removes what the wanted settings lack.
    bool confirmed = false; ///< Without this, the command is refused if its outcome would list any risk.
    std::string reason;
    LocalBackends localBackends;
};

Result<Outcome> handle(const Context& context, const Apply& command);
void want(HistoryRequest& request, const State& state, const Apply& command);

} // namespace headgate
