#include "ui/context/actions.h"
#include "ui/dialogs/settings_dialogs.h"

namespace headgate::ui {

void addSettingsActions(Desk& desk) {
    const auto errand = [&desk](Errand what) {
        return [&desk, what](const Selection&) { desk.go({.page = "settings", .errand = what}); };
    };
    desk.actions->addMenu(
        QObject::tr("Co&nnect"),
        {{"connectDatabase",
          QObject::tr("Connect to a shared database…"),
          {},
          errand(Errand::AddDatabase),
          {},
          false},
         {"connectLagoon",
          QObject::tr("Connect to Lagoon or a builder…"),
          {},
          errand(Errand::AddLagoon),
          {},
          false},
         {"switchDemo",
          desk.target.demo ? QObject::tr("Leave the demo") : QObject::tr("Try the demo"),
          {},
          [&](const Selection&) { desk.reopen({.demo = !desk.target.demo}); },
          {},
          false},
         {},
         {"newToken", QObject::tr("Create an API token…"), {}, [&](const Selection&) { openNewToken(desk); }},
         {"revokeTokens",
          QObject::tr("Revoke tokens…"),
          {},
          [&](const Selection& s) { openRevokeTokens(desk, s.tokens); },
          [](const Selection& s) { return !s.tokens.empty(); }}});
}

} // namespace headgate::ui
