#include "models/support/secrets.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/widgets/theme.h"

#include <QCheckBox>
#include <QClipboard>
#include <QGuiApplication>
#include <QPushButton>

namespace headgate::ui {

namespace {

void showToken(ConsoleContext& context, const std::string& token) {
    auto* dialog = new FormDialog(context, "tokenShownDialog", QObject::tr("Copy the token now"),
                                  QObject::tr("Copy and close"));
    dialog->addText(QObject::tr("Only its hash is stored, so it cannot be shown again."));
    auto* field = dialog->add("token", QObject::tr("Token"), lineField(qt(token)));
    field->setReadOnly(true);
    field->setFont(fontOf(0.85));
    field->setCursorPosition(0);
    dialog->findChild<QPushButton*>("reject")->setText(QObject::tr("Close without copying"));
    dialog->addButton("test", QObject::tr("Test"), [=] {
        runTest(dialog, [token](Workstation& workstation) { return workstation.testToken(token); });
    });
    dialog->submit = [=] {
        QGuiApplication::clipboard()->setText(field->text());
        dialog->accept();
    };
    dialog->present();
}

} // namespace

void openNewToken(ConsoleContext& context) {
    auto* dialog =
        new FormDialog(context, "tokenDialog", QObject::tr("Create an API token"), QObject::tr("Create"));
    auto* name = dialog->add("name", QObject::tr("Name"), lineField({}, "deploy-bot"),
                             QObject::tr("The audit log names the token."));
    auto* role = dialog->add("role", QObject::tr("Role"), new QComboBox);
    role->addItems({QObject::tr("Submitter: requests builds, claims, and follows a build"),
                    QObject::tr("Viewer: reads everything but logs"),
                    QObject::tr("Operator: reads and changes everything but tokens"),
                    QObject::tr("Admin: an operator who also manages tokens")});
    auto* logs = dialog->addCheck("logs", QObject::tr("It reads logs too"));
    const auto isViewer = [role] { return static_cast<Role>(role->currentIndex()) == Role::Viewer; };
    QObject::connect(dialog, &FormDialog::edited, logs, [=] { dialog->showField(logs, isViewer()); });
    auto* scope =
        dialog->add("scope", QObject::tr("For"), new ScopeField(context.session, Scope::all(), false),
                    QObject::tr("A token for a site or a team sees nothing else."));
    const std::string token = newToken();
    dialog->previews = false;
    dialog->succeeded = [&context, token](const Receipt&) { showToken(context, token); };
    dialog->present([=]() -> Result<Command> {
        HEADGATE_TRY(scope->scope());
        return CreateToken{textOf(name), static_cast<Role>(role->currentIndex()), hashOfToken(token),
                           *scope->scope(), isViewer() && logs->isChecked()};
    });
}

void openRevokeTokens(ConsoleContext& context, const std::vector<Token>& tokens) {
    std::vector<std::string> names;
    std::ranges::transform(tokens, std::back_inserter(names), &Token::name);
    auto* dialog = new FormDialog(context, "revokeDialog", QObject::tr("Revoke %1").arg(qt(listed(names))),
                                  QObject::tr("Revoke"));
    dialog->markDestructive(QObject::tr("Keep"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [](const Preview&) {
        return QObject::tr("Whatever uses it is refused from now on. This cannot be undone.");
    };
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const std::string& name : names) {
            all.commands.emplace_back(RevokeToken{name, reason->reason()});
        }
        return all;
    });
}

} // namespace headgate::ui
