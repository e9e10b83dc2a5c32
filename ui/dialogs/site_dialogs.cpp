#include "models/core/base/names.h"
#include "models/core/base/repository_name.h"
#include "models/core/controls/settings.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/forms/production_fields.h"

#include <QCheckBox>

namespace headgate::ui {
namespace {

/// A box that appears once a change has been refused because it would free held builds.
QCheckBox* addFreeHeld(FormDialog* dialog) {
    auto* confirm = named(new QCheckBox, "freeHeld", QObject::tr("Confirm that held builds may start"));
    confirm->setText(QObject::tr("Let the held builds start"));
    dialog->addWidget(confirm);
    dialog->showField(confirm, false);
    dialog->refused = [=](const Error& error) {
        if (error.message.find("--free-held") != std::string::npos) {
            dialog->showField(confirm, true);
        }
    };
    return confirm;
}

class SiteDialog final : public FormDialog {
public:
    SiteDialog(ConsoleContext& context, const Site* site)
        : FormDialog(context, "siteDialog", site ? tr("Edit %1").arg(qt(site->name)) : tr("Add a site"),
                     site ? tr("Save") : tr("Add site")),
          editing_(site != nullptr),
          before_(site ? *site : Site{}) {
        repository_ = add("repository", tr("Repository"),
                          lineField(qt(before_.repository), "git@github.com:agency/cms.git"),
                          tr("Its address, or owner/name. If empty, the site's name is used."));
        name_ = add("name", tr("Name"), lineField(qt(before_.name), "agency/cms"));
        connect(repository_, &QLineEdit::textEdited, this, [this] {
            if (!editing_ && !name_->isModified()) {
                name_->setText(
                    qt(RepositoryName::parse(textOf(repository_)).value_or(RepositoryName{}).path));
            }
        });
        addBuildFields();
        url_ = add("url", tr("Served at"), lineField(qt(before_.url), "https://{branch}.{site}.example.org"));
        team_ = add("team", tr("Team"),
                    teamField(context.session, before_.team, tr("Its app, or its name up to the first /")));
        cap_ = add(
            "cap", tr("Cap"),
            optionalNumberField({}, tr("The default: %1 builds at once")
                                        .arg(limitOf(context.session.state(), {LimitKind::SiteCap}).value)));
        branches_ = add("branches", tr("Build pushes to"),
                        lineField(joined(before_.branches), tr("Every branch; or, say: main, release/*")));
        nightly_ = add("nightly", tr("Build nightly"),
                       lineField(joined(before_.nightly), tr("No branch; or, say: main")));
        production_ = add("production", tr("Production branch"),
                          lineField(qt(before_.production), tr("The repository's default branch")));
        standby_ = add("standby", tr("Standby branch"),
                       lineField(qt(before_.standby), tr("None; it would never be torn down")));
        teardown_ = add("teardown", tr("Destroy once deleted"),
                        lineField(joined(before_.teardown), tr("No branch; or, say: feature/*")));
        markers_ = add("skipMarkers", tr("Skip commits that say"),
                       lineField(joined(before_.skipMarkers), tr("Such as: [skip ci]")));
        overlap_ = add("overlap", tr("A newer commit"), new QComboBox);
        overlap_->addItems({tr("Is ordered if there is a publish step, and else waits"),
                            tr("Waits for its branch's build"),
                            tr("Replaces a build that has only just begun"),
                            tr("Builds at once, and publishes in order"), tr("Builds at once, in no order")});
        overlap_->setCurrentIndex(before_.overlap ? 1 + static_cast<int>(*before_.overlap) : 0);
        pushes_ = addCheck("pushes", tr("Build pushes"), before_.pushes);
        follow_ =
            addCheck("follow", tr("Look for pushes on its forge, also without a webhook"), followedBefore());
        previews_ =
            addCheck("previews", tr("Build pull requests, and tear them down once closed"), before_.previews);
        previewTitles_ = add("previewTitles", tr("Only with the title"),
                             lineField(qt(before_.previewTitles), tr("Any; or, say: Preview*")));
        autoRollback_ =
            addCheck("autoRollback", tr("Roll a deploy back that fails its checks"), before_.autoRollback);

        rules_.emplace(this, before_, editing_);

        showField(name_, !editing_);
        showField(cap_, !editing_);
        for (QWidget* rare : std::initializer_list<QWidget*>{autoRollback_, production_, standby_, teardown_,
                                                             markers_, pushes_, overlap_}) {
            showField(rare, editing_);
        }

        connect(this, &FormDialog::edited, this, &SiteDialog::showWhatApplies);
        freeHeld_ = addFreeHeld(this);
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
    void addBuildFields() {
        backend_ = add("backend", tr("Built by"), new BackendField(context().session, before_.backend));
        backend_->addItem(tr("A command on this machine…"), QString());
        backend_->addItem(hosting_, QString());
        command_ = add("command", tr("Command"), lineField({}, "./build.sh"),
                       tr("Runs without a shell; for one, write sh -c '…'. It gets HEADGATE_SITE, "
                          "HEADGATE_BRANCH, HEADGATE_COMMIT and an empty HEADGATE_WORK_DIR."));
        publish_ = add("publish", tr("Then publish with"),
                       lineField({}, tr("./publish.sh; a branch's builds then overlap, in order")));
        folder_ = add("folder", tr("Run in"), new PathField(PathField::Use::Folder, "~"));
        build_ = add("build", tr("Build command"), lineField({}, "sh -c 'npm ci && npm run build'"),
                     tr("Runs in a checkout of the commit, in a sandbox."));
        output_ = add("output", tr("The folder it makes"), lineField({}, "public"));
        publishTo_ = add("publishTo", tr("Publish into"), new PathField(PathField::Use::Folder, {}),
                         tr("Your web server's folder. Each deploy appears there as SITE/BRANCH."));
        root_ = add("root", tr("Build in"), lineField(qt(before_.root), tr("The top; or, say: apps/blog")));
        paths_ = add("paths", tr("Only for changes to"),
                     lineField(joined(before_.paths), tr("Any file; or, say: apps/blog, shared")));
    }

    [[nodiscard]] bool hosts() const { return backend_->currentText() == hosting_; }

    void showWhatApplies() {
        const Backend* known = context().session.state().backendNamed(backend_->backend());
        const bool checksOut = hosts() || (known && known->checksOut);
        const auto show = [this](bool visible, std::initializer_list<QWidget*> fields) {
            std::ranges::for_each(fields, [&](QWidget* field) { showField(field, visible); });
        };
        show(!textOf(repository_).empty() || before_.follow == true, {follow_});
        show(previews_->isChecked(), {previewTitles_});
        show(backend_->backend().empty() && !hosts(), {command_, publish_, folder_});
        show(hosts(), {build_, output_, publishTo_});
        show(editing_ || checksOut, {root_, paths_, url_});
    }

    /// Only what was changed, so that another operator's edit of something else survives.
    template <class T>
    static std::optional<T> ifChanged(T value, const T& before) {
        return value == before ? std::nullopt : std::make_optional<T>(std::move(value));
    }

    [[nodiscard]] bool followedBefore() const { return before_.follow.value_or(true); }

    [[nodiscard]] Command commandFor(const std::string& backend, std::optional<int> cap) const {
        const int chosen = overlap_->currentIndex();
        const auto overlap = chosen == 0 ? std::nullopt : std::optional(static_cast<Overlap>(chosen - 1));
        const SiteFields fields{
            .name = textOf(name_),
            .backend = ifChanged(backend, before_.backend),
            .cap = cap,
            .nightly = ifChanged(wordsOf(nightly_), before_.nightly),
            .branches = branches_->isModified() ? std::optional(wordsOf(branches_)) : std::nullopt,
            .repository = ifChanged(textOf(repository_), before_.repository),
            .follow = ifChanged(std::optional(follow_->isChecked()), std::optional(followedBefore())),
            .pushes = ifChanged(pushes_->isChecked(), before_.pushes),
            .production = ifChanged(textOf(production_), before_.production),
            .standby = ifChanged(textOf(standby_), before_.standby),
            .previews = ifChanged(previews_->isChecked(), before_.previews),
            .previewTitles = ifChanged(textOf(previewTitles_), before_.previewTitles),
            .teardown = ifChanged(wordsOf(teardown_), before_.teardown),
            .skipMarkers = ifChanged(phrasesOf(markers_), before_.skipMarkers),
            .team = ifChanged(textOf(team_), before_.team),
            .overlap = ifChanged(overlap, before_.overlap),
            .url = ifChanged(textOf(url_), before_.url),
            .autoRollback = ifChanged(autoRollback_->isChecked(), before_.autoRollback),
            .root = ifChanged(textOf(root_), before_.root),
            .paths = ifChanged(wordsOf(paths_), before_.paths),
            .require =
                rules_->require->isModified() ? std::optional(phrasesOf(rules_->require)) : std::nullopt,
            .after = ifChanged(textOf(rules_->after), before_.after),
            .approval = ifChanged(rules_->approval->isChecked(), before_.approval),
            .nightlyAt = ifChanged(textOf(rules_->nightlyAt), before_.nightlyAt),
            .zone = ifChanged(textOf(rules_->zone), before_.zone),
            .freeHeld = freeHeld_->isChecked()};
        LocalBackends local{.names = {backend}};
        if (backend_->backend().empty()) {
            local.publishers.assign(hosts() || !textOf(publish_).empty() ? 1 : 0, backend);
            local.addingNode = context().session.self().node;
        }
        return editing_ ? Command(EditSite{fields, local}) : Command(AddSite{fields, local});
    }

    void save() {
        const auto cap = numberOf(cap_);
        if (!cap) {
            showError(cap.error());
        } else if (hosts() &&
                   (textOf(repository_).empty() || textOf(output_).empty() || publishTo_->path().empty())) {
            showError(
                {Fault::Invalid,
                 "Give the repository, the folder that the build makes, and the folder to publish into."});
        } else if (!backend_->backend().empty()) {
            execute(commandFor(backend_->backend(), *cap));
        } else {
            // Tried first, so that a site that would be refused leaves headgate.toml alone.
            setBusy(true);
            context().session.preview(job, commandFor("local", *cap),
                                      [this, cap](const Result<Preview>& preview) {
                                          if (preview) {
                                              saveWithCommand(*cap);
                                          } else {
                                              showError(preview.error());
                                          }
                                      });
        }
    }

    void saveWithCommand(std::optional<int> cap) {
        const CommandSetup setup = hosts()
                                       ? CommandSetup{.run = textOf(build_),
                                                      .output = textOf(output_),
                                                      .publishTo = publishTo_->path()}
                                       : CommandSetup{textOf(command_), textOf(publish_), folder_->path()};
        const auto work = [setup, site = textOf(name_)](Workstation& workstation) {
            return workstation.provideCommand(setup, site);
        };
        context().session.local(job, work, [this, cap](const Result<std::string>& backend) {
            if (backend) {
                execute(commandFor(*backend, cap));
            } else {
                showError(backend.error());
            }
        });
    }

    bool editing_;
    Site before_;
    QLineEdit* name_;
    const QString hosting_ = tr("A git repository, a build command and a folder…");
    BackendField* backend_ = nullptr;
    QLineEdit* command_ = nullptr;
    QLineEdit* publish_ = nullptr;
    PathField* folder_ = nullptr;
    QLineEdit* build_ = nullptr;
    QLineEdit* output_ = nullptr;
    PathField* publishTo_ = nullptr;
    QLineEdit* root_ = nullptr;
    QLineEdit* paths_ = nullptr;
    QLineEdit* cap_;
    QLineEdit* branches_;
    QLineEdit* nightly_;
    QLineEdit* repository_;
    QLineEdit* production_;
    QLineEdit* standby_;
    QLineEdit* previewTitles_;
    QLineEdit* teardown_;
    QLineEdit* markers_;
    QLineEdit* url_;
    QCheckBox* autoRollback_;
    QCheckBox* pushes_;
    QCheckBox* follow_;
    QCheckBox* previews_;
    QLineEdit* team_;
    QComboBox* overlap_;
    std::optional<ProductionFields> rules_;
    QCheckBox* freeHeld_ = nullptr;
};

} // namespace

void openSite(ConsoleContext& context, const Site* site) {
    new SiteDialog(context, site);
}

void openRenameSite(ConsoleContext& context, const std::string& site) {
    auto* dialog = new FormDialog(context, "renameSiteDialog", QObject::tr("Rename %1").arg(qt(site)),
                                  QObject::tr("Rename"));
    auto* name = dialog->add("name", QObject::tr("New name"), lineField({}, qt(site)),
                             QObject::tr("Its history stays, and so does the name that its back end knows."));
    dialog->previews = false;
    const QCheckBox* freeHeld = addFreeHeld(dialog);
    dialog->present(
        [=]() -> Result<Command> { return RenameSite{site, textOf(name), "", freeHeld->isChecked()}; });
}

void openRemoveSite(ConsoleContext& context, const std::string& site) {
    auto* dialog = new FormDialog(context, "removeSiteDialog", QObject::tr("Remove %1").arg(qt(site)),
                                  QObject::tr("Remove site"));
    dialog->markDestructive(QObject::tr("Keep site"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [&context, site](const Preview&) {
        return QObject::tr("Headgate stops building it, and cancels what waits (%1). Its history stays, and "
                           "nothing is destroyed.")
            .arg(context.session.state().load(Scope::site(site)).waiting());
    };
    dialog->present([=]() -> Result<Command> { return RemoveSite{site, reason->reason()}; });
}

} // namespace headgate::ui
