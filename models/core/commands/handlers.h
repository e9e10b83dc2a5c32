#pragma once

#include "models/core/commands/context.h"

namespace headgate {

// One handler for each command. A handler may fail after it has begun to write: Cycle takes that back.

// intake.cpp
Result<Outcome> handle(const Context& context, const Submit& command);

Result<Outcome> handle(const Context& context, const SubmitMany& command);

// set_aside.cpp
Result<Outcome> handle(const Context& context, const SetAside& command);

// once.cpp
Result<Outcome> handle(const Context& context, const Once& command);

// pushes.cpp
Result<Outcome> handle(const Context& context, const Push& push);

Result<Outcome> handle(const Context& context, const Look& command);

// forges.cpp
Result<Outcome> handle(const Context& context, const AnnounceForges& command);
Result<Outcome> handle(const Context& context, const StatusSent& command);

// outsiders.cpp
Result<Outcome> handle(const Context& context, const OutsideDeployments& command);

// tokens.cpp
Result<Outcome> handle(const Context& context, const CreateToken& command);
Result<Outcome> handle(const Context& context, const RevokeToken& command);

Result<Outcome> handle(const Context& context, const Note& command);
// alerts.cpp
Result<Outcome> handle(const Context& context, const TakeAlert& command);

// backlog.cpp
Result<Outcome> handle(const Context& context, const DrainBacklog& command);

// build_controls.cpp
Result<Outcome> handle(const Context& context, const MoveToFront& command);
Result<Outcome> handle(const Context& context, const StartNow& command);
Result<Outcome> handle(const Context& context, const Cancel& command);
Result<Outcome> handle(const Context& context, const Retry& command);
Result<Outcome> handle(const Context& context, const ReleaseSlot& command);

// sites.cpp
Result<Outcome> handle(const Context& context, const AddSite& command);
Result<Outcome> handle(const Context& context, const EditSite& command);
Result<Outcome> handle(const Context& context, const RemoveSite& command);
Result<Outcome> handle(const Context& context, const RenameSite& command);

// settings.cpp
Result<Outcome> handle(const Context& context, const SetLimit& command);
Result<Outcome> handle(const Context& context, const Announce& command);

// controls.cpp
Result<Outcome> handle(const Context& context, const Pause& command);
Result<Outcome> handle(const Context& context, const Resume& command);
Result<Outcome> handle(const Context& context, const EndControl& command);
Result<Outcome> handle(const Context& context, const ExtendControl& command);

// windows.cpp
Result<Outcome> handle(const Context& context, const AddWindow& command);
Result<Outcome> handle(const Context& context, const RemoveWindow& command);

// undo.cpp
Result<Outcome> handle(const Context& context, const Undo& command);

// reports.cpp
Result<Outcome> handle(const Context& context, const Report& report);

// apps.cpp
Result<Outcome> handle(const Context& context, const SaveApp& command);
Result<Outcome> handle(const Context& context, const RetireApp& command);
Result<Outcome> handle(const Context& context, const Claim& command);
Result<Outcome> handle(const Context& context, const RemoveInstance& command);

// passes.cpp
Result<Outcome> handle(const Context& context, const RunPass& command);
Result<Outcome> handle(const Context& context, const SetSchedule& command);

// imports.cpp
Result<Outcome> handle(const Context& context, const ImportSites& command);
Result<Outcome> handle(const Context& context, const ImportInstances& command);

// rollback.cpp
Result<Outcome> handle(const Context& context, const Rollback& command);

// rollout_start.cpp
Result<Outcome> handle(const Context& context, const StartRollout& command);

// rollout_steering.cpp
Result<Outcome> handle(const Context& context, const SteerRollout& command);

// cycle.cpp
Result<Outcome> handle(const Context& context, const Together& command);

} // namespace headgate
