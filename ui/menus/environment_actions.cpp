#include "models/core/environments/assessments.h"
#include "models/core/insight/views.h"
#include "models/qt/tables/cell.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/settings_dialogs.h"

#include <QDesktopServices>
#include <QUrl>

namespace headgate::ui {

namespace {

/// Returns the live commit of the first environment that is selected, or else the commit of the first build.
std::pair<SiteId, std::string> commitOf(const State& state, const Selection& selection) {
    if (!selection.commit.empty()) {
        const Site* site = selection.sites.empty() ? nullptr : state.siteNamed(selection.sites.front());
        return {site ? site->id : SiteId{}, selection.commit};
    }
    if (!selection.environments.empty()) {
        const Environment& environment = state.at(selection.environments.front());
        return {environment.site, environment.liveCommit()};
    }
    return selection.builds.empty()
               ? std::pair<SiteId, std::string>()
               : std::pair(selection.builds.front().site, commitToShow(selection.builds.front()));
}

/// Returns the selected branch of a site, or else its production.
std::string branchOf(const State& state, const Site& site, const Selection& selection) {
    return selection.branch.empty() ? productionBranchOf(state, site) : selection.branch;
}

} // namespace

std::vector<ActionSpec> environmentActions(ConsoleContext& context) {
    const auto link = [&context](const Selection& s) {
        const auto [site, commit] = commitOf(context.session.state(), s);
        return factsOf(context.session.state(), site, commit).link;
    };
    const auto oneSite = [&context](const Selection& s) {
        return s.sites.size() == 1 ? context.session.state().siteNamed(s.sites.front()) : nullptr;
    };
    const auto address = [&context, oneSite](const Selection& s) {
        const State& state = context.session.state();
        return oneSite(s) ? addressOf(state, *oneSite(s), branchOf(state, *oneSite(s), s)) : "";
    };
    const auto approval = [&context, oneSite](const Selection& s) -> std::optional<ApprovalView> {
        const State& state = context.session.state();
        const auto all =
            s.approval || !oneSite(s) ? std::vector<ApprovalView>() : approvalsOf(state, *oneSite(s));
        const auto newest =
            all.empty() ? all.end()
                        : std::ranges::find(all, branchOf(state, *oneSite(s), s), &ApprovalView::branch);
        return newest == all.end() ? s.approval : *newest;
    };
    return {
        {"rollBack", QObject::tr("Roll back…"), "Ctrl+Shift+B",
         [&](const Selection& s) {
             if (s.sites.size() > 1 || s.environments.size() > 1) {
                 openRollbacks(context, s);
             } else {
                 openRollback(context, *context.session.state().siteNamed(s.sites.front()), s.branch);
             }
         },
         [](const Selection& s) { return !s.sites.empty(); }},
        {"rollBackFrom",
         QObject::tr("Roll back from a commit…"),
         {},
         [&](const Selection& s) { openRollbackFrom(context, commitOf(context.session.state(), s).second); }},
        {"tearDown",
         QObject::tr("Tear down…"),
         {},
         [&](const Selection& s) { openTearDown(context, s.environments); },
         [&](const Selection& s) {
             const State& state = context.session.state();
             return !s.environments.empty() && std::ranges::none_of(s.environments, [&](Id<Environment> id) {
                 return isProtectedBranch(state, state.at(state.at(id).site), state.at(id).name);
             });
         }},
        {"checkNow",
         QObject::tr("Check now"),
         {},
         [&context, oneSite](const Selection& s) {
             context.perform(CheckNow{s.sites.front(), branchOf(context.session.state(), *oneSite(s), s)});
         },
         [&context, oneSite](const Selection& s) {
             const State& state = context.session.state();
             return oneSite(s) && !checksOf(state, oneSite(s)->id, branchOf(state, *oneSite(s), s)).empty();
         }},
        {"setUpCheck",
         QObject::tr("Set up a check…"),
         {},
         [&context, oneSite](const Selection& s) { openCheckOfSite(context, *oneSite(s)); },
         oneSite},
        {"approve",
         QObject::tr("Approve…"),
         {},
         [&context, approval](const Selection& s) { openApprove(context, *approval(s)); },
         [approval](const Selection& s) { return approval(s).has_value(); }},
        {"createHook",
         QObject::tr("Create a hook…"),
         {},
         [&context, oneSite](const Selection& s) {
             openCreateHook(context, *oneSite(s), branchOf(context.session.state(), *oneSite(s), s));
         },
         oneSite},
        {"revokeHook",
         QObject::tr("Revoke a hook…"),
         {},
         [&context, oneSite](const Selection& s) { openRevokeHook(context, *oneSite(s)); },
         [&context, oneSite](const Selection& s) {
             return oneSite(s) && std::ranges::any_of(context.session.state().all<Hook>(),
                                                      [id = oneSite(s)->id](const auto& entry) {
                                                          return entry.second.site == id;
                                                      });
         }},
        {"openAddress",
         QObject::tr("Open site in the browser"),
         {},
         [address](const Selection& s) { QDesktopServices::openUrl(QUrl(qt(address(s)))); },
         [address](const Selection& s) { return !address(s).empty(); },
         false},
        {"openCommit",
         QObject::tr("Open commit in the browser"),
         {},
         [link](const Selection& s) { QDesktopServices::openUrl(QUrl(qt(link(s)))); },
         [link](const Selection& s) { return !link(s).empty(); },
         false},
    };
}

} // namespace headgate::ui
