#pragma once

#include "ui/context/console_context.h"

namespace headgate::ui {

/// What a first start shows in place of the overview.
QWidget* makeWelcome(ConsoleContext& context);

} // namespace headgate::ui
