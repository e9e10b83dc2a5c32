#include "models/qt/tables/cell.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addBulkActions(ConsoleContext& context) {
    std::vector<ActionSpec> gates;
    for (const Gate gate : meteredGates) {
        const QString name = qt(nameOf(gate));
        const Scope scope = Scope::gate(gate);
        gates.insert(
            gates.end(),
            {{name + "Run",
              QObject::tr("Run the %1 pass…").arg(name),
              {},
              [&context, gate](const Selection&) { openRunPass(context, passOf(gate)); }},
             {name + "Rate",
              QObject::tr("Set the %1 rate…").arg(name),
              {},
              [&context, scope](const Selection&) { openLimit(context, LimitKind::GateRate, {scope}); }},
             {name + "Schedule",
              QObject::tr("Schedule the %1 pass…").arg(name),
              {},
              [&context, gate](const Selection&) { openSchedule(context, passOf(gate)); }},
             {name + "Pause",
              QObject::tr("Pause the %1 gate…").arg(name),
              {},
              [&context, scope](const Selection&) { openPause(context, {scope}); }},
             {name + "Resume",
              QObject::tr("Resume the %1 gate…").arg(name),
              {},
              [&context, scope](const Selection&) { openResume(context, {scope}); },
              [&context, scope](const Selection&) { return isPaused(context.session.state(), scope); }},
             {name + "Drain",
              QObject::tr("Drain the %1 backlog…").arg(name),
              {},
              [&context, scope](const Selection&) { openDrain(context, {scope}, true); }},
             {}});
    }
    gates.push_back({"pendingRun", QObject::tr("Run the pending pass…"), {}, [&](const Selection&) {
                         openRunPass(context, Pass::Pending);
                     }});
    gates.push_back({"pendingSchedule", QObject::tr("Schedule the pending pass…"), {}, [&](const Selection&) {
                         openSchedule(context, Pass::Pending);
                     }});
    context.actions->addMenu(QObject::tr("&Gates"), gates);

    const auto anApp = [](const Selection& s) { return s.app.has_value(); };
    context.actions->addMenu(
        QObject::tr("&Pools"),
        {{"addApp", QObject::tr("Add an app…"), {}, [&](const Selection&) { openApp(context, nullptr); }},
         {"editApp",
          QObject::tr("Edit app…"),
          {},
          [&](const Selection& s) { openApp(context, context.session.state().find(*s.app)); },
          anApp},
         {"retireApp",
          QObject::tr("Retire app…"),
          {},
          [&](const Selection& s) { openRetireApp(context, context.session.state().at(*s.app)); },
          anApp},
         {"importInstances",
          QObject::tr("Import instances…"),
          {},
          [&](const Selection&) { openImport(context, ImportKind::Instances); }},
         {},
         {"claim",
          QObject::tr("Claim an instance…"),
          {},
          [&](const Selection& s) { openClaim(context, context.session.state().at(*s.app)); },
          anApp},
         {"editTrial",
          QObject::tr("Extend or convert a trial…"),
          {},
          [&](const Selection& s) { openTrial(context, s.instances.front()); },
          [](const Selection& s) {
              return s.instances.size() == 1 && s.instances.front().instance.claimedAt;
          }},
         {"removeInstances",
          QObject::tr("Remove instances…"),
          {},
          [&](const Selection& s) { openRemoveInstances(context, s.instances); },
          [](const Selection& s) { return !s.instances.empty(); }}});
}

} // namespace headgate::ui
