#pragma once

#include "models/ports/store.h"

namespace headgate {

// Commands and their results as text, to pass between two processes of one version.

std::string encodeCommand(const Command& command);
Result<Command> decodeCommand(std::string_view text);

std::string encodeAnswer(const Result<Receipt>& answer);
Result<Receipt> decodeAnswer(std::string_view text);

} // namespace headgate
