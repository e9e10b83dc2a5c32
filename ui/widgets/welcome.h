#pragma once

#include "ui/desk.h"

namespace headgate::ui {

/// What a first start shows in place of the overview.
QWidget* makeWelcome(Desk& desk);

} // namespace headgate::ui
