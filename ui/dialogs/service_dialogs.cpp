#include "models/support/command_line.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/service_fields.h"

#include <QCheckBox>

namespace headgate::ui {

namespace {

/// How back ends and forges differ, for the dialog that edits either.
struct ServiceGroup {
    QString dialogName;
    QString noun;
    QString exampleName;
    std::vector<KindForm> forms;
    std::vector<ServiceConfig> Config::* list;
    std::string (*keyOf)(const std::string& name);
    Result<std::string> (Workstation::*test)(const ServiceConfig&, const std::string& token);
    Result<> (Workstation::*save)(const ServiceConfig&);
};

class ServiceDialog final : public FormDialog {
public:
    ServiceDialog(ConsoleContext& context, const ServiceGroup& group, const ServiceConfig& before,
                  const Saved& saved)
        : FormDialog(context, group.dialogName,
                     before.name.empty() ? tr("Add a %1").arg(group.noun)
                                         : tr("Edit %1 %2").arg(group.noun, qt(before.name)),
                     tr("Save")),
          before_(before) {
        name_ = add("name", tr("Name"), lineField(qt(before.name), tr("Such as %1").arg(group.exampleName)));
        kind_ = add("kind", tr("Kind"), new QComboBox);
        for (const KindForm& form : group.forms) {
            kind_->addItem(qt(form.title));
            kinds_.emplace_back(*this, form, before);
            if (form.kind == before.kind) {
                kind_->setCurrentIndex(kind_->count() - 1);
            }
        }
        showField(name_, before.name.empty());
        connect(this, &FormDialog::edited, this, &ServiceDialog::showFieldsOfKind);

        addButton("test", tr("Test"), [this, group] {
            const auto service = compose();
            if (service) {
                runTest(this, [group, service, token = chosen().typedSecret()](Workstation& workstation) {
                    return (workstation.*group.test)(*service, token);
                });
            } else {
                showError(service.error());
            }
        });
        submit = [this, group, saved] {
            const auto service = compose();
            const auto save = [group, service,
                               adding = before_.name.empty()](Workstation& workstation) -> Result<> {
                const Config config = workstation.config().value_or(Config{});
                if (adding &&
                    std::ranges::count(config.*group.list, service->name, &ServiceConfig::name) > 0) {
                    return fail(Fault::Conflict, "There is already a {} named {}. Choose another name.",
                                group.noun.toStdString(), service->name);
                }
                return (workstation.*group.save)(*service);
            };
            if (service) {
                saveWithSecret(this, save, group.keyOf(service->name),
                               service->token().keychain ? chosen().typedSecret() : "", saved);
            } else {
                showError(service.error());
            }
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
    new ServiceDialog(context,
                      {"backendDialog", QObject::tr("back end"), "production",
                       context.session.workstation().backendForms(), &Config::backends, backendKey,
                       &Workstation::testBackend, &Workstation::saveBackend},
                      backend, saved);
}

void openForge(ConsoleContext& context, const ServiceConfig& forge, const Saved& saved) {
    new ServiceDialog(context,
                      {"forgeDialog", QObject::tr("forge"), "github",
                       context.session.workstation().forgeForms(), &Config::forges, forgeKey,
                       &Workstation::testForge, &Workstation::saveForge},
                      forge, saved);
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
