#include "models/core/base/text.h"
#include "models/core/controls/restores.h"
#include "models/support/command_line.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/production_fields.h"
#include "ui/forms/shedding.h"

#include <QCheckBox>

namespace headgate::ui {

void openApp(ConsoleContext& context, const App* app) {
    const auto seen =
        std::make_shared<std::optional<AppPolicy>>(app ? std::optional(app->policy) : std::nullopt);
    const AppPolicy before = seen->value_or(AppPolicy{});
    auto* dialog = new FormDialog(context, "appDialog",
                                  app ? QObject::tr("Edit %1").arg(qt(app->name)) : QObject::tr("Add an app"),
                                  app ? QObject::tr("Save") : QObject::tr("Add app"));
    auto* name = dialog->add("name", QObject::tr("Name"), lineField(app ? qt(app->name) : QString()));
    dialog->showField(name, !app);
    auto* backend =
        dialog->add("backend", QObject::tr("Back end"), new BackendField(context.session, before.backend));
    auto* branch = dialog->add(
        "branch", QObject::tr("Branch"), lineField(qt(before.branch)),
        app ? QObject::tr("Back end and branch apply to new instances. The intervals apply to all.")
            : QString());
    const std::vector<std::pair<std::optional<int> AppPolicy::*, QLineEdit*>> numbers{
        {&AppPolicy::redeployDays,
         dialog->add("redeployDays", QObject::tr("Redeploy, days (per app)"),
                     optionalNumberField(before.redeployDays, QObject::tr("Never on a schedule")))},
        {&AppPolicy::betaDays,
         dialog->add("betaDays", QObject::tr("Betas, days (per app)"),
                     optionalNumberField(before.betaDays, QObject::tr("As the others")))},
        {&AppPolicy::pool,
         dialog->add("pool", QObject::tr("Pool target (per app)"),
                     optionalNumberField(before.pool, QObject::tr("None: never filled or shed")))},
        {&AppPolicy::refreshDays,
         dialog->add("refreshDays", QObject::tr("Stale after, days (per app)"),
                     optionalNumberField(before.refreshDays, QObject::tr("Never refreshed")))},
        {&AppPolicy::trialDays,
         dialog->add("trialDays", QObject::tr("A trial lasts, days"),
                     optionalNumberField(before.trialDays, QObject::tr("A claim begins no trial")))}};
    auto* removeAfter =
        dialog->add("removeExpiredAfter", QObject::tr("Destroy it once expired for"),
                    lineField(qt(before.removeExpiredAfter), QObject::tr("Never; or, say: 14d")));
    auto* prewarm =
        dialog->addCheck("prewarm", QObject::tr("Instances can be made ahead of a claim"), before.prewarm);
    auto* repository = dialog->add("repository", QObject::tr("Repository"),
                                   lineField(qt(before.repository), QObject::tr("None; or its address")));
    auto* pushes = dialog->addCheck("pushes", QObject::tr("Instances build its pushes"), before.pushes);
    auto* url =
        dialog->add("url", QObject::tr("Served at"), lineField(qt(before.url), "https://{site}.example.org"));
    auto* autoRollback = dialog->addCheck(
        "autoRollback", QObject::tr("Roll a deploy back that fails its checks"), before.autoRollback);
    auto* root =
        dialog->add("root", QObject::tr("Build in"),
                    lineField(qt(before.root), QObject::tr("The top of a checkout; or, say: apps/blog")));
    auto* paths =
        dialog->add("paths", QObject::tr("Only for changes to"),
                    lineField(joined(before.paths), QObject::tr("Any file; or, say: apps/blog, shared")));
    const ProductionFields rules(dialog, before, true);
    const auto compose = [=](bool confirmed) -> Result<Command> {
        if (textOf(name).empty()) {
            return fail(Fault::Invalid, "Name the app.");
        }
        AppPolicy policy{.backend = backend->backend(),
                         .branch = textOf(branch),
                         .prewarm = prewarm->isChecked(),
                         .repository = textOf(repository),
                         .pushes = pushes->isChecked(),
                         .url = textOf(url),
                         .autoRollback = autoRollback->isChecked(),
                         .root = textOf(root),
                         .paths = wordsOf(paths),
                         .require = rules.require->isModified() ? phrasesOf(rules.require) : before.require,
                         .after = textOf(rules.after),
                         .approval = rules.approval->isChecked(),
                         .nightlyAt = textOf(rules.nightlyAt),
                         .zone = textOf(rules.zone),
                         .removeExpiredAfter = textOf(removeAfter)};
        for (const auto& [member, field] : numbers) {
            const auto number = numberOf(field);
            HEADGATE_TRY(number);
            policy.*member = *number;
        }
        return SaveApp{textOf(name), policy, *seen, confirmed, backend->local()};
    };
    dialog->refused = [&context, seen, name](const Error&) {
        if (const App* current = context.session.state().appNamed(textOf(name)); current && *seen) {
            *seen = current->policy;
        }
    };
    presentWithShedding(dialog, compose, [](const Preview&) { return QString(); });
}

void openClaim(ConsoleContext& context, const App& app) {
    auto* dialog =
        new FormDialog(context, "claimDialog", QObject::tr("Claim an instance of %1").arg(qt(app.name)),
                       QObject::tr("Claim"));
    dialog->addText(QObject::tr("A claimed instance leaves the pool for good, and no pass ever removes it."));
    auto* variables =
        dialog->add("variables", QObject::tr("Variables"), lineField({}, "TITLE='My shop' LANGUAGE=de"),
                    QObject::tr("With any, the instance is built again."));
    dialog->describe = [](const Preview& preview) {
        return (preview.receipt.instance->instance.deployed()
                    ? QObject::tr("%1 is ready, and would be handed out.")
                    : QObject::tr("None is ready, so %1 would be created."))
            .arg(qt(preview.receipt.instance->name));
    };
    dialog->present([name = app.name, variables]() -> Result<Command> {
        const auto words =
            textOf(variables).empty() ? std::vector<std::string>() : splitCommand(textOf(variables));
        HEADGATE_TRY(words);
        return Claim{name, *words};
    });
}

void openTrial(ConsoleContext& context, const InstanceView& view) {
    auto* dialog = new FormDialog(context, "trialDialog", QObject::tr("The trial of %1").arg(qt(view.name)),
                                  QObject::tr("Save"));
    auto* expires = dialog->add("expires", QObject::tr("Expires"),
                                lineField({}, QObject::tr("A date in UTC; or, say: 7d")));
    auto* converted = dialog->addCheck("noTrial", QObject::tr("It is no longer a trial, and never expires"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), lineField());
    QObject::connect(dialog, &FormDialog::edited, expires,
                     [=] { expires->setEnabled(!converted->isChecked()); });
    dialog->describe = [](const Preview& preview) { return qt(preview.receipt.summary + '.'); };
    dialog->present([=, name = view.name]() -> Result<Command> {
        if (!converted->isChecked() && textOf(expires).empty()) {
            return fail(Fault::Invalid, "Say when it expires, or tick the box.");
        }
        return EditInstance{name, converted->isChecked() ? "" : textOf(expires), converted->isChecked(),
                            textOf(reason)};
    });
}

void openRemoveInstances(ConsoleContext& context, const std::vector<InstanceView>& instances) {
    std::set<std::string> maybeClaimed;
    for (const InstanceView& view : instances) {
        if (view.instance.claimedAt || isHeldByRestore(context.session.state(), view.instance)) {
            maybeClaimed.insert(view.name);
        }
    }
    const std::size_t claimed = maybeClaimed.size();
    auto* dialog = new FormDialog(context, "removeInstancesDialog",
                                  QObject::tr("Remove %1").arg(qt(counted(instances.size(), "instance"))),
                                  QObject::tr("Destroy"));
    dialog->markDestructive(QObject::tr("Keep"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    auto* evenIfClaimed = dialog->addCheck(
        "claimed", QObject::tr("Destroy the %1 claimed too: each is someone's site").arg(claimed));
    dialog->showField(evenIfClaimed, claimed > 0);
    QStringList lines;
    for (const InstanceView& view :
         std::span(instances).first(std::min<std::size_t>(instances.size(), 1000))) {
        lines << qt(fmt::format("{}  ({}, {})", view.name, view.app, nameOf(view.instance.status)));
    }
    dialog->previews = false;
    dialog->showEffect(QObject::tr("Each is destroyed by a remove build. This cannot be undone."),
                       Tone::Warning);
    dialog->showDetails(lines);
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const InstanceView& view : instances) {
            // One that was claimed after this dialog listed it is not covered by the tick.
            all.commands.emplace_back(RemoveInstance{
                view.name, reason->reason(), evenIfClaimed->isChecked() && maybeClaimed.contains(view.name)});
        }
        return all;
    });
}

void openRetireApp(ConsoleContext& context, const App& app) {
    auto* dialog = new FormDialog(context, "retireAppDialog", QObject::tr("Retire %1").arg(qt(app.name)),
                                  QObject::tr("Retire app"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [](const Preview&) {
        return QObject::tr("It will have no pool, redeploys or claims. Nothing is destroyed.");
    };
    dialog->present([=, name = app.name]() -> Result<Command> { return RetireApp{name, reason->reason()}; });
}

} // namespace headgate::ui
