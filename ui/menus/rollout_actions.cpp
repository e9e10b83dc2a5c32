#include "models/core/releases/rollout_steering.h"
#include "models/qt/tables/cell.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

void addRolloutActions(ConsoleContext& context) {
    std::vector<ActionSpec> specs{{"startRollout",
                                   QObject::tr("Start a rollout…"),
                                   {},
                                   [&](const Selection& s) { openStartRollout(context, s); }},
                                  {"rebuildOutdated",
                                   QObject::tr("Rebuild what is outdated…"),
                                   {},
                                   [&](const Selection& s) { openStartRollout(context, s, true); }},
                                  {}};
    for (const RolloutAction action : allOf<RolloutAction>()) {
        specs.push_back(
            {qt(nameOf(action)) + "Rollout",
             QObject::tr("%1 the rollout…").arg(qt(capitalised(nameOf(action)))),
             {},
             [&context, action](const Selection& s) { openSteerRollout(context, *s.rollout, action); },
             [&context, action](const Selection& s) {
                 const State& state = context.session.state();
                 return s.rollout && state.find(*s.rollout) && appliesTo(state, state.at(*s.rollout), action);
             }});
    }
    context.actions->addMenu(QObject::tr("&Rollouts"), specs);
}

} // namespace headgate::ui
