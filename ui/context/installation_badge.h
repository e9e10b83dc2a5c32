#pragma once

#include "ui/context/console_context.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

namespace headgate::ui {

/// Gives a widget that names the installation that installation's colour.
inline void dressAsBadge(QWidget& badge, const ConsoleContext& context) {
    badge.setFont(fontOf(0.92, QFont::DemiBold));
    badge.setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    setStyleProperty(&badge, "role", context.target.demo ? "warning" : "normal");
    if (context.colour.isValid()) {
        badge.setStyleSheet(QStringLiteral("#%1 { background: %2; color: white; }")
                                .arg(badge.objectName(), context.colour.name()));
    }
}

} // namespace headgate::ui
