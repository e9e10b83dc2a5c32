#include "ui/context/actions.h"
#include "ui/dialogs/settings_dialogs.h"

namespace headgate::ui {

void addSettingsActions(ConsoleContext& context) {
    const auto intent = [&context](PageIntent what) {
        return [&context, what](const Selection&) { context.go({.page = "settings", .intent = what}); };
    };
    context.actions->addMenu(
        QObject::tr("Co&nnect"),
        {{"connectDatabase",
          QObject::tr("Connect to a shared database…"),
          {},
          intent(PageIntent::AddDatabase),
          {},
          false},
         {"connectLagoon",
          QObject::tr("Connect to Lagoon, Kubernetes or a command…"),
          {},
          intent(PageIntent::AddLagoon),
          {},
          false},
         {"switchDemo",
          context.target.demo ? QObject::tr("Leave the demo") : QObject::tr("Try the demo"),
          {},
          [&](const Selection&) { context.reopen({.demo = !context.target.demo}); },
          {},
          false},
         {},
         {"newToken",
          QObject::tr("Create an API token…"),
          {},
          [&](const Selection&) { openNewToken(context); }},
         {"revokeTokens",
          QObject::tr("Revoke tokens…"),
          {},
          [&](const Selection& s) { openRevokeTokens(context, s.tokens); },
          [](const Selection& s) { return !s.tokens.empty(); }}});
}

} // namespace headgate::ui
