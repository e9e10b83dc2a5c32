#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {
namespace {

template <class Predicate>
auto anyBuild(Predicate matches) {
    return [matches](const Selection& selection) { return std::ranges::any_of(selection.builds, matches); };
}

} // namespace

void addBuildActions(Desk& desk) {
    const auto retryable = [](const Build& build) {
        return build.state == BuildState::Error || build.state == BuildState::Cancelled;
    };
    desk.actions->addMenu(
        QObject::tr("&Builds"),
        {{"requestBuild", QObject::tr("Request a build…"), "Ctrl+N",
          [&](const Selection& s) { openRequestBuild(desk, s.sites); }},
         {},
         {"moveToFront", QObject::tr("Move to front"), "Ctrl+Up",
          [&](const Selection& s) { desk.perform(MoveToFront{idsOf(s.builds)}); }, anyBuild(&Build::waiting)},
         {"startNow", QObject::tr("Start now…"), "Ctrl+Return",
          [&](const Selection& s) { openStartNow(desk, s.builds); }, anyBuild(&Build::waiting)},
         {"cancel", QObject::tr("Cancel…"), "Del", [&](const Selection& s) { openCancel(desk, s.builds); },
          anyBuild(&Build::live)},
         {"retry", QObject::tr("Retry"), "Ctrl+R",
          [&](const Selection& s) { desk.perform(Retry{idsOf(s.builds)}); }, anyBuild(retryable)},
         {"releaseSlot",
          QObject::tr("Release slot…"),
          {},
          [&](const Selection& s) { openReleaseSlot(desk, s.builds); },
          anyBuild(&Build::inProgress)},
         {},
         {"showBuild",
          QObject::tr("Show details and log"),
          {},
          [&](const Selection& s) { desk.go({.page = "builds", .build = s.builds.front().id}); },
          [](const Selection& s) { return s.builds.size() == 1; },
          false},
         {"exportBuilds",
          QObject::tr("Export the list…"),
          {},
          [&](const Selection&) { desk.go({.page = "builds", .errand = Errand::Export}); },
          {},
          false}});
}

} // namespace headgate::ui
