#pragma once

#include "app/operations/reply.h"

namespace headgate::cli {

/// Prints a line, or several, with anything that a terminal would act on removed.
void say(std::string_view text, std::FILE* stream = stdout);

/// Prints a reply as JSON, or for people. A table holds only plain text, whatever users typed.
void print(ops::Reply reply, bool asJson);

} // namespace headgate::cli
