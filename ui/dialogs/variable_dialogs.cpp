#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {

namespace {

/// Sets the variables that are typed or read from a file, as secrets if asked.
class VariablesDialog final : public FormDialog {
public:
    VariablesDialog(ConsoleContext& context, const Selection& selection, bool fromFile)
        : FormDialog(context, fromFile ? "importVariablesDialog" : "variableDialog",
                     fromFile ? tr("Import variables") : tr("Set a variable"),
                     fromFile ? tr("Import") : tr("Set")) {
        const VariableView before =
            selection.variables.size() == 1 && !fromFile ? selection.variables.front() : VariableView{};
        if (fromFile) {
            addFileField();
        } else {
            name_ = add("name", tr("Name"), lineField(qt(before.name), "API_URL"));
            value_ = add("value", tr("Value"), lineField(qt(before.value)),
                         tr("For a value of several lines, import a .env file."));
            value_->setMaxLength(
                std::numeric_limits<int>::max()); // Too long a value is refused, and not cut.
        }
        secret_ = addCheck("secret", tr("Secret: nobody can read it back, and logs hide it"), before.secret);
        addOwnerFields(selection, before.scope);
        branches_ = add("branches", tr("Only on branches"), lineField(qt(before.scope.branches)));
        auto* reason = add("reason", tr("Reason"), lineField());
        connect(this, &FormDialog::edited, this, [this] {
            branches_->setPlaceholderText(secret_->isChecked() ? tr("Production; or, say: pr-*")
                                                               : tr("All; or, say: pr-*"));
            if (value_) {
                value_->setEchoMode(secret_->isChecked() ? QLineEdit::Password : QLineEdit::Normal);
            }
        });
        context.session.local(
            readingKey_, [](Workstation& workstation) { return workstation.sealingKey(); },
            [this](const std::string& key) {
                localKey_ = key;
                refreshPreview();
            });
        previewsLive = false;
        describe = [](const Preview& preview) { return qt(preview.receipt.summary + '.'); };
        present([this, reason] { return compose(textOf(reason)); });
    }

private:
    void addFileField() {
        auto* file = add("file", tr("File"), new PathField(PathField::Use::Open, {}),
                         tr("A .env file, with NAME=VALUE on each line."));
        connect(file->line(), &QLineEdit::textChanged, this, [this, file] {
            read_ = fail(Fault::Invalid, "The file is being read.");
            context().session.local(
                readingFile_,
                [path = file->path()](Workstation& workstation) { return workstation.readVariables(path); },
                [this](const Result<std::vector<SetVariables::Item>>& items) {
                    read_ = items;
                    refreshPreview();
                });
        });
    }

    void addOwnerFields(const Selection& selection, const VariableScope& scope) {
        const State& state = context().session.state();
        const Site* site = selection.sites.size() == 1 ? state.siteNamed(selection.sites.front()) : nullptr;
        kind_ = add("for", tr("For"), new QComboBox);
        kind_->addItems({tr("The instances of an app"), tr("The sites of a team"), tr("One site")});
        kind_->setCurrentIndex(static_cast<int>(!scope.app.empty()    ? OwnerKind::App
                                                : !scope.team.empty() ? OwnerKind::Team
                                                                      : OwnerKind::Site));
        app_ = add("app", tr("App"), new QComboBox);
        for (const auto& [id, app] : state.all<App>()) {
            app_->addItem(qt(app.name));
        }
        app_->setCurrentText(qt(scope.app));
        team_ = add("team", tr("Team"),
                    teamField(context().session, site && scope.team.empty() ? site->team : scope.team, {}));
        site_ = add("site", tr("Site"), new SiteField(context().session, site ? site->name : scope.site));
        connect(this, &FormDialog::edited, this, [this] {
            showField(app_, kind() == OwnerKind::App);
            showField(team_, kind() == OwnerKind::Team);
            showField(site_, kind() == OwnerKind::Site);
        });
    }

    [[nodiscard]] OwnerKind kind() const { return static_cast<OwnerKind>(kind_->currentIndex()); }

    [[nodiscard]] Result<Command> compose(const std::string& reason) const {
        const auto items =
            name_ ? std::vector<SetVariables::Item>{{textOf(name_), value_->text().toStdString()}} : read_;
        HEADGATE_TRY(items);
        if (name_ && secret_->isChecked() && value_->text().isEmpty()) {
            return fail(Fault::Invalid, "Give the secret's value.");
        }
        const SetVariables command{
            .scope = {kind() == OwnerKind::Site ? textOf(site_) : "",
                      kind() == OwnerKind::Team ? textOf(team_) : "",
                      kind() == OwnerKind::App ? app_->currentText().toStdString() : "", textOf(branches_)},
            .items = *items,
            .reason = reason};
        Session& session = context().session;
        const auto ready = secret_->isChecked() ? session.workstation().seal(command, session.state(),
                                                                             session.now(), localKey_)
                                                : command;
        HEADGATE_TRY(ready);
        return Command(*ready);
    }

    QLineEdit* name_ = nullptr;
    QLineEdit* value_ = nullptr;
    QCheckBox* secret_ = nullptr;
    QComboBox* kind_ = nullptr;
    QComboBox* app_ = nullptr;
    QLineEdit* team_ = nullptr;
    QLineEdit* site_ = nullptr;
    QLineEdit* branches_ = nullptr;
    Result<std::vector<SetVariables::Item>> read_ = fail(Fault::Invalid, "Choose a file.");
    std::string localKey_;
    LatestJob readingKey_;
    LatestJob readingFile_;
};

} // namespace

void openSetVariable(ConsoleContext& context, const Selection& selection) {
    new VariablesDialog(context, selection, false);
}

void openImportVariables(ConsoleContext& context, const Selection& selection) {
    new VariablesDialog(context, selection, true);
}

void openUnsetVariables(ConsoleContext& context, const std::vector<VariableView>& variables) {
    auto* dialog = new FormDialog(context, "unsetVariableDialog",
                                  QObject::tr("Remove %1").arg(qt(counted(variables.size(), "variable"))),
                                  QObject::tr("Remove"));
    dialog->markDestructive(QObject::tr("Keep"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), lineField());
    dialog->describe = [](const Preview& preview) { return qt(preview.receipt.summary + '.'); };
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const VariableView& variable : variables) {
            all.commands.emplace_back(UnsetVariable{variable.name, variable.scope, textOf(reason)});
        }
        return all;
    });
}

} // namespace headgate::ui
