#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/errors.h"
#include "models/core/insight/views.h"
#include "models/qt/tables/tables.h"

namespace headgate {
namespace {

using BuildColumn = Column<Build>;

BuildColumn idColumn() {
    return {{.title = "Build", .width = 8, .holdsIds = true},
            [](const CellContext&, const Build& build) { return Cell{qt(label(build.id)), Tone::Muted}; },
            byId};
}

BuildColumn targetColumn(int share) {
    return {{"Site · branch", -share},
            [](const CellContext& cells, const Build& build) {
                return nameCell(cells.state.siteNameOf(build), " · " + describeWork(build));
            },
            [](const CellContext& cells, const Build& build) {
                return SortKey{.text = foldCase(cells.state.siteNameOf(build)) + ' ' + build.branch};
            }};
}

/// In progress, then what will start soonest, then the past from the newest back.
SortKey progressKey(const CellContext& /*cells*/, const Build& build) {
    if (!build.live()) {
        return {5, -build.id.value};
    }
    if (build.inProgress()) {
        return {0, build.id.value};
    }
    if (build.frontAt) {
        return {1, -build.frontAt->time_since_epoch().count()};
    }
    return {build.state == BuildState::Queued ? 2 : 3 + int{build.gate() && !build.aged}, build.id.value};
}

BuildColumn stateColumn(int width = 12) {
    return {{"State", width},
            [](const CellContext&, const Build& build) {
                return Cell{.text = build.inProgress() && build.stop != Stop::None ? "stopping"
                                                                                   : qt(nameOf(build.state)),
                            .tone = build.state == BuildState::Error ? Tone::Danger : Tone::Normal,
                            .dot =
                                build.state == BuildState::Cancelled ? Tone::Warning : toneOf(build.state)};
            },
            progressKey};
}

BuildColumn ageColumn() {
    return {{"Waited", 10, true},
            [](const CellContext& cells, const Build& build) {
                return Cell{qt(describe(build.startedAt.value_or(build.finishedAt.value_or(cells.now)) -
                                        build.requestedAt)),
                            Tone::Muted, "Requested " + exactTime(build.requestedAt)};
            },
            [](const CellContext&, const Build& build) {
                // A wait that is still growing is ranked by when it began, which does not change.
                return build.waiting()
                           ? SortKey{1, -build.id.value}
                           : SortKey{
                                 0,
                                 (build.startedAt.value_or(build.requestedAt) - build.requestedAt).count()};
            }};
}

BuildColumn estimateColumn() {
    return {{"Starts in", 10, true}, [](const CellContext& cells, const Build& build) {
                return build.waiting() ? estimateOf(cells, build) : Cell{};
            }};
}

Cell waitingStatus(const CellContext& cells, const Build& build) {
    const auto reasons = reasonsFor(cells.state, build, cells.now);
    QStringList texts;
    for (const Reason& reason : reasons) {
        texts << qt(reason.text);
    }
    Cell cell{reasons.empty() ? "About to start" : texts.front(),
              !reasons.empty() && reasons.front().unusual() ? Tone::Warning : Tone::Normal, texts.join('\n')};
    if (reasons.size() > 1) {
        cell.text += QStringLiteral(" · %1 more").arg(reasons.size() - 1);
    }
    if (build.frontAt) {
        cell.text.prepend("At the front · ");
    }
    if (build.requests > 1) {
        cell.text += QStringLiteral(" · %1 requests merged").arg(build.requests);
    }
    return cell;
}

} // namespace

Cell estimateOf(const CellContext& cells, const Build& build) {
    if (!cells.estimates || !cells.estimates->contains(build.id.value)) {
        return {dashCell().text, Tone::Muted,
                "No estimate: it waits for someone to act, is far back in the line, or no build has finished "
                "yet"};
    }
    const StartRange& range = cells.estimates->at(build.id.value);
    return {qt(describe(range, cells.now)), Tone::Muted,
            "Judging by recent builds, between " + exactTime(range.earliest) + " and " +
                exactTime(range.latest)};
}

Cell statusOf(const CellContext& cells, const Build& build) {
    if (build.waiting()) {
        return waitingStatus(cells, build);
    }
    if (build.inProgress()) {
        return build.stop != Stop::None
                   ? Cell{qt(build.message), Tone::Warning}
                   : Cell{qt(fmt::format("Running for {}, on back end {}{}",
                                         describe(cells.now - *build.startedAt), build.backend,
                                         build.publishing == Publishing::Granted ? " · publishing"
                                         : build.publishing == Publishing::Asked
                                             ? " · built, and waits for its turn to publish"
                                             : ""))};
    }
    const std::string text = build.message.empty() && build.startedAt
                                 ? "Took " + describe(*build.finishedAt - *build.startedAt)
                                 : build.message.str();
    return {qt(fmt::format("{} · {}", describeRelative(*build.finishedAt, cells.now), gistOf(text))),
            Tone::Muted, exactTime(*build.finishedAt) + '\n' + qt(text)};
}

TableSpec<Build> buildTable() {
    return {.columns = {idColumn(),
                        targetColumn(4),
                        stateColumn(),
                        {{"Source", 10},
                         [](const CellContext&, const Build& build) {
                             return Cell{qt(nameOf(build.source)), Tone::Muted};
                         },
                         [](const CellContext&, const Build& build) {
                             return SortKey{static_cast<int>(build.source)};
                         }},
                        {{"Commit", 9},
                         [](const CellContext& cells, const Build& build) {
                             if (builtAnotherCommit(build)) {
                                 return Cell{qt(build.builtCommit.str().substr(0, 7)), Tone::Warning,
                                             qt(fmt::format("Built {}, not the requested {}",
                                                            build.builtCommit, build.commit))};
                             }
                             // The column has no room for the subject, which is in the tip.
                             const std::string commit = commitToShow(build);
                             return Cell{qt(shortCommit(commit, "head")), Tone::Muted,
                                         commitCell(cells.state, build.site, commit, "").tip};
                         }},
                        {{"Status", -6}, statusOf},
                        ageColumn(),
                        estimateColumn()},
            .sortColumn = 2};
}

TableSpec<Build> siteHistoryTable() {
    TableSpec<Build> spec = buildTable();
    spec.columns.at(1) = {
        {"Branch", -3}, [](const CellContext&, const Build& build) { return Cell{qt(describeWork(build))}; }};
    spec.columns.pop_back();
    return spec;
}

TableSpec<Build> waitingTable() {
    return {.columns = {idColumn(),
                        targetColumn(5),
                        {{"Why it waits", -6},
                         [](const CellContext& cells, const Build& build) {
                             Cell cell = statusOf(cells, build);
                             cell.dot = toneOf(build.state);
                             cell.tip = qt(capitalised(nameOf(build.state))) + '\n' + cell.tip;
                             return cell;
                         },
                         progressKey},
                        estimateColumn()},
            .sortColumn = 2};
}

} // namespace headgate
