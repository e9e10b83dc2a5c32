#include "models/support/command_line.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {

namespace {

class BackendDialog final : public FormDialog {
public:
    BackendDialog(ConsoleContext& context, const BackendConfig& before, const Saved& saved)
        : FormDialog(context, "backendDialog",
                     before.name.empty() ? tr("Add a back end") : tr("Edit back end %1").arg(qt(before.name)),
                     tr("Save")),
          before_(before) {
        name_ = add("name", tr("Name"), lineField(qt(before.name), tr("Such as lagoon")));
        kind_ = add("kind", tr("Kind"), new QComboBox);
        kind_->addItems({tr("A command on this machine"), tr("A remote builder, over HTTP"), tr("Lagoon")});
        kind_->setCurrentIndex(static_cast<int>(before.kind));
        run_ = add("command", tr("Command"), lineField(qt(joinCommand(before.run)), "./build.sh"));
        folder_ =
            add("folder", tr("Run in"),
                new PathField(PathField::Use::Folder, before.name.empty() ? "~" : qt(before.directory)));
        url_ = add("url", tr("Address"), lineField(qt(before.url)));
        tokenCommand_ = add(
            "tokenCommand", tr("Token from"),
            lineField(qt(joinCommand(before.token.command)), "ssh -p 32222 lagoon@ssh.example.org token"));
        token_ = add("token", tr("Token"),
                     secretField(before.token.empty() ? tr("Kept in the keychain")
                                                      : tr("Unchanged: from %1").arg(whereIs(before.token))));
        watchOnly_ = addCheck("watchOnly", tr("Only watch its deployments, and change nothing there"),
                              before.watchOnly);
        gitUrl_ = add("gitUrl", tr("Pools: git address"),
                      lineField(qt(before.gitUrl), "git@example.org:apps/{app}.git"));
        kubernetes_ = add("kubernetes", tr("Pools: deploy target"),
                          optionalNumberField(before.kubernetes, tr("Its number in Lagoon")));
        cap_ = add("cap", tr("Cap"), optionalNumberField(before.cap, tr("None but the global cap")));
        showField(name_, before.name.empty());
        connect(this, &FormDialog::edited, this, &BackendDialog::showFieldsOfKind);

        addButton("test", tr("Test"), [this] {
            const auto backend = compose();
            backend ? runTest(this,
                              [backend, token = textOf(token_)](Workstation& workstation) {
                                  return workstation.testBackend(*backend, token);
                              })
                    : showError(backend.error());
        });
        submit = [this, saved] {
            const auto backend = compose();
            const auto save = [backend, adding = before_.name.empty()](Workstation& workstation) -> Result<> {
                if (adding && workstation.config().value_or(Config{}).backend(backend->name)) {
                    return fail(Fault::Conflict, "There is already a back end named {}. Choose another name.",
                                backend->name);
                }
                return workstation.saveBackend(*backend);
            };
            backend ? saveWithSecret(this, save, backendKey(backend->name),
                                     backend->token.keychain ? textOf(token_) : "", saved)
                    : showError(backend.error());
        };
        present();
    }

private:
    [[nodiscard]] BackendKind kind() const { return static_cast<BackendKind>(kind_->currentIndex()); }

    void showFieldsOfKind() {
        const bool command = kind() == BackendKind::Command;
        const bool lagoon = kind() == BackendKind::Lagoon;
        const bool deploys = lagoon && !watchOnly_->isChecked();
        for (const auto& [field, shown] : std::vector<std::pair<QWidget*, bool>>{
                 {run_, command},
                 {folder_, command},
                 {url_, !command},
                 {token_, !command && (!lagoon || textOf(tokenCommand_).empty())},
                 {tokenCommand_, lagoon},
                 {watchOnly_, lagoon},
                 {gitUrl_, deploys},
                 {kubernetes_, deploys}}) {
            showField(field, shown);
        }
        url_->setPlaceholderText(lagoon ? "https://api.example.org/graphql" : "http://127.0.0.1:9000/builds");
    }

    [[nodiscard]] Result<BackendConfig> compose() const {
        const auto cap = numberOf(cap_);
        HEADGATE_TRY(cap);
        BackendConfig backend{.name = textOf(name_), .kind = kind(), .cap = *cap};
        if (kind() == BackendKind::Command) {
            const auto words = splitCommand(textOf(run_));
            HEADGATE_TRY(words);
            backend.run = *words;
            backend.directory =
                textOf(folder_->line()) == before_.directory ? before_.directory : folder_->path();
            return backend;
        }
        backend.url = textOf(url_);
        backend.token = !textOf(token_).empty() ? SecretSource{.keychain = true} : before_.token;
        if (kind() == BackendKind::Lagoon) {
            const auto kubernetes = numberOf(kubernetes_);
            HEADGATE_TRY(kubernetes);
            backend.kubernetes = *kubernetes;
            backend.watchOnly = watchOnly_->isChecked();
            backend.gitUrl = textOf(gitUrl_);
            backend.token.command.clear();
            if (!textOf(tokenCommand_).empty()) {
                const auto words = splitCommand(textOf(tokenCommand_));
                HEADGATE_TRY(words);
                backend.token = {.command = *words};
            }
            if (backend.token.empty()) {
                return fail(Fault::Invalid, "Give the command that prints a token, or a token.");
            }
        }
        return backend;
    }

    BackendConfig before_;
    QLineEdit* name_;
    QComboBox* kind_;
    QLineEdit* run_;
    PathField* folder_;
    QLineEdit* url_;
    QLineEdit* tokenCommand_;
    QLineEdit* token_;
    QCheckBox* watchOnly_;
    QLineEdit* gitUrl_;
    QLineEdit* kubernetes_;
    QLineEdit* cap_;
};

} // namespace

void openBackend(ConsoleContext& context, const BackendConfig& backend, const Saved& saved) {
    new BackendDialog(context, backend, saved);
}

void openLagoonImport(ConsoleContext& context, const std::string& backend) {
    auto* dialog =
        new FormDialog(context, "lagoonImportDialog",
                       QObject::tr("Import the projects of %1").arg(qt(backend)), QObject::tr("Preview…"));
    auto* app = dialog->add("app", QObject::tr("As instances of"),
                            lineField({}, QObject::tr("No app: as plain sites")),
                            QObject::tr("Instances are imported as claimed, so no pass ever removes them."));
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        const std::string name = textOf(app);
        context.session.remote(
            dialog->job,
            [backend, name](Workstation& workstation) { return workstation.readLagoon(backend, name); },
            [=, &context](Result<Import> import) {
                if (!import) {
                    dialog->showError(import.error());
                    return;
                }
                dialog->accept();
                openImport(context, name.empty() ? ImportKind::Sites : ImportKind::Instances,
                           std::make_shared<const Import>(std::move(*import)));
            });
    };
    dialog->present();
}

} // namespace headgate::ui
