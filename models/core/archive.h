#pragma once

#include "models/core/commands.h"
#include "models/core/state.h"

namespace headgate {

/// The history that some commands refer to. The core does no I/O, so it is fetched for them first.
struct Recall {
    std::vector<BuildId> builds;
    std::vector<AuditId> entries;

    void add(const State& state, const Command& command);

    [[nodiscard]] bool empty() const { return builds.empty() && entries.empty(); }
};

struct Archive {
    Table<Build> builds;
    std::set<BuildId> superseded; ///< Those of `builds` whose branch has a later successful build.
    Table<AuditEntry> entries;
    Table<Control> controls; ///< Those that `entries` name.
};

} // namespace headgate
