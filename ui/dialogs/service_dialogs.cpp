#include "models/core/base/addresses.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/live.h"
#include "models/support/command_line.h"
#include "ui/dialogs/dialogs.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/service_fields.h"

#include <QCheckBox>
#include <QUrl>

namespace headgate::ui {

namespace {

using Test = std::function<Result<std::string>(Workstation&)>;

auto testing(Result<std::string> (Workstation::*test)(const ServiceConfig&, const std::string& token)) {
    return [test](const ServiceConfig& service, const std::string& token) -> Test {
        return [=](Workstation& workstation) { return (workstation.*test)(service, token); };
    };
}

/// How back ends, forges and checks differ, for the dialog that edits any of them.
struct ServiceGroup {
    QString dialogName;
    QString noun;
    QString exampleName;
    std::vector<KindForm> forms;
    std::vector<ServiceConfig> Config::* list;
    std::string (*keyOf)(const std::string& name);
    /// This runs on the GUI's thread, and returns the test, which runs elsewhere.
    std::function<Test(const ServiceConfig&, const std::string& token)> test;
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
                runTest(this, group.test(*service, chosen().typedSecret()));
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
                       testing(&Workstation::testBackend), &Workstation::saveBackend},
                      backend, saved);
}

void openForge(ConsoleContext& context, const ServiceConfig& forge, const Saved& saved) {
    new ServiceDialog(context,
                      {"forgeDialog", QObject::tr("forge"), "github",
                       context.session.workstation().forgeForms(), &Config::forges, forgeKey,
                       testing(&Workstation::testForge), &Workstation::saveForge},
                      forge, saved);
}

std::function<Result<std::string>(Workstation&)>
testOfCheck(ConsoleContext& context, const ServiceConfig& check, const std::string& token) {
    return
        [check, token,
         example = exampleFor(context.session.state(), context.session.workstation().describeCheck(check))](
            Workstation& workstation) { return workstation.testCheck(check, example, token); };
}

void openCheck(ConsoleContext& context, const ServiceConfig& check, const Saved& saved) {
    new ServiceDialog(context,
                      {"checkDialog", QObject::tr("check"), "up", context.session.workstation().checkForms(),
                       &Config::checks, checkKey, std::bind_front(testOfCheck, std::ref(context)),
                       &Workstation::saveCheck},
                      check, saved);
}

void openCheckOfSite(ConsoleContext& context, const Site& site) {
    const State& state = context.session.state();
    const std::string known = addressOf(state, site, productionBranchOf(state, site));
    auto* dialog =
        new FormDialog(context, "checkOfSiteDialog",
                       QObject::tr("Check %1 after each deploy").arg(qt(site.name)), QObject::tr("Save"));
    dialog->addText(
        QObject::tr("A deploy is good once the page has answered with 2xx and a body three times in a row."));
    auto* address =
        dialog->add("url", QObject::tr("Address"), lineField(qt(known), "https://www.example.org"));
    auto* contains = dialog->add("contains", QObject::tr("The page must hold"),
                                 lineField({}, QObject::tr("Anything; or, say: {commit}")));
    auto* rollsBack =
        dialog->addCheck("autoRollback", QObject::tr("Roll a deploy back that fails"), site.autoRollback);
    const auto compose = [=] {
        ServiceConfig check{slugOf(site.name, "up"), "http"};
        check.set("hosts",
                  std::vector{QUrl(address->text().trimmed()).host(QUrl::EncodeUnicode).toStdString()});
        check.set("sites", std::vector{site.name});
        check.set("contains", textOf(contains));
        return check;
    };
    const CheckSubject example{.site = site.nameOnPlatform(),
                               .branch = productionBranchOf(state, site),
                               .commit = liveCommitOf(state, site.id, productionBranchOf(state, site))};
    const auto withAddress = [=](const std::function<void()>& then) {
        if (const auto sound = checkAddressTemplate(textOf(address))) {
            then();
        } else {
            dialog->showError(sound.error());
        }
    };
    dialog->addButton("test", QObject::tr("Test"), [=] {
        withAddress([=] {
            CheckSubject subject = example;
            subject.url = textOf(address);
            runTest(dialog, [check = compose(), subject](Workstation& workstation) {
                return workstation.testCheck(check, subject, {});
            });
        });
    });
    dialog->submit = [=, &context] {
        withAddress([=, &context] {
            const SiteFields fields{.name = site.name,
                                    .url = textOf(address) == known ? std::nullopt
                                                                    : std::optional(textOf(address)),
                                    .autoRollback = rollsBack->isChecked()};
            dialog->setBusy(true);
            context.session.local(
                dialog->job,
                [check = compose()](Workstation& workstation) { return workstation.saveCheck(check); },
                [=](const Result<>& saved) {
                    if (saved) {
                        dialog->execute(EditSite{fields});
                    } else {
                        dialog->showError(saved.error());
                    }
                });
        });
    };
    dialog->present();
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
