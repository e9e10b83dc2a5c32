#include "models/core/base/commits.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/environments/errors.h"
#include "models/core/environments/live.h"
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

/// Whether the build succeeded, and what it deployed then failed its checks.
bool wentBad(const State& state, const Build& build) {
    const Environment* environment =
        build.state == BuildState::Success ? environmentOf(state, build.site, build.branch) : nullptr;
    return environment && std::ranges::any_of(environment->deployments, [&](const Deployment& each) {
               return each.build == build.id && each.verdict == CheckVerdict::Bad;
           });
}

BuildColumn stateColumn(int width = 12) {
    return {{"State", width},
            [](const CellContext& cells, const Build& build) {
                return Cell{.text = build.inProgress() && build.stop != Stop::None ? "stopping"
                                                                                   : qt(nameOf(build.state)),
                            .tone = build.state == BuildState::Error ? Tone::Danger : Tone::Normal,
                            .dot = build.state == BuildState::Cancelled || wentBad(cells.state, build)
                                       ? Tone::Warning
                                       : toneOf(build.state)};
            },
            progressKey};
}

BuildColumn ageColumn() {
    return {{.title = "Waited", .width = 10, .numeric = true, .dispensable = true},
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

/// Returns how long a build has run, and how long it usually does. The second is 0 if that is not known.
std::pair<Duration, Duration> paceOf(const CellContext& cells, const Build& build) {
    const Environment* environment =
        build.inProgress() ? cells.state.environment(build.site, build.branch) : nullptr;
    return {build.startedAt ? build.finishedAt.value_or(cells.now) - *build.startedAt : 0ms,
            environment ? environment->usualTime.value_or(0ms) : Duration(build.usualMs)};
}

BuildColumn durationColumn() {
    return {{"Took", 17, true},
            [](const CellContext& cells, const Build& build) {
                const auto [took, usual] = paceOf(cells, build);
                const bool slow = isSlow(took, usual);
                return !build.startedAt
                           ? Cell{}
                           : Cell{qt(describe(took) +
                                     (slow ? fmt::format(", {:.1f}× usual", took / (usual * 1.0)) : "")),
                                  slow ? Tone::Warning : Tone::Muted,
                                  qt(usual > 0ms ? fmt::format("{}; it usually takes {}", describe(took),
                                                               describe(usual))
                                                 : "")};
            },
            [](const CellContext&, const Build& build) {
                const Duration took =
                    build.startedAt && build.finishedAt ? *build.finishedAt - *build.startedAt : 0ms;
                return SortKey{isSlow(took, Duration(build.usualMs)) ? 10 * took.count() / build.usualMs : 0,
                               took.count()};
            }};
}

/// More builds than this that wait alike are one row of Overview.
constexpr std::size_t mostUnfolded = 3;

/// Returns the build that stands for those that wait as this one does, and how many they are.
std::pair<BuildId, std::size_t> likeWaitsOf(const CellContext& cells, const Build& build) {
    if (const auto gate = build.gate()) {
        return {cells.figures->firstAtGate.at(static_cast<std::size_t>(*gate)),
                cells.state.load(*gate).waiting()};
    }
    const SiteQueue& queue = cells.state.queue(build.site);
    const auto& line = build.parked                        ? queue.parked()
                       : build.frozen                      ? queue.frozen()
                       : build.state == BuildState::Queued ? queue.queued()
                                                           : queue.pending();
    return line.empty() || build.republishes() || cells.state.at(line.begin()->id).gate()
               ? std::pair(build.id, std::size_t{1})
               : std::pair(line.begin()->id, line.size());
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
    if (wentBad(cells.state, build)) {
        return {qt("Failed its checks · " + describeRelative(*build.finishedAt, cells.now)), Tone::Danger,
                exactTime(*build.finishedAt)};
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
                        {{.title = "Source", .width = 10, .dispensable = true},
                         [](const CellContext&, const Build& build) {
                             return Cell{qt(nameOf(build.source)), Tone::Muted};
                         },
                         [](const CellContext&, const Build& build) {
                             return SortKey{static_cast<int>(build.source)};
                         }},
                        {{.title = "Commit", .width = 9, .dispensable = true},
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
                        durationColumn(),
                        dispensable(estimateColumn())},
            .sortColumn = 2};
}

TableSpec<Build> siteHistoryTable() {
    TableSpec<Build> spec = buildTable();
    spec.columns.at(1) = {
        {"Branch", -2}, [](const CellContext&, const Build& build) { return Cell{qt(describeWork(build))}; }};
    // A site's page has room for the subject.
    spec.columns.at(4) = {{"Commit", -4},
                          [plain = spec.columns.at(4).cell](const CellContext& cells, const Build& build) {
                              return builtAnotherCommit(build)
                                         ? plain(cells, build)
                                         : commitCell(cells.state, build.site, commitToShow(build), "head");
                          }};
    spec.columns.pop_back();
    return spec;
}

bool standsForItsWait(const CellContext& cells, const Build& build) {
    if (!build.waiting()) {
        return false;
    }
    const auto [first, count] = likeWaitsOf(cells, build);
    return count <= mostUnfolded || first == build.id || build.frontAt;
}

TableSpec<Build> waitingTable() {
    const auto whyItWaits = [](const CellContext& cells, const Build& build) {
        const auto [first, count] =
            build.waiting() ? likeWaitsOf(cells, build) : std::pair<BuildId, std::size_t>();
        const Cell status = statusOf(cells, build);
        Cell cell = nameCell(cells.state.siteNameOf(build),
                             " · " + describeWork(build) +
                                 (count > mostUnfolded && first == build.id
                                      ? fmt::format(", and {} more {}", count - 1,
                                                    build.gate() ? "at its gate" : "of that site")
                                      : ""));
        cell.dot = toneOf(build.state);
        cell.remark = status.text;
        cell.tone = status.tone == Tone::Warning ? Tone::Warning : Tone::Normal;
        cell.tip = cell.text + '\n' + qt(capitalised(nameOf(build.state))) + '\n' + status.tip;
        return cell;
    };
    return {.columns = {idColumn(), {{"What waits, and why", -1}, whyItWaits, progressKey}, estimateColumn()},
            .sortColumn = 1,
            .alsoTouched =
                [](const Changes& changes, const State& state, std::set<BuildId>& touched) {
                    for (const Build& changed : changes.of<Build>()) {
                        for (const auto& line : state.queue(changed.site).lines()) {
                            auto next = line.begin();
                            for (std::size_t place = 0; place <= mostUnfolded && next != line.end();
                                 ++place, ++next) {
                                touched.insert(next->id);
                            }
                        }
                    }
                    return true;
                },
            .sortsByFigures = true};
}

} // namespace headgate
