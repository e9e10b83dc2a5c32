#include "models/support/command_line.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/service_fields.h"

#include <QCheckBox>

namespace headgate::ui {

namespace {

class BackendDialog final : public FormDialog {
public:
    BackendDialog(ConsoleContext& context, const ServiceConfig& before, const Saved& saved)
        : FormDialog(context, "backendDialog",
                     before.name.empty() ? tr("Add a back end") : tr("Edit back end %1").arg(qt(before.name)),
                     tr("Save")),
          before_(before) {
        name_ = add("name", tr("Name"), lineField(qt(before.name), tr("Such as lagoon")));
        kind_ = add("kind", tr("Kind"), new QComboBox);
        for (const KindForm& form : context.session.workstation().backendForms()) {
            kind_->addItem(qt(form.title));
            kinds_.emplace_back(*this, form, before);
            if (form.kind == before.kind) {
                kind_->setCurrentIndex(kind_->count() - 1);
            }
        }
        showField(name_, before.name.empty());
        connect(this, &FormDialog::edited, this, &BackendDialog::showFieldsOfKind);

        addButton("test", tr("Test"), [this] {
            const auto backend = compose();
            backend ? runTest(this,
                              [backend, token = chosen().typedSecret()](Workstation& workstation) {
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
                                     backend->token().keychain ? chosen().typedSecret() : "", saved)
                    : showError(backend.error());
        };
        present();
    }

private:
    [[nodiscard]] const ServiceFields& chosen() const {
        return kinds_.at(static_cast<std::size_t>(kind_->currentIndex()));
    }

    void showFieldsOfKind() {
        for (ServiceFields& fields : kinds_) {
            fields.show(&fields == &chosen());
        }
    }

    [[nodiscard]] Result<ServiceConfig> compose() const { return chosen().compose(textOf(name_)); }

    ServiceConfig before_;
    QLineEdit* name_;
    QComboBox* kind_;
    std::vector<ServiceFields> kinds_;
};

} // namespace

void openBackend(ConsoleContext& context, const ServiceConfig& backend, const Saved& saved) {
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
            [backend, name](Workstation& workstation) { return workstation.readProjects(backend, name); },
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
