#include "models/core/text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/fields.h"
#include "ui/dialogs/form_dialog.h"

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

} // namespace

std::vector<Control> pausesOf(const State& state, const std::vector<Scope>& scopes) {
    std::vector<Control> pauses;
    for (const Scope& scope : scopes) {
        for (const Control* control : state.controlsOn(scope)) {
            if (control->pauses()) {
                pauses.push_back(*control);
            }
        }
    }
    return pauses;
}

void openPause(Desk& desk, const std::vector<Scope>& scopes, const QString& suggestion) {
    const bool several = scopes.size() > 1;
    auto* dialog = new FormDialog(desk, "pauseDialog",
                                  several ? QObject::tr("Pause %1 sites").arg(scopes.size())
                                          : QObject::tr("Pause builds"),
                                  QObject::tr("Pause"));
    auto* scope = dialog->add("scope", QObject::tr("Pause"), new ScopeField(desk.session, scopes.front()));
    auto* reason = dialog->add(
        "reason", QObject::tr("Reason"),
        new ReasonField(desk.preferences,
                        suggestion.isEmpty() ? QObject::tr("Investigating an incident") : suggestion));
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

void openDrain(Desk& desk, const Scope& initial, bool backlog) {
    auto* dialog = new FormDialog(desk, "drainDialog", QObject::tr("Drain"), QObject::tr("Drain"));
    auto* scope = dialog->add("scope", QObject::tr("Drain"), new ScopeField(desk.session, initial));
    auto* kind = dialog->add("kind", QObject::tr("How"), new QComboBox);
    kind->addItems({QObject::tr("To idle: start nothing, and say when all have ended"),
                    QObject::tr("The backlog: start more than its own limit allows")});
    kind->setCurrentIndex(backlog ? 1 : 0);
    auto* rate = dialog->add("rate", QObject::tr("Extra starts"), numberField(1, 100'000, 30),
                             QObject::tr("An hour, evenly spaced, until nothing is left."));
    auto* reason = dialog->add(
        "reason", QObject::tr("Reason"),
        new ReasonField(desk.preferences, backlog ? QObject::tr("Catching up") : QObject::tr("Maintenance")));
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
        return kind->currentIndex() == 1
                   ? Command(DrainBacklog{*chosen, rate->value(), reason->reason(), *length})
                   : Command(Pause{*chosen, reason->reason(), *length, true});
    });
}

void openResume(Desk& desk, const std::vector<Control>& controls) {
    if (controls.empty()) {
        return;
    }
    const bool pauses = std::ranges::all_of(controls, &Control::pauses);
    auto* dialog = new FormDialog(desk, "resumeDialog",
                                  pauses ? QObject::tr("Resume")
                                         : QObject::tr("End %1").arg(qt(counted(controls.size(), "control"))),
                                  pauses ? QObject::tr("Resume") : QObject::tr("End"));
    // Where pauses stack, the operator chooses: someone else's is not ended unasked.
    const std::string& self = desk.session.identity().user;
    const bool stacked =
        controls.size() > 1 && controls.size() <= 6 &&
        std::ranges::all_of(controls, [&](const Control& c) { return c.scope == controls.front().scope; });
    std::vector<QCheckBox*> chosen;
    if (stacked) {
        for (const Control& control : controls) {
            const QString text =
                dialog->fontMetrics()
                    .elidedText(qt(describe(control, desk.session.now())), Qt::ElideRight, 430)
                    .replace('&', "&&");
            chosen.push_back(
                dialog->addCheck("control" + QString::number(control.id.value), text, control.owner == self));
        }
    } else {
        dialog->addText(describeAll(desk.session, controls), Tone::Normal);
    }
    auto* ramp = dialog->add("ramp", QObject::tr("Ramp"), numberField(0, 10'000, 0),
                             QObject::tr("At most this many starts a minute, until the backlog is gone."));
    ramp->setSpecialValueText(QObject::tr("None: as fast as the caps allow"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(desk.preferences));
    dialog->showField(ramp, pauses);
    dialog->forecasts = true;
    dialog->present([=]() -> Result<Command> {
        const auto rate = ramp->value() > 0 ? std::optional(ramp->value()) : std::nullopt;
        Together all;
        for (std::size_t i = 0; i < controls.size(); ++i) {
            if (chosen.empty() || chosen[i]->isChecked()) {
                all.commands.emplace_back(EndControl{controls[i].id, rate, reason->reason()});
            }
        }
        if (all.commands.empty()) {
            return fail(Fault::Invalid, "Tick what is to end.");
        }
        return all;
    });
}

void openExtend(Desk& desk, const std::vector<Control>& controls) {
    auto* dialog = new FormDialog(desk, "extendDialog",
                                  QObject::tr("Extend %1").arg(qt(counted(controls.size(), "control"))),
                                  QObject::tr("Extend"));
    dialog->addText(describeAll(desk.session, controls), Tone::Normal);
    auto* span = dialog->add("span", QObject::tr("By"), new SpanField({}, "30 min"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(desk.preferences));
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
