#include "models/core/base/text.h"
#include "models/core/controls/windows.h"
#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>
#include <QCompleter>
#include <QTimeZone>

namespace headgate::ui {

namespace {

/// A window with a name replaces the one of that name.
void openWindow(ConsoleContext& context, const AddWindow& before) {
    const bool editing = !before.name.empty();
    auto* dialog = new FormDialog(context, "windowDialog",
                                  editing ? QObject::tr("Edit the window %1").arg(qt(before.name))
                                          : QObject::tr("Plan a window"),
                                  editing ? QObject::tr("Save") : QObject::tr("Plan window"));
    auto* name = dialog->add("name", QObject::tr("Name"), lineField(qt(before.name), "weekend"));
    auto* on = dialog->add("scope", QObject::tr("Pause"), new ScopeField(context.session, before.scope));
    auto* productionOnly =
        dialog->addCheck("productionOnly", QObject::tr("Only production branches"), before.productionOnly);
    auto* from = dialog->add("from", QObject::tr("From"), lineField(qt(before.from), "Fri 17:00"));
    auto* until = dialog->add("until", QObject::tr("Until"), lineField(qt(before.until), "Mon 08:00"),
                              QObject::tr("Fri 17:00 is weekly, 22:00 daily, and 2027-01-05 22:00 once."));
    auto* zone = dialog->add("zone", QObject::tr("Time zone"), lineField(qt(before.zone)));
    QStringList zones;
    std::ranges::copy(QTimeZone::availableTimeZoneIds(), std::back_inserter(zones));
    zone->setCompleter(new QCompleter(zones, zone));
    zone->completer()->setFilterMode(Qt::MatchContains);
    zone->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    auto* ramp =
        dialog->add("ramp", QObject::tr("Ramp afterwards"),
                    optionalNumberField(
                        before.ramp, QObject::tr("Starts a minute; by default as many as the caps allow")));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    reason->setEditText(qt(before.reason));
    dialog->describe = [](const Preview&) {
        return QObject::tr("While it is open, builds wait. Requests are still accepted.");
    };
    dialog->present([=]() -> Result<Command> {
        const auto chosen = on->scope();
        HEADGATE_TRY(chosen);
        HEADGATE_TRY(numberOf(ramp));
        const AddWindow after{textOf(name),    textOf(from),    textOf(until),
                              textOf(zone),    *chosen,         productionOnly->isChecked(),
                              *numberOf(ramp), reason->reason()};
        return editing ? Command(Together{{RemoveWindow{before.name, "It was edited"}, after}}) : after;
    });
    if (editing) {
        dialog->succeeded = [&context, name](const Receipt& receipt) {
            context.notices->say(QObject::tr("Saved the window %1").arg(name->text()), Tone::Normal,
                                 qt(listed(receipt.notes)));
        };
    }
}

} // namespace

void openAddWindow(ConsoleContext& context, const Scope& scope) {
    openWindow(context, {.zone = QTimeZone::systemTimeZoneId().toStdString(), .scope = scope});
}

void openEditWindow(ConsoleContext& context, const Window& window) {
    openWindow(context, termsOf(context.session.state(), window));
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
