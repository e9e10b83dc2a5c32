#include "ui/context/actions.h"
#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

namespace {

std::vector<ActionSpec> limitActions(ConsoleContext& context) {
    const auto limit = [&context](LimitKind limitKind) {
        return [&context, limitKind](const Selection&) { openLimit(context, limitKind, {Scope::all()}); };
    };
    return {
        {"pauseAll", QObject::tr("Pause all…"), "Ctrl+P",
         [&](const Selection&) { openPause(context, {Scope::all()}); }},
        {"drain", QObject::tr("Drain…"), "Ctrl+D",
         [&](const Selection&) { openDrain(context, {Scope::all()}); }},
        {"resumeAll", QObject::tr("Resume all…"), "Ctrl+Shift+R",
         [&](const Selection&) { openResume(context, {Scope::all()}); },
         [&](const Selection&) { return isPaused(context.session.state(), Scope::all()); }},
        {"addWindow",
         QObject::tr("Plan a window…"),
         {},
         [&](const Selection& s) {
             openAddWindow(context, s.teams.size() == 1 ? Scope::team(s.teams.front()) : Scope::all());
         }},
        {"editWindow",
         QObject::tr("Edit window…"),
         {},
         [&](const Selection& s) { openEditWindow(context, s.windows.front()); },
         [](const Selection& s) { return s.windows.size() == 1; }},
        {"removeWindows",
         QObject::tr("Remove window…"),
         {},
         [&](const Selection& s) { openRemoveWindows(context, s.windows); },
         [](const Selection& s) { return !s.windows.empty(); }},
        {},
        {"globalCap", QObject::tr("Set the global cap…"), "Ctrl+G", limit(LimitKind::GlobalCap)},
        {"defaultCap", QObject::tr("Set the default site cap…"), {}, limit(LimitKind::SiteCap)},
        {"bulkShare", QObject::tr("Set the bulk share…"), {}, limit(LimitKind::BulkShare)},
        {"keepFree",
         QObject::tr("Builders kept free: lend the other idle ones…"),
         {},
         limit(LimitKind::KeepFree)},
        {"selfProtection", QObject::tr("Set self-protection…"), {}, limit(LimitKind::SelfProtection)},
        {"buildTimeout", QObject::tr("Set the build time-out…"), {}, limit(LimitKind::BuildTimeout)},
        {"handoffTimeout", QObject::tr("Set the hand-off time-out…"), {}, limit(LimitKind::HandoffTimeout)},
        {"waitingLimit", QObject::tr("Set the waiting limit…"), {}, limit(LimitKind::WaitingLimit)},
        {},
        {"endControl",
         QObject::tr("End control…"),
         {},
         [&](const Selection& s) { openEnd(context, s.controls); },
         [](const Selection& s) { return !s.controls.empty(); }},
        {"extendControl",
         QObject::tr("Extend control…"),
         {},
         [&](const Selection& s) { openExtend(context, s.controls); },
         [](const Selection& s) {
             return !s.controls.empty() &&
                    std::ranges::all_of(s.controls, [](const Control& c) { return c.expiresAt.has_value(); });
         }},
        {},
    };
}

std::vector<ActionSpec> shiftActions(ConsoleContext& context) {
    const auto aTrouble = [](const Selection& s) { return s.trouble && s.trouble->alert; };
    return {{"takeTrouble",
             QObject::tr("Take the trouble, or give it up"),
             {},
             [&](const Selection& s) {
                 context.perform(TakeTrouble{s.trouble->alert->id,
                                             s.trouble->alert->takenBy == context.session.identity().user});
             },
             aTrouble},
            {"snoozeTrouble",
             QObject::tr("Snooze the trouble…"),
             {},
             [&](const Selection& s) { openSnooze(context, *s.trouble); },
             aTrouble},
            {"wakeTrouble",
             QObject::tr("End the snooze"),
             {},
             [&](const Selection& s) {
                 context.perform(SnoozeTrouble{s.trouble->alert->id, 0s, "Ended in the console"});
             },
             [](const Selection& s) { return s.trouble && s.trouble->snoozed; }},
            {"leaveNote",
             QObject::tr("Leave a note for the next shift…"),
             {},
             [&](const Selection&) { openLeaveNote(context); }},
            {},
            {"undoLast", QObject::tr("Undo my last change"), "Ctrl+Z",
             [&](const Selection&) { context.notices->undo(); }},
            {"showEntry",
             QObject::tr("Show the builds of that time"),
             {},
             [&](const Selection& s) {
                 const Scope& scope = s.entry->scope;
                 context.go({.page = "builds",
                             .site = scope.kind == ScopeKind::Site   ? scope.name
                                     : scope.kind == ScopeKind::Team ? teamPrefix + scope.name
                                                                     : "",
                             .filter = anyBuild,
                             .span = std::pair(s.entry->at - 30min, s.entry->at + 5min)});
             },
             [](const Selection& s) { return s.entry.has_value(); },
             false},
            {"undoEntry",
             QObject::tr("Undo the selected change"),
             {},
             [&](const Selection& s) { context.perform(Undo{s.entry->id}); },
             [](const Selection& s) { return s.entry && (s.entry->limitKind || s.entry->control); }},
            {"exportTimeline",
             QObject::tr("Export an incident report…"),
             "Ctrl+E",
             [&](const Selection&) { openExportTimeline(context); },
             {},
             false}};
}

} // namespace

void addControlActions(ConsoleContext& context) {
    std::vector<ActionSpec> all = limitActions(context);
    std::ranges::move(shiftActions(context), std::back_inserter(all));
    context.actions->addMenu(QObject::tr("C&ontrols"), all);
}

} // namespace headgate::ui
