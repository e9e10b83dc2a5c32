#include "models/core/base/text.h"
#include "models/core/controls/restores.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {
namespace {

QString describeAll(const Session& session, const std::vector<Control>& controls) {
    QStringList lines;
    for (const Control& control : std::span(controls).first(std::min<std::size_t>(controls.size(), 5))) {
        lines << qt(describe(control, session.now()));
    }
    if (controls.size() > 5) {
        lines << QObject::tr("And %1 more.").arg(controls.size() - 5);
    }
    return lines.join('\n');
}

QSpinBox* addRamp(FormDialog* dialog) {
    auto* ramp = dialog->add("ramp", QObject::tr("Ramp"), numberField(0, 10'000, 0),
                             QObject::tr("At most this many starts a minute, until the backlog is gone."));
    ramp->setSpecialValueText(QObject::tr("None: as fast as the caps allow"));
    return ramp;
}

std::optional<int> rampOf(const QSpinBox* field) {
    return field->value() > 0 ? std::optional(field->value()) : std::nullopt;
}

void addNames(FormDialog* dialog, const std::vector<Scope>& scopes) {
    std::vector<std::string> names;
    std::ranges::transform(scopes, std::back_inserter(names), &Scope::name);
    if (scopes.size() > 1) {
        dialog->addText(qt(listed(names)), Tone::Normal);
    }
}

} // namespace

void openPause(ConsoleContext& context, const std::vector<Scope>& scopes) {
    const bool several = scopes.size() > 1;
    auto* dialog = new FormDialog(context, "pauseDialog",
                                  several ? QObject::tr("Pause %1 sites").arg(scopes.size())
                                          : QObject::tr("Pause builds"),
                                  QObject::tr("Pause"));
    addNames(dialog, scopes);
    auto* scope = dialog->add("scope", QObject::tr("Pause"), new ScopeField(context.session, scopes.front()));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    auto* span = dialog->add("span", QObject::tr("For"), new SpanField(QObject::tr("Until it is resumed")));
    dialog->showField(scope, !several);
    if (scopes.front() != Scope::site("")) {
        reason->setFocus();
    }
    dialog->describe = [](const Preview&) {
        return QObject::tr("No further build starts. Requests are still accepted.");
    };
    dialog->succeeded = [reason](const Receipt&) { reason->remember(); };
    dialog->present([=]() -> Result<Command> {
        const auto chosen = scope->scope();
        HEADGATE_TRY(chosen);
        const auto length = span->span();
        HEADGATE_TRY(length);
        Together all;
        for (const Scope& each : several ? scopes : std::vector{*chosen}) {
            all.commands.emplace_back(Pause{each, reason->reason(), *length});
        }
        return all;
    });
}

void openDrain(ConsoleContext& context, const std::vector<Scope>& scopes, bool backlog) {
    const bool several = scopes.size() > 1;
    auto* dialog =
        new FormDialog(context, "drainDialog",
                       several ? QObject::tr("Drain %1 sites").arg(scopes.size()) : QObject::tr("Drain"),
                       QObject::tr("Drain"));
    addNames(dialog, scopes);
    auto* scope = dialog->add("scope", QObject::tr("Drain"), new ScopeField(context.session, scopes.front()));
    dialog->showField(scope, !several);
    auto* kind = dialog->add("kind", QObject::tr("How"), new QComboBox);
    kind->addItems({QObject::tr("To idle: start nothing, and say when all have ended"),
                    QObject::tr("The backlog: start more than its own limit allows")});
    kind->setCurrentIndex(backlog ? 1 : 0);
    auto* rate = dialog->add("rate", QObject::tr("Extra starts"), numberField(1, 100'000, 30),
                             QObject::tr("An hour, evenly spaced, until nothing is left."));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    auto* span = dialog->add("span", QObject::tr("For"), new SpanField(QObject::tr("Until it is ended")));
    dialog->forecasts = true;
    (backlog ? static_cast<QWidget*>(rate) : reason)->setFocus(Qt::TabFocusReason);
    QObject::connect(dialog, &FormDialog::edited, rate,
                     [=] { dialog->showField(rate, kind->currentIndex() == 1); });
    dialog->succeeded = [reason](const Receipt&) { reason->remember(); };
    dialog->present([=]() -> Result<Command> {
        const auto chosen = scope->scope();
        HEADGATE_TRY(chosen);
        const auto length = span->span();
        HEADGATE_TRY(length);
        Together all;
        for (const Scope& each : several ? scopes : std::vector{*chosen}) {
            if (kind->currentIndex() == 0) {
                all.commands.emplace_back(Pause{each, reason->reason(), *length, true});
            } else if (!several || dialog->context().session.state().load(each).waiting() > 0) {
                all.commands.emplace_back(DrainBacklog{each, rate->value(), reason->reason(), *length});
            }
        }
        if (all.commands.empty()) {
            return fail(Fault::Conflict, "None of these sites has a backlog.");
        }
        return all;
    });
}

void openResume(ConsoleContext& context, const std::vector<Scope>& scopes) {
    std::vector<Scope> paused;
    std::vector<Control> pauses;
    for (const Scope& scope : scopes) {
        for (const Control* control : context.session.state().controlsOn(scope)) {
            if (control->pauses()) {
                pauses.push_back(*control);
            }
        }
        if (isPaused(context.session.state(), scope)) {
            paused.push_back(scope);
        }
    }
    auto* dialog = new FormDialog(context, "resumeDialog",
                                  paused.size() > 1 ? QObject::tr("Resume %1 sites").arg(paused.size())
                                                    : QObject::tr("Resume"),
                                  QObject::tr("Resume"));
    dialog->addText(describeAll(context.session, pauses), Tone::Normal);
    if (pauses.size() > paused.size()) {
        dialog->addText(QObject::tr(
            "Where several people have paused, this ends only your own. End others' on the Controls page."));
    }
    auto* ramp = addRamp(dialog);
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->forecasts = true;
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const Scope& scope : paused.empty() ? scopes : paused) {
            all.commands.emplace_back(Resume{scope, rampOf(ramp), reason->reason()});
        }
        return all;
    });
}

void openEnd(ConsoleContext& context, const std::vector<Control>& controls) {
    const bool pauses = std::ranges::all_of(controls, &Control::pauses);
    auto* dialog = new FormDialog(context, "endDialog",
                                  QObject::tr("End %1").arg(qt(counted(controls.size(), "control"))),
                                  QObject::tr("End"));
    dialog->addText(describeAll(context.session, controls), Tone::Normal);

    const bool endsHold = std::ranges::count(controls, ControlKind::Restore, &Control::kind) > 0;
    const std::size_t held = endsHold ? instancesHeldByRestore(context.session.state()).size() : 0;
    auto* instances = dialog->add("instances", QObject::tr("Instances"), new QComboBox,
                                  QObject::tr("The backup has %1. Customers may have claimed some since.")
                                      .arg(qt(counted(held, "unclaimed instance"))));
    instances->addItems({QObject::tr("Keep them as claimed: none is handed out or destroyed"),
                         QObject::tr("Return them to the pool: nobody has claimed one")});
    instances->setPlaceholderText(QObject::tr("Choose what becomes of them"));
    instances->setCurrentIndex(-1);
    dialog->showField(instances, held > 0);

    const auto teardowns =
        endsHold ? teardownsHeldByRestore(context.session.state()) : std::vector<std::string>();
    auto* tearDown = dialog->add(
        "tearDown", QObject::tr("Teardowns"),
        new QCheckBox(QObject::tr("Destroy %1").arg(qt(counted(teardowns.size(), "environment")))),
        qt(listed(teardowns)));
    dialog->showField(tearDown, !teardowns.empty());

    auto* ramp = addRamp(dialog);
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->showField(ramp, pauses);
    dialog->forecasts = true;
    dialog->present([=]() -> Result<Command> {
        if (held > 0 && instances->currentIndex() < 0) {
            return fail(Fault::Invalid, "Choose what becomes of the instances.");
        }
        Together all;
        for (const Control& control : controls) {
            EndControl end{control.id, rampOf(ramp), reason->reason()};
            end.tearDown = tearDown->isChecked();
            if (control.kind() == ControlKind::Restore && held > 0) {
                end.instances =
                    allOf<RestoredInstances>().at(static_cast<std::size_t>(instances->currentIndex()));
            }
            all.commands.emplace_back(end);
        }
        return all;
    });
}

void openExtend(ConsoleContext& context, const std::vector<Control>& controls) {
    auto* dialog = new FormDialog(context, "extendDialog",
                                  QObject::tr("Extend %1").arg(qt(counted(controls.size(), "control"))),
                                  QObject::tr("Extend"));
    dialog->addText(describeAll(context.session, controls), Tone::Normal);
    auto* span = dialog->add("span", QObject::tr("By"), new SpanField({}, "30 min"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [](const Preview&) { return QString(); };
    dialog->present([=]() -> Result<Command> {
        const auto length = span->span();
        HEADGATE_TRY(length);
        Together all;
        for (const Control& control : controls) {
            all.commands.emplace_back(ExtendControl{control.id, **length, reason->reason()});
        }
        return all;
    });
}

} // namespace headgate::ui
