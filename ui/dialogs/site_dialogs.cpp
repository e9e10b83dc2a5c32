#include "models/core/base/names.h"
#include "models/core/controls/settings.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {
namespace {

class SiteDialog final : public FormDialog {
public:
    SiteDialog(ConsoleContext& context, const Site* site)
        : FormDialog(context, "siteDialog", site ? tr("Edit %1").arg(qt(site->name)) : tr("Add a site"),
                     site ? tr("Save") : tr("Add site")),
          editing_(site != nullptr),
          before_(site ? *site : Site{}) {
        name_ = add("name", tr("Name"), lineField(qt(before_.name), "agency/cms"),
                    tr("For webhooks, the repository's full name."));
        backend_ = add("backend", tr("Built by"), new BackendField(context.session, before_.backend));
        backend_->addItem(tr("A command on this machine…"), QString());
        command_ = add("command", tr("Command"), lineField({}, "./build.sh"),
                       tr("Runs without a shell; for one, write sh -c '…'. It gets HEADGATE_SITE, "
                          "HEADGATE_BRANCH, HEADGATE_COMMIT and an empty HEADGATE_WORK_DIR."));
        folder_ = add("folder", tr("Run in"), new PathField(PathField::Use::Folder, "~"));
        cap_ = add(
            "cap", tr("Cap"),
            optionalNumberField({}, tr("The default: %1 builds at once")
                                        .arg(limitOf(context.session.state(), {LimitKind::SiteCap}).value)));
        branches_ = add("branches", tr("Build pushes to"),
                        lineField(joined(before_.branches), tr("Every branch; or, say: main, release/*")));
        nightly_ = add("nightly", tr("Build nightly"),
                       lineField(joined(before_.nightly), tr("No branch; or, say: main")));
        parallel_ = addCheck("parallel", tr("Builds publish nothing, so a branch may run several at once"),
                             before_.parallelBranches);
        showField(name_, !editing_);
        showField(cap_, !editing_);

        connect(this, &FormDialog::edited, this, [this] {
            showField(command_, backend_->backend().empty());
            showField(folder_, backend_->backend().empty());
        });
        previews = false;
        submit = [this] { save(); };
        succeeded = [this](const Receipt& receipt) {
            // The first site is added in order to build it.
            if (!editing_ && this->context().session.state().all<Site>().size() == 1) {
                openRequestBuild(this->context(), {this->context().session.state().at(*receipt.site).name});
            }
        };
        present();
    }

private:
    /// Only what was changed, so that another operator's edit of something else survives.
    template <class T>
    static std::optional<T> ifChanged(T value, const T& before) {
        return value == before ? std::nullopt : std::optional(std::move(value));
    }

    [[nodiscard]] Command commandFor(const std::string& backend, std::optional<int> cap) const {
        const SiteFields fields{textOf(name_),
                                ifChanged(backend, before_.backend),
                                cap,
                                ifChanged(parallel_->isChecked(), before_.parallelBranches),
                                ifChanged(wordsOf(nightly_), before_.nightly),
                                ifChanged(wordsOf(branches_), before_.branches)};
        return editing_ ? Command(EditSite{fields, {backend}}) : Command(AddSite{fields, {backend}});
    }

    void save() {
        const auto cap = numberOf(cap_);
        if (!cap) {
            showError(cap.error());
        } else if (!backend_->backend().empty()) {
            execute(commandFor(backend_->backend(), *cap));
        } else {
            // Tried first, so that a site that would be refused leaves headgate.toml alone.
            setBusy(true);
            context().session.preview(job, commandFor("local", *cap),
                                      [this, cap](const Result<Preview>& preview) {
                                          preview ? saveWithCommand(*cap) : showError(preview.error());
                                      });
        }
    }

    void saveWithCommand(std::optional<int> cap) {
        const auto work = [line = textOf(command_), folder = folder_->path(),
                           site = textOf(name_)](Workstation& workstation) {
            return workstation.provideCommand(line, folder, site);
        };
        context().session.local(job, work, [this, cap](const Result<std::string>& backend) {
            backend ? execute(commandFor(*backend, cap)) : showError(backend.error());
        });
    }

    bool editing_;
    Site before_;
    QLineEdit* name_;
    BackendField* backend_;
    QLineEdit* command_;
    PathField* folder_;
    QLineEdit* cap_;
    QLineEdit* branches_;
    QLineEdit* nightly_;
    QCheckBox* parallel_;
};

} // namespace

void openSite(ConsoleContext& context, const Site* site) {
    new SiteDialog(context, site);
}

void openRemoveSite(ConsoleContext& context, const std::string& site) {
    auto* dialog = new FormDialog(context, "removeSiteDialog", QObject::tr("Remove %1").arg(qt(site)),
                                  QObject::tr("Remove site"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [&context, site](const Preview&) {
        return QObject::tr("Headgate stops building it, and cancels its %1 waiting. Its history stays, and "
                           "nothing is destroyed.")
            .arg(context.session.state().load(Scope::site(site)).waiting());
    };
    dialog->present([=]() -> Result<Command> { return RemoveSite{site, reason->reason()}; });
}

} // namespace headgate::ui
