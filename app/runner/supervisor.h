#pragma once

#include "app/runner/hand_off_folder.h"

#include <vector>

namespace headgate {

/// Runs a command in a process group of its own, and logs its output without the secrets.
///
/// When the command exits, its group is ended, and a server that it has detached stays. When it is stopped or
/// killed, every descendant is ended, whatever its group or session. Returns once they have gone.
HandOffFolder::Result supervise(const HandOffFolder& handOff, char* const* command,
                                const std::vector<std::string>& secrets);

} // namespace headgate
