#pragma once

#include "app/runner/hand_off_folder.h"

#include <span>
#include <vector>

namespace headgate {

/// Runs a command in a process group of its own, and logs its output without the secrets.
///
/// When the command exits, its group is ended, and a server that it has detached stays. When it is stopped or
/// killed, every descendant is ended, whatever its group or session. Returns once they have gone.
///
/// If the command succeeds, `publish`, unless it is empty, is run in the same way once its turn has come.
HandOffFolder::Result supervise(const HandOffFolder& handOff, std::span<char* const> command,
                                std::span<char* const> publish, const std::vector<std::string>& secrets);

} // namespace headgate
