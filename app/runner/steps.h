#pragma once

#include "app/runner/hand_off_folder.h"
#include "app/runner/plan.h"

namespace headgate {

/// Does all that a plan says, in order: check out, build, wait for the turn, publish, keep.
HandOffFolder::Result carryOut(const Plan& plan, const HandOffFolder& handOff);

} // namespace headgate
