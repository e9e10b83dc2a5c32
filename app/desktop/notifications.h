#pragma once

#include "models/qt/session/session.h"

namespace headgate {

/// Shows each alert, and each drain that completes, as a notification of the desktop.
void notifyDesktopOf(Session& session, const QString& environment);

} // namespace headgate
