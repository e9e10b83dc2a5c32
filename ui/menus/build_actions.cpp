#include "models/core/insight/commit_ways.h"
#include "models/qt/tables/cell.h"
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
    const auto stillFails = [](const Selection& s) { return s.cause && s.cause->failing > 0; };
    const auto commitOf = [](const Selection& s) {
        return !s.commit.empty() || s.builds.empty() ? s.commit : commitToShow(s.builds.front());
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
         {"retryOneFirst",
          QObject::tr("Retry one of this cause, then the rest…"),
          {},
          [&](const Selection& s) { openRetryCause(context, *s.cause, true); },
          stillFails},
         {"retryCause",
          QObject::tr("Retry all of this cause…"),
          {},
          [&](const Selection& s) { openRetryCause(context, *s.cause, false); },
          stillFails},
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
         {"followCommit",
          QObject::tr("Follow its commit on each site"),
          {},
          [&context, commitOf](const Selection& s) {
              context.go({.page = "trace", .filter = qt(commitOf(s))});
          },
          [commitOf](const Selection& s) { return parseHash(commitOf(s)).has_value(); },
          false},
         {"showSlow",
          QObject::tr("Show what got slower"),
          {},
          [&](const Selection&) { context.go({.page = "builds", .filter = "slow"}); },
          {},
          false},
         {"exportBuilds",
          QObject::tr("Export the list…"),
          {},
          [&](const Selection&) { context.go({.page = "builds", .intent = PageIntent::Export}); },
          {},
          false}});
}

} // namespace headgate::ui
