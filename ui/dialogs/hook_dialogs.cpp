#include "models/support/secrets.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QClipboard>
#include <QGuiApplication>

namespace headgate::ui {

namespace {

void showHook(ConsoleContext& context, const std::string& secret) {
    auto* dialog = new FormDialog(context, "hookShownDialog", QObject::tr("Copy the address now"),
                                  QObject::tr("Copy and close"));
    dialog->addText(QObject::tr(
        "Any POST to it rebuilds the branch. Only its hash is stored, so it cannot be shown again."));
    auto* field =
        dialog->add("url", QObject::tr("Address"), lineField(qt("http://SERVER" + pathOfHook(secret))));
    context.session.local(
        dialog->job, [](Workstation& workstation) { return workstation.config(); },
        [=](const Result<Config>& config) {
            field->setText(config && !config->address().empty() ? qt(config->address() + pathOfHook(secret))
                                                                : field->text());
            field->setCursorPosition(0);
        });
    dialog->submit = [=] {
        QGuiApplication::clipboard()->setText(field->text());
        dialog->accept();
    };
    dialog->present();
}

} // namespace

void openCreateHook(ConsoleContext& context, const Site& site, const std::string& branch) {
    auto* dialog = new FormDialog(
        context, "hookDialog", QObject::tr("Create a hook for %1").arg(qt(site.name)), QObject::tr("Create"));
    auto* name =
        dialog->add("branch", QObject::tr("Branch"), lineField(qt(branch)),
                    QObject::tr("A hook is a secret address with which a CMS has this branch built again."));
    const std::string secret = randomSecret();
    dialog->previews = false;
    dialog->succeeded = [&context, secret](const Receipt&) { showHook(context, secret); };
    dialog->present([=, site = site.name]() -> Result<Command> {
        return CreateHook{site, textOf(name), hashOfToken(secret)};
    });
}

void openRevokeHook(ConsoleContext& context, const Site& site) {
    auto* dialog =
        new FormDialog(context, "revokeHookDialog", QObject::tr("Revoke a hook of %1").arg(qt(site.name)),
                       QObject::tr("Revoke"));
    dialog->markDestructive(QObject::tr("Keep"));
    auto* which = dialog->add("hook", QObject::tr("Hook"), new QComboBox);
    for (const auto& [id, hook] : context.session.state().all<Hook>()) {
        if (hook.site == site.id) {
            which->addItem(qt(fmt::format("{}: {}, made by {} {}", id.value, hook.branch, hook.createdBy,
                                          describeRelative(hook.createdAt, context.session.now()))),
                           qlonglong{id.value});
        }
    }
    auto* reason = dialog->add("reason", QObject::tr("Reason"), lineField());
    dialog->previews = false;
    dialog->present(
        [=]() -> Result<Command> { return RevokeHook{{which->currentData().toLongLong()}, textOf(reason)}; });
}

} // namespace headgate::ui
