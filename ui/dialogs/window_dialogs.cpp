#include "models/core/base/text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>
#include <QCompleter>
#include <QTimeZone>

namespace headgate::ui {

void openAddWindow(ConsoleContext& context, const Scope& scope) {
    auto* dialog =
        new FormDialog(context, "windowDialog", QObject::tr("Plan a window"), QObject::tr("Plan window"));
    auto* name = dialog->add("name", QObject::tr("Name"), lineField({}, "weekend"));
    auto* on = dialog->add("scope", QObject::tr("Pause"), new ScopeField(context.session, scope));
    auto* productionOnly = dialog->addCheck("productionOnly", QObject::tr("Only production branches"));
    auto* from = dialog->add("from", QObject::tr("From"), lineField({}, "Fri 17:00"));
    auto* until = dialog->add("until", QObject::tr("Until"), lineField({}, "Mon 08:00"),
                              QObject::tr("Fri 17:00 is weekly, 22:00 daily, and 2027-01-05 22:00 once."));
    auto* zone = dialog->add("zone", QObject::tr("Time zone"), lineField(QTimeZone::systemTimeZoneId()));
    QStringList zones;
    std::ranges::copy(QTimeZone::availableTimeZoneIds(), std::back_inserter(zones));
    zone->setCompleter(new QCompleter(zones, zone));
    zone->completer()->setFilterMode(Qt::MatchContains);
    zone->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    auto* ramp = dialog->add(
        "ramp", QObject::tr("Ramp afterwards"),
        optionalNumberField({}, QObject::tr("Starts a minute; by default as many as the caps allow")));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, QObject::tr("A planned freeze")));
    dialog->describe = [](const Preview&) {
        return QObject::tr("While it is open, builds wait. Requests are still accepted.");
    };
    dialog->present([=]() -> Result<Command> {
        const auto chosen = on->scope();
        HEADGATE_TRY(chosen);
        HEADGATE_TRY(numberOf(ramp));
        return AddWindow{textOf(name),    textOf(from),    textOf(until),
                         textOf(zone),    *chosen,         productionOnly->isChecked(),
                         *numberOf(ramp), reason->reason()};
    });
}

void openRemoveWindows(ConsoleContext& context, const std::vector<Window>& windows) {
    std::vector<std::string> names;
    std::ranges::transform(windows, std::back_inserter(names), &Window::name);
    auto* dialog = new FormDialog(context, "removeWindowsDialog",
                                  QObject::tr("Remove %1").arg(qt(listed(names))), QObject::tr("Remove"));
    dialog->addText(
        QObject::tr("It never opens again. To end only the opening that is in force, end its control."));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->markDestructive(QObject::tr("Keep it"));
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const std::string& name : names) {
            all.commands.emplace_back(RemoveWindow{name, reason->reason()});
        }
        return all;
    });
}

} // namespace headgate::ui
