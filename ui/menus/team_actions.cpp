#include "models/qt/tables/cell.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addTeamActions(ConsoleContext& context) {
    const auto oneTeam = [](const Selection& s) { return s.teams.size() == 1; };
    const auto team = [&context](const Selection& s) {
        const Site* site = s.sites.empty() ? nullptr : context.session.state().siteNamed(s.sites.front());
        return std::vector{Scope::team(!s.teams.empty() ? s.teams.front()
                                       : site           ? context.session.state().teamOf(site->id).name
                                                        : "")};
    };
    const auto aTeam = [team](const Selection& s) {
        return s.teams.size() < 2 && !team(s).front().name.empty();
    };
    context.actions->addMenu(
        QObject::tr("Tea&ms"),
        {{"showTeams",
          QObject::tr("Show teams"),
          {},
          [&](const Selection&) { context.go({.page = "sites", .intent = PageIntent::ShowTeams}); },
          {},
          false},
         {"capTeam",
          QObject::tr("Set team cap…"),
          {},
          [&context, team](const Selection& s) { openLimit(context, LimitKind::TeamCap, team(s)); },
          aTeam},
         {"pauseTeam",
          QObject::tr("Pause team…"),
          {},
          [&context, team](const Selection& s) { openPause(context, team(s)); }},
         {"resumeTeam",
          QObject::tr("Resume team…"),
          {},
          [&context, team](const Selection& s) { openResume(context, team(s)); },
          [&context, team](const Selection& s) {
              return isPaused(context.session.state(), team(s).front());
          }},
         {"drainTeam",
          QObject::tr("Drain team…"),
          {},
          [&context, team](const Selection& s) { openDrain(context, team(s)); }},
         {"showTeamSites",
          QObject::tr("Show the team's sites"),
          {},
          [&](const Selection& s) {
              context.go({.page = "sites", .filter = qt(teamPrefix + s.teams.front())});
          },
          oneTeam,
          false},
         {"showTeamBuilds",
          QObject::tr("Show the team's builds"),
          {},
          [&](const Selection& s) { context.go({"builds", teamPrefix + s.teams.front()}); },
          oneTeam,
          false}});
}

} // namespace headgate::ui
