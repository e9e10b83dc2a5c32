#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addSiteActions(Desk& desk) {
    const auto one = [](const Selection& s) { return s.sites.size() == 1; };

    const auto scopes = [](const Selection& s) {
        std::vector<Scope> all;
        std::ranges::transform(s.sites, std::back_inserter(all), Scope::site);
        return all.empty() ? std::vector{Scope::site("")} : all;
    };
    const auto paused = [&desk, scopes](const Selection& s) {
        return std::ranges::any_of(scopes(s),
                                   [&](const Scope& scope) { return isPaused(desk.session.state(), scope); });
    };
    desk.actions->addMenu(
        QObject::tr("&Sites"),
        {{"addSite", QObject::tr("Add a site…"), "Ctrl+Shift+N",
          [&](const Selection&) { openSite(desk, nullptr); }},
         {"editSite", QObject::tr("Edit site…"), "F2",
          [&](const Selection& s) { openSite(desk, desk.session.state().siteNamed(s.sites.front())); }, one},
         {"removeSite",
          QObject::tr("Remove site…"),
          {},
          [&](const Selection& s) { openRemoveSite(desk, s.sites.front()); },
          one},
         {"importSites",
          QObject::tr("Import sites…"),
          {},
          [&](const Selection&) { openImport(desk, ImportKind::Sites); }},
         {},
         {"capSite", QObject::tr("Set site cap…"), "Ctrl+L",
          [&desk, scopes](const Selection& s) { openLimit(desk, Knob::SiteCap, scopes(s)); }},
         {"pauseSite", QObject::tr("Pause site…"), "Ctrl+Shift+P",
          [&desk, scopes](const Selection& s) { openPause(desk, scopes(s)); }},
         {"resumeSite",
          QObject::tr("Resume site…"),
          {},
          [&desk, scopes](const Selection& s) { openResume(desk, scopes(s)); },
          paused},
         {"drainSite",
          QObject::tr("Drain site…"),
          {},
          [&desk, scopes](const Selection& s) { openDrain(desk, scopes(s)); }},
         {},
         {"showSiteBuilds",
          QObject::tr("Show its builds"),
          {},
          [&](const Selection& s) { desk.go({"builds", s.current.empty() ? s.sites.front() : s.current}); },
          [](const Selection& s) { return !s.sites.empty(); },
          false}});
}

} // namespace headgate::ui
