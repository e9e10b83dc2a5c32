#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"

namespace headgate::ui {

std::vector<ActionSpec> variableActions(ConsoleContext& context) {
    return {
        {"showVariables",
         QObject::tr("Variables"),
         {},
         [&](const Selection& s) { context.go({"variables", s.sites.size() == 1 ? s.sites.front() : ""}); },
         {},
         false},
        {"setVariable",
         QObject::tr("Set a variable…"),
         {},
         [&](const Selection& s) { openSetVariable(context, s); }},
        {"importVariables",
         QObject::tr("Import variables…"),
         {},
         [&](const Selection& s) { openImportVariables(context, s); }},
        {"unsetVariable",
         QObject::tr("Remove variable…"),
         {},
         [&](const Selection& s) { openUnsetVariables(context, s.variables); },
         [](const Selection& s) { return !s.variables.empty(); }},
    };
}

} // namespace headgate::ui
