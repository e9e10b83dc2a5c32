#include "ui/context/actions.h"
#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addControlActions(Desk& desk) {
    const auto limit = [&desk](Knob knob) {
        return [&desk, knob](const Selection&) { openLimit(desk, knob, {Scope::all()}); };
    };
    desk.actions->addMenu(
        QObject::tr("C&ontrols"),
        {{"pauseAll", QObject::tr("Pause all…"), "Ctrl+P",
          [&](const Selection&) { openPause(desk, {Scope::all()}); }},
         {"drain", QObject::tr("Drain…"), "Ctrl+D",
          [&](const Selection&) { openDrain(desk, {Scope::all()}); }},
         {"resumeAll", QObject::tr("Resume all…"), "Ctrl+Shift+R",
          [&](const Selection&) { openResume(desk, {Scope::all()}); },
          [&](const Selection&) { return isPaused(desk.session.state(), Scope::all()); }},
         {},
         {"globalCap", QObject::tr("Set the global cap…"), "Ctrl+G", limit(Knob::GlobalCap)},
         {"defaultCap", QObject::tr("Set the default site cap…"), {}, limit(Knob::SiteCap)},
         {"bulkShare", QObject::tr("Set the bulk share…"), {}, limit(Knob::BulkShare)},
         {"keepFree", QObject::tr("Set lending…"), {}, limit(Knob::KeepFree)},
         {"selfProtection", QObject::tr("Set self-protection…"), {}, limit(Knob::SelfProtection)},
         {"buildTimeout", QObject::tr("Set the build time-out…"), {}, limit(Knob::BuildTimeout)},
         {"handoffTimeout", QObject::tr("Set the hand-off time-out…"), {}, limit(Knob::HandoffTimeout)},
         {"waitingLimit", QObject::tr("Set the waiting limit…"), {}, limit(Knob::WaitingLimit)},
         {},
         {"endControl",
          QObject::tr("End control…"),
          {},
          [&](const Selection& s) { openEnd(desk, s.controls); },
          [](const Selection& s) { return !s.controls.empty(); }},
         {"extendControl",
          QObject::tr("Extend control…"),
          {},
          [&](const Selection& s) { openExtend(desk, s.controls); },
          [](const Selection& s) {
              return !s.controls.empty() && std::ranges::all_of(s.controls, [](const Control& c) {
                  return c.expiresAt.has_value();
              });
          }},
         {},
         {"undoLast", QObject::tr("Undo my last change"), "Ctrl+Z",
          [&](const Selection&) { desk.notices->undo(); },
          [&](const Selection&) { return desk.notices->canUndo(); }},
         {"undoEntry",
          QObject::tr("Undo the selected change"),
          {},
          [&](const Selection& s) { desk.perform(Undo{s.entry->id}); },
          [](const Selection& s) { return s.entry && (s.entry->knob || s.entry->control); }},
         {"exportTimeline",
          QObject::tr("Export an incident timeline…"),
          "Ctrl+E",
          [&](const Selection&) { openExportTimeline(desk); },
          {},
          false}});
}

} // namespace headgate::ui
