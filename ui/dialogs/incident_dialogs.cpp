#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

namespace headgate::ui {

void openRetryCause(ConsoleContext& context, const ChosenCause& cause, bool oneFirst) {
    auto* dialog = new FormDialog(context, "retryCauseDialog",
                                  QObject::tr("Retry the failures of cause %1").arg(cause.id.value),
                                  QObject::tr("Retry"));
    dialog->addText(qt(cause.line), Tone::Normal);
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    auto* first =
        dialog->addCheck("oneFirst", QObject::tr("Retry one, and the rest only if it succeeds"), oneFirst);
    // A preview would need the failed builds, which are no longer in the state.
    dialog->previews = false;
    QObject::connect(dialog, &FormDialog::edited, dialog, [=] {
        const QString sites = qt(counted(cause.failing, "site"));
        dialog->showEffect(
            first->isChecked()
                ? QObject::tr("Asks for 1 build now. Once it succeeds, all that still fails on %1 follows, "
                              "under the usual caps and gates.")
                      .arg(sites)
                : QObject::tr("Asks for builds of %1 now, under the usual caps and gates.").arg(sites));
    });
    dialog->present(
        [=]() -> Result<Command> { return RetryCause{cause.id, first->isChecked(), reason->reason()}; });
}

void openSnooze(ConsoleContext& context, const TroubleView& trouble) {
    auto* dialog =
        new FormDialog(context, "snoozeDialog", QObject::tr("Snooze a trouble"), QObject::tr("Snooze"));
    dialog->addText(qt(trouble.text), Tone::Normal);
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    auto* span = dialog->add("span", QObject::tr("For"), new SpanField({}, "1 h"));
    dialog->describe = [](const Preview&) {
        return QObject::tr(
            "It leaves the banner for everyone, and stays in the list. It alerts again if it lasts longer.");
    };
    dialog->succeeded = [reason](const Receipt&) { reason->remember(); };
    dialog->present([=, id = trouble.alert.value().id]() -> Result<Command> {
        const auto length = span->span();
        HEADGATE_TRY(length);
        return SnoozeTrouble{id, length->value_or(1h), reason->reason()};
    });
}

void openLeaveNote(ConsoleContext& context) {
    auto* dialog =
        new FormDialog(context, "noteDialog", QObject::tr("Leave a note"), QObject::tr("Leave note"));
    auto* text = dialog->add(
        "text", QObject::tr("Note"), lineField({}, QObject::tr("What the next shift should know")),
        QObject::tr("It stays in the hand-over for a week, and in the audit log for good."));
    dialog->previews = false;
    dialog->present([=]() -> Result<Command> { return LeaveNote{textOf(text)}; });
}

} // namespace headgate::ui
