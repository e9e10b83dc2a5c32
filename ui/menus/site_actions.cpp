#include "models/core/insight/views.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

namespace {

/// Then the keys for a site act on the team.
bool isOfATeam(const Selection& selection) {
    return selection.sites.empty() && selection.teams.size() == 1;
}

} // namespace

void addSiteActions(ConsoleContext& context) {
    const auto one = [](const Selection& s) { return s.sites.size() == 1; };

    const auto scopes = [](const Selection& s) {
        std::vector<Scope> all;
        std::ranges::transform(s.sites, std::back_inserter(all), Scope::site);
        return all.empty() ? std::vector{Scope::site("")} : all;
    };
    const auto paused = [&context, scopes](const Selection& s) {
        return std::ranges::any_of(
            scopes(s), [&](const Scope& scope) { return isPaused(context.session.state(), scope); });
    };
    std::vector<ActionSpec> specs{
        {"addSite", QObject::tr("Add a site…"), "Ctrl+Shift+N",
         [&](const Selection&) { openSite(context, nullptr); }},
        {"editSite", QObject::tr("Edit site…"), "F2",
         [&](const Selection& s) {
             if (s.sites.size() > 1) {
                 openEditSites(context, s.sites);
             } else {
                 openSite(context, context.session.state().siteNamed(s.sites.front()));
             }
         },
         [](const Selection& s) { return !s.sites.empty(); }},
        {"renameSite",
         QObject::tr("Rename site…"),
         {},
         [&](const Selection& s) { openRenameSite(context, s.sites.front()); },
         one},
        {"removeSite",
         QObject::tr("Remove site…"),
         {},
         [&](const Selection& s) { openRemoveSite(context, s.sites.front()); },
         one},
        {"importSites",
         QObject::tr("Import sites…"),
         {},
         [&](const Selection&) { openImport(context, ImportKind::Sites); }},
        {"exportSettings",
         QObject::tr("Export settings…"),
         {},
         [&](const Selection&) { openExportSettings(context); }},
        {"applySettings", QObject::tr("Apply settings…"), {}, [&](const Selection&) { openApply(context); }},
        {},
        {"capSite", QObject::tr("Set site cap…"), "Ctrl+L",
         [&context, scopes](const Selection& s) {
             if (isOfATeam(s)) {
                 context.actions->action("capTeam")->trigger();
             } else {
                 openLimit(context, LimitKind::SiteCap, scopes(s));
             }
         }},
        {"siteTimeout",
         QObject::tr("Set site's build time-out…"),
         {},
         [&context, scopes](const Selection& s) { openLimit(context, LimitKind::BuildTimeout, scopes(s)); },
         [](const Selection& s) { return !s.sites.empty(); }},
        {"pauseSite", QObject::tr("Pause site…"), "Ctrl+Shift+P",
         [&context, scopes](const Selection& s) {
             if (isOfATeam(s)) {
                 context.actions->action("pauseTeam")->trigger();
             } else {
                 openPause(context, scopes(s));
             }
         }},
        {"resumeSite",
         QObject::tr("Resume site…"),
         {},
         [&context, scopes](const Selection& s) { openResume(context, scopes(s)); },
         paused},
        {"drainSite",
         QObject::tr("Drain site…"),
         {},
         [&context, scopes](const Selection& s) { openDrain(context, scopes(s)); }},
        {},
        {"showSite",
         QObject::tr("Open site"),
         {},
         [&](const Selection& s) { context.go({"site", s.current.empty() ? s.sites.front() : s.current}); },
         [](const Selection& s) { return !s.sites.empty(); },
         false},
        {"showSiteBuilds",
         QObject::tr("Show its builds"),
         {},
         [&](const Selection& s) { context.go({"builds", s.current.empty() ? s.sites.front() : s.current}); },
         [](const Selection& s) { return !s.sites.empty(); },
         false}};
    specs.emplace_back();
    std::ranges::move(environmentActions(context), std::back_inserter(specs));
    specs.emplace_back();
    std::ranges::move(variableActions(context), std::back_inserter(specs));
    context.actions->addMenu(QObject::tr("&Sites"), specs);
}

} // namespace headgate::ui
