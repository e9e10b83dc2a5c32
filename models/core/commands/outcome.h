#pragma once

#include "models/core/records/build.h"
#include "models/core/records/delivery.h"
#include "models/core/records/hook.h"
#include "models/core/records/pass.h"

namespace headgate {

/// What a command did.
struct Outcome {
    std::string summary;
    std::vector<std::string> notes; ///< What it passed over, and what the asker should know.
    std::vector<BuildId> builds;
    std::vector<AuditId> undoable;
    std::vector<std::string> shed;  ///< Unclaimed instances that the pre-warm pass will now destroy.
    std::vector<std::string> risks; ///< What it does that needs confirming.
    std::optional<SiteId> site;
    std::optional<RolloutId> rollout;
    std::optional<PassRun> run;
    std::optional<Delivery> delivery;
    std::vector<Build> finished;    ///< For a repeated request, those of its builds that have ended since.
    std::optional<ControlId> sweep; ///< The control under which a large change is being worked off.
    std::optional<Hook> hook;
};

} // namespace headgate
