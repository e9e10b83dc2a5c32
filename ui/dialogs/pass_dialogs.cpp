#include "models/core/base/text.h"
#include "models/core/fleet/passes.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QTimeEdit>

namespace headgate::ui {

void openRunPass(ConsoleContext& context, Pass pass) {
    auto* dialog = new FormDialog(context, "passDialog", QObject::tr("Run the %1 pass").arg(qt(nameOf(pass))),
                                  QObject::tr("Run pass"));
    dialog->addText(
        pass == Pass::Pending
            ? QObject::tr("A safety net: it gives any free slot of a site to a pending build.")
            : QObject::tr("A pass only records builds. Their gate still decides when they start."));
    // The run is held to the choice on screen, and refused if it would differ.
    const auto shown = std::make_shared<std::optional<std::vector<std::string>>>();
    dialog->describe = [shown](const Preview& preview) {
        *shown = preview.receipt.run->chosen;
        return (*shown)->empty() ? QObject::tr("It would record no build.")
                                 : QObject::tr("It would record %1, and %2 would start now.")
                                       .arg(qt(counted((*shown)->size(), "build")))
                                       .arg(preview.starts);
    };
    dialog->submit = [=] {
        if (*shown) {
            dialog->execute(RunPass{pass, *shown});
        }
    };
    dialog->refused = [dialog](const Error&) { dialog->refreshPreview(); };
    dialog->present([pass]() -> Result<Command> { return RunPass{pass}; });
}

void openSchedule(ConsoleContext& context, Pass pass) {
    const auto seen = std::make_shared<Cadence>(scheduleOf(context.session.state(), pass).cadence);
    auto* dialog =
        new FormDialog(context, "scheduleDialog", QObject::tr("Schedule the %1 pass").arg(qt(nameOf(pass))),
                       QObject::tr("Save"));
    dialog->addText(
        QObject::tr("It now runs %1, for all apps and sites together.").arg(qt(describe(pass, *seen))));
    auto* every = dialog->add("every", QObject::tr("Every"), numberField(1, 7 * 24 * 60, seen->everyMinutes));
    every->setSuffix(QObject::tr(" min"));
    auto* at = dialog->add("at", QObject::tr("Daily at"),
                           new QTimeEdit(QTime(0, 0).addSecs(seen->minuteOfDay * 60)));
    at->setDisplayFormat("HH:mm");
    QObject::connect(at, &QTimeEdit::timeChanged, dialog, &FormDialog::edited);
    auto* zone = dialog->add("zone", QObject::tr("Time zone"), lineField(qt(seen->zone), "America/New_York"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    const bool daily = pass == Pass::Nightly;
    dialog->showField(every, !daily);
    dialog->showField(at, daily);
    dialog->showField(zone, daily);
    dialog->describe = [](const Preview&) { return QString(); };
    dialog->refused = [&context, seen, pass](const Error&) {
        *seen = scheduleOf(context.session.state(), pass).cadence;
    };
    dialog->present([=]() -> Result<Command> {
        const Cadence cadence = daily ? Cadence{0, at->time().hour() * 60 + at->time().minute(), textOf(zone)}
                                      : Cadence{every->value()};
        return SetSchedule{pass, cadence, *seen, reason->reason()};
    });
}

} // namespace headgate::ui
