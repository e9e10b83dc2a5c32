#include "models/qt/tables/cell.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addBulkActions(Desk& desk) {
    std::vector<ActionSpec> gates;
    for (const Gate gate : allOf<Gate>()) {
        const QString name = qt(nameOf(gate));
        const Scope scope = Scope::gate(gate);
        gates.insert(gates.end(),
                     {{name + "Run",
                       QObject::tr("Run the %1 pass…").arg(name),
                       {},
                       [&desk, gate](const Selection&) { openRunPass(desk, passOf(gate)); }},
                      {name + "Rate",
                       QObject::tr("Set the %1 rate…").arg(name),
                       {},
                       [&desk, scope](const Selection&) { openLimit(desk, Knob::GateRate, {scope}); }},
                      {name + "Schedule",
                       QObject::tr("Schedule the %1 pass…").arg(name),
                       {},
                       [&desk, gate](const Selection&) { openSchedule(desk, passOf(gate)); }},
                      {name + "Pause",
                       QObject::tr("Pause the %1 gate…").arg(name),
                       {},
                       [&desk, scope](const Selection&) { openPause(desk, {scope}); }},
                      {name + "Resume",
                       QObject::tr("Resume the %1 gate…").arg(name),
                       {},
                       [&desk, scope](const Selection&) { openResume(desk, {scope}); },
                       [&desk, scope](const Selection&) { return isPaused(desk.session.state(), scope); }},
                      {name + "Drain",
                       QObject::tr("Drain the %1 backlog…").arg(name),
                       {},
                       [&desk, scope](const Selection&) { openDrain(desk, {scope}, true); }},
                      {}});
    }
    gates.push_back({"pendingRun", QObject::tr("Run the pending pass…"), {}, [&](const Selection&) {
                         openRunPass(desk, Pass::Pending);
                     }});
    gates.push_back({"pendingSchedule", QObject::tr("Schedule the pending pass…"), {}, [&](const Selection&) {
                         openSchedule(desk, Pass::Pending);
                     }});
    desk.actions->addMenu(QObject::tr("&Gates"), gates);

    const auto anApp = [](const Selection& s) { return s.app.has_value(); };
    desk.actions->addMenu(
        QObject::tr("&Pools"),
        {{"addApp", QObject::tr("Add an app…"), {}, [&](const Selection&) { openApp(desk, nullptr); }},
         {"editApp",
          QObject::tr("Edit app…"),
          {},
          [&](const Selection& s) { openApp(desk, desk.session.state().find(*s.app)); },
          anApp},
         {"importInstances",
          QObject::tr("Import instances…"),
          {},
          [&](const Selection&) { openImport(desk, ImportKind::Instances); }},
         {},
         {"claim",
          QObject::tr("Claim an instance…"),
          {},
          [&](const Selection& s) { openClaim(desk, desk.session.state().at(*s.app)); },
          anApp},
         {"removeInstances",
          QObject::tr("Remove instances…"),
          {},
          [&](const Selection& s) { openRemoveInstances(desk, s.instances); },
          [](const Selection& s) { return !s.instances.empty(); }}});
}

} // namespace headgate::ui
