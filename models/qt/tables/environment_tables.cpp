#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/errors.h"
#include "models/core/environments/inputs.h"
#include "models/core/environments/live.h"
#include "models/core/insight/environment_views.h"
#include "models/core/insight/release_views.h"
#include "models/core/state/repositories.h"
#include "models/qt/tables/fleet_map.h"
#include "models/qt/tables/tables.h"

namespace headgate {

namespace {

bool isProduction(const State& state, const Environment& environment) {
    const Site* site = state.find(environment.site);
    return site && environment.name == productionBranchOf(state, *site);
}

Cell branchCell(const CellContext& cells, const Environment& environment) {
    return nameCell(environment.name, isProduction(cells.state, environment) ? " · production"
                                      : environment.preview                  ? " · preview"
                                                                             : "");
}

Cell liveCell(const CellContext& cells, const Environment& environment) {
    Cell cell = commitCell(cells.state, environment.site, environment.liveCommit(),
                           environment.deployments.empty() ? "nothing" : "unknown");
    if (environment.liveBuild()) {
        cell.tip = (cell.tip.isEmpty() ? "Its back end did not say which commit it built" : cell.tip) +
                   qt(fmt::format("\nDeployed by {}", label(*environment.liveBuild())));
    }
    return cell;
}

Cell sinceCell(const CellContext& cells, const Environment& environment) {
    return timeCell(environment.liveSince(), cells.now);
}

SortKey sinceKey(const CellContext& /*cells*/, const Environment& environment) {
    return timeKey(environment.liveSince());
}

Cell verdictCell(const CellContext& /*cells*/, const Environment& environment) {
    constexpr std::array tones{Tone::Muted, Tone::InProgress, Tone::Good, Tone::Danger, Tone::Warning};
    const CheckVerdict verdict = environment.verdict();
    return verdict == CheckVerdict::Unchecked ? Cell{"none", Tone::Muted, qt(environment.finding)}
                                              : Cell{.text = qt(nameOf(verdict)),
                                                     .tip = qt(environment.finding),
                                                     .dot = tones.at(static_cast<std::size_t>(verdict))};
}

/// Shortens the error within a text to the line of its log, which a cell would otherwise cut off.
QString withTheGist(const std::string& text, const Environment& environment) {
    return qt(environment.error.empty()
                  ? text
                  : replaced(text, environment.error.str(), gistOf(environment.error.str())));
}

Cell activityCell(const CellContext& cells, const Environment& environment) {
    const Site* site = cells.state.find(environment.site);
    const bool pinned = site && pinOf(cells.state, *site, environment.name);
    return {withTheGist(activityOn(cells.state, environment), environment),
            pinned                                                     ? Tone::Warning
            : environment.failing()                                    ? Tone::Danger
            : standingOf(cells.state, environment) == Standing::Behind ? Tone::Warning
                                                                       : Tone::Muted,
            qt(activityOn(cells.state, environment))};
}

Cell wantedCell(const CellContext& cells, const Environment& environment) {
    const Standing standing = standingOf(cells.state, environment);
    const auto behind = whyBehind(cells.state, environment, cells.now);
    if (!behind) {
        const Control* pin = pinOf(cells.state, cells.state.at(environment.site), environment.name);
        if (environment.verdict() > CheckVerdict::Good) {
            return {qt("As wanted, but not known to work. " + environment.finding.str()),
                    environment.failing() ? Tone::Danger : Tone::Warning};
        }
        if (!environment.failing() && isOutdated(cells.state, environment)) {
            return {"As wanted, but outdated: its variables or its root have changed", Tone::Warning};
        }
        return {environment.failing()
                    ? qt("As wanted, but its last deploy failed: " + environment.error.str())
                : pin ? qt("As wanted, and pinned by " + pin->owner)
                      : "As wanted",
                environment.failing() ? Tone::Danger : Tone::Muted};
    }
    const QString wanted = commitCell(cells.state, environment.site, wantedCommitOf(environment), "").tip;
    return {.text = withTheGist(behind->text, environment),
            .tone = standing == Standing::Failed ? Tone::Danger
                    : behind->needsAPerson       ? Tone::Warning
                                                 : Tone::Normal,
            .tip = (qt(behind->text) + '\n' + wanted).trimmed(),
            .dot = toneOf(standing)};
}

} // namespace

TableSpec<Environment> branchTable() {
    return {
        .columns =
            {{{"Branch", -3},
              branchCell,
              [](const CellContext& cells, const Environment& environment) {
                  return SortKey{isProduction(cells.state, environment) ? 0 : 1, 0,
                                 foldCase(environment.name)};
              }},
             {{"Live", -3}, liveCell},
             {{.title = "Since", .width = 15, .numeric = true, .dispensable = true}, sinceCell, sinceKey},
             {{"Checks", 11}, verdictCell},
             {{"Last 10 builds", 13},
              [](const CellContext&, const Environment& environment) { return resultsCell(&environment); },
              [](const CellContext&, const Environment& environment) {
                  return SortKey{-environment.lastBuild.value};
              }},
             {{"Now", -5}, activityCell}},
        .showsPast = false};
}

TableSpec<Environment> environmentTable() {
    return {.columns = {{{"Site · branch", -3},
                         [](const CellContext& cells, const Environment& environment) {
                             return nameCell(cells.state.at(environment.site).name, " · " + environment.name);
                         },
                         [](const CellContext& cells, const Environment& environment) {
                             return SortKey{.text = foldCase(cells.state.at(environment.site).name) + ' ' +
                                                    environment.name};
                         }},
                        {{"Live", -3},
                         liveCell,
                         [](const CellContext&, const Environment& environment) {
                             return SortKey{.text = shortCommit(environment.liveCommit())};
                         }},
                        {{.title = "Since", .width = 15, .numeric = true, .dispensable = true},
                         sinceCell,
                         sinceKey},
                        {{"Checks", 11}, verdictCell},
                        {{"Wanted, and why it is not live", -6},
                         wantedCell,
                         [](const CellContext& cells, const Environment& environment) {
                             return SortKey{static_cast<int>(standingOf(cells.state, environment)),
                                            environment.site.value};
                         }}},
            .sortColumn = 4,
            .alsoTouched =
                [](const Changes& changes, const State& state, std::set<Id<Environment>>& touched) {
                    // A pin changes how an environment stands, and a filter may go by a site's name or team.
                    for (const Site& site : changes.of<Site>()) {
                        for (const Environment* environment : environmentsOf(state, site.id)) {
                            touched.insert(environment->id);
                        }
                    }
                    return std::ranges::none_of(changes.of<Control>(), &Control::as<effect::Pin>);
                },
            .showsPast = false};
}

} // namespace headgate
