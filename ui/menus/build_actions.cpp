#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {
namespace {

template <class Predicate>
auto withABuild(Predicate matches) {
    return [matches](const Selection& selection) { return std::ranges::any_of(selection.builds, matches); };
}

} // namespace

void addBuildActions(ConsoleContext& context) {
    const auto retryable = [](const Build& build) {
        return build.state == BuildState::Error || build.state == BuildState::Cancelled;
    };
    context.actions->addMenu(
        QObject::tr("&Builds"),
        {{"requestBuild", QObject::tr("Request a build…"), "Ctrl+N",
          [&](const Selection& s) { openRequestBuild(context, s.sites); }},
         {},
         {"moveToFront", QObject::tr("Move to front"), "Ctrl+Up",
          [&](const Selection& s) { context.perform(MoveToFront{idsOf(s.builds)}); },
          withABuild(&Build::waiting)},
         {"startNow", QObject::tr("Start now…"), "Ctrl+Return",
          [&](const Selection& s) { openStartNow(context, s.builds); }, withABuild(&Build::waiting)},
         {"cancel", QObject::tr("Cancel…"), "Del", [&](const Selection& s) { openCancel(context, s.builds); },
          withABuild(&Build::live)},
         {"retry", QObject::tr("Retry"), "Ctrl+R",
          [&](const Selection& s) { context.perform(Retry{idsOf(s.builds)}); }, withABuild(retryable)},
         {"releaseSlot",
          QObject::tr("Release slot…"),
          {},
          [&](const Selection& s) { openReleaseSlot(context, s.builds); },
          withABuild(&Build::inProgress)},
         {},
         {"showBuild",
          QObject::tr("Show details and log"),
          {},
          [&](const Selection& s) { context.go({.page = "builds", .build = s.builds.front().id}); },
          [](const Selection& s) { return s.builds.size() == 1; },
          false},
         {"exportBuilds",
          QObject::tr("Export the list…"),
          {},
          [&](const Selection&) { context.go({.page = "builds", .intent = PageIntent::Export}); },
          {},
          false}});
}

} // namespace headgate::ui
