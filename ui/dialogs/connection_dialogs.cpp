#include "models/support/secrets.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/service_fields.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>

namespace headgate::ui {

void openDatabase(ConsoleContext& context, const DatabaseProfile& before, const Saved& saved) {
    const bool adding = before.name.empty();
    auto* dialog = new FormDialog(context, "databaseDialog",
                                  adding ? QObject::tr("Connect to a shared database")
                                         : QObject::tr("Edit %1").arg(qt(before.name)),
                                  adding ? QObject::tr("Save and connect") : QObject::tr("Save"));
    auto* name = dialog->add("name", QObject::tr("Name"), lineField(qt(before.name), "production"));
    auto* url = dialog->add("url", QObject::tr("Address"),
                            lineField(qt(before.url), "postgresql://ana@db.example.org/headgate"));
    auto* password =
        dialog->add("password", QObject::tr("Password"),
                    secretField(before.passwordInKeychain
                                    ? QObject::tr("Unchanged")
                                    : QObject::tr("Kept in the keychain; empty if none is needed")));
    auto* schedule = dialog->addCheck(
        "schedule", QObject::tr("Schedule from this console while no headgate serve does"), before.schedule);
    dialog->showField(name, adding);

    const auto profile = [=] {
        return DatabaseProfile{textOf(name), textOf(url), schedule->isChecked(),
                               before.passwordInKeychain || !password->text().isEmpty()};
    };
    dialog->addButton("test", QObject::tr("Test"), [=] {
        runTest(dialog, [typed = profile(), secret = password->text().toStdString()](
                            Workstation& workstation) { return workstation.testDatabase(typed, secret); });
    });
    const auto save = [=, &context](const DatabaseProfile& typed) {
        saveWithSecret(
            dialog, [typed](Workstation& workstation) { return workstation.saveDatabase(typed); },
            databaseKey(typed.name), password->text().toStdString(),
            adding ? [&context, typed] { context.reopen({.profile = typed.name}); } : saved);
    };
    // It is tested first, so that a mistyped address is not saved and the open database stays.
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        dialog->showEffect(QObject::tr("Testing…"), Tone::Muted);
        context.session.remote(
            dialog->job,
            [typed = profile(), secret = password->text().toStdString()](Workstation& workstation) {
                return workstation.testDatabase(typed, secret);
            },
            [=, typed = profile()](const Result<std::string>& found) {
                if (found) {
                    save(typed);
                } else {
                    dialog->showError(found.error());
                }
            });
    };
    dialog->present();
}

void openListening(ConsoleContext& context, const Config& config, const Saved& saved) {
    auto* dialog =
        new FormDialog(context, "listenDialog", QObject::tr("Webhooks and the API"), QObject::tr("Save"));
    auto* listen = dialog->add(
        "listen", QObject::tr("Listen on"),
        lineField(qt(config.listen), QObject::tr("Off; or, say, 127.0.0.1:8470")),
        QObject::tr("Plain HTTP. For a forge on another machine, put a reverse proxy with TLS in front."));
    auto* publicUrl =
        dialog->add("publicUrl", QObject::tr("Public address"),
                    lineField(qt(config.publicUrl), "https://headgate.example.org"),
                    QObject::tr("Where forges and remote builders reach it, if not at the address above."));
    auto* secret =
        dialog->add("secret", QObject::tr("Webhook secret"),
                    secretField(QObject::tr("Unchanged: from %1").arg(whereIs(config.webhookSecret))));
    dialog->addButton("generate", QObject::tr("Make a secret"), [=] {
        secret->setText(qt(randomSecret()));
        QGuiApplication::clipboard()->setText(secret->text());
        dialog->showEffect(
            QObject::tr("It is on the clipboard. Paste it into your forge now: it is not shown again."));
    });
    dialog->submit = [=] {
        const auto change = [address = textOf(listen), url = textOf(publicUrl),
                             typed = !textOf(secret).empty()](Config& edited) {
            edited.listen = address;
            edited.publicUrl = url;
            edited.webhookSecret = typed ? SecretSource{.keychain = true} : edited.webhookSecret;
        };
        saveWithSecret(
            dialog, [change](Workstation& workstation) { return workstation.editConfig(change); }, webhookKey,
            textOf(secret), saved);
    };
    dialog->present();
}

void openAlertAddress(ConsoleContext& context, const Saved& saved) {
    auto* dialog =
        new FormDialog(context, "alertDialog", QObject::tr("Send alerts to a chat"), QObject::tr("Save"));
    auto* url = dialog->add("url", QObject::tr("Address"), secretField(QObject::tr("Empty to send none")),
                            QObject::tr("An incoming webhook of Slack, or of a chat that takes the same. It "
                                        "is a secret, and goes in the keychain."));
    dialog->submit = [=] {
        const auto change = [typed = !textOf(url).empty()](Config& edited) {
            edited.alertUrl = typed ? SecretSource{.keychain = true} : Config().alertUrl;
        };
        saveWithSecret(
            dialog, [change](Workstation& workstation) { return workstation.editConfig(change); }, alertKey,
            textOf(url), saved);
    };
    dialog->present();
}

void openRemoval(ConsoleContext& context, const QString& what, const QString& consequence,
                 const std::function<void(Config&)>& remove, const Saved& saved) {
    auto* dialog =
        new FormDialog(context, "removalDialog", QObject::tr("Remove %1").arg(what), QObject::tr("Remove"));
    dialog->showEffect(consequence);
    dialog->markDestructive(QObject::tr("Keep it"));
    dialog->submit = [=] {
        saveWithSecret(
            dialog, [remove](Workstation& workstation) { return workstation.editConfig(remove); }, {}, {},
            saved);
    };
    dialog->present();
}

} // namespace headgate::ui
