#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/shedding.h"

#include <QProgressBar>

namespace headgate::ui {
namespace {

QString optionalColumnsOfSites() {
    QStringList names{"cap"};
    FieldTable<Site>::forEach(
        [&](const StoredField& declared, auto, auto) { names << qt(declared.field.name); });
    return names.join(", ");
}

class ImportDialog final : public FormDialog {
public:
    ImportDialog(ConsoleContext& context, ImportKind kind, std::shared_ptr<const Import> rows)
        : FormDialog(context, "importDialog", tr("Import %1").arg(qt(nameOf(kind))), tr("Import")),
          kind_(kind),
          progress_(named(new QProgressBar, "progress", tr("Progress"))) {
        file_ = add(
            "file", tr("CSV file"),
            new PathField(PathField::Use::Open, {}, tr("Tables (*.csv *.tsv *.txt);;All files (*)")),
            kind == ImportKind::Sites
                ? tr("Columns: name, and optionally %1.").arg(optionalColumnsOfSites())
                : tr("Columns: name and app, and optionally branch, status, created_at, last_deployed_at, "
                     "next_redeploy_at, trial, beta, live_commit and team. With no status an instance is "
                     "claimed."));
        showField(file_, !rows);
        addApps_ = addCheck("addApps", tr("Add the apps that are not known yet"), rows != nullptr);
        showField(addApps_, kind == ImportKind::Instances);
        progress_->setTextVisible(false);
        addWidget(progress_);
        showField(progress_, false);
        if (rows) {
            import_ = std::move(rows);
        }

        typing_.setSingleShot(true);
        typing_.callOnTimeout(this, [this] { read(); });
        connect(file_->line(), &QLineEdit::textChanged, this, [this] {
            job.drop();
            import_ = fail(Fault::Invalid, "Reading the file…");
            typing_.start(300ms);
        });
        watching_.callOnTimeout(this, [this] { progress_->setValue(*percent_); });
        context.session.local(
            readingConfig_, [](Workstation& workstation) { return workstation.config(); },
            [this](const Result<Config>& config) {
                localBackends_ = config ? config->localBackends() : LocalBackends();
                refreshPreview();
            });
        connect(this, &FormDialog::busyChanged, this, [this](bool busy) { showProgress(busy, 0); });

        previewsLive = false;
        presentWithShedding(
            this, [this](bool confirmed) { return compose(confirmed); },
            [this](const Preview& preview) {
                QString text = qt(preview.receipt.summary).replace("Imported", "Would import") + '.';
                for (const std::string& note : (*import_)->notes) {
                    text += '\n' + qt(note);
                }
                return text;
            });
    }

private:
    /// A maximum of 0 shows work whose length is not known.
    void showProgress(bool shown, int maximum) {
        progress_->setRange(0, maximum);
        showField(progress_, shown);
    }

    void read() {
        percent_ = std::make_shared<std::atomic<int>>(0);
        showProgress(true, 100);
        watching_.start(50ms);
        const auto work = [kind = kind_, path = file_->path(), percent = percent_](Workstation& workstation) {
            return workstation.readImport(kind, path, [&](std::size_t done, std::size_t total) {
                *percent = static_cast<int>(100 * done / total);
            });
        };
        context().session.local(job, work, [this](Result<Import> import) {
            watching_.stop();
            showProgress(false, 100);
            if (import) {
                import_ = std::make_shared<const Import>(std::move(*import));
            } else {
                import_ = fail(import.error());
            }
            Q_EMIT edited();
        });
    }

    [[nodiscard]] Result<Command> compose(bool confirmed) const {
        HEADGATE_TRY(import_);
        return (*import_)->command({addApps_->isChecked(), confirmed, localBackends_});
    }

    ImportKind kind_;
    PathField* file_;
    QCheckBox* addApps_;
    QProgressBar* progress_;
    Result<std::shared_ptr<const Import>> import_ =
        fail(Fault::Invalid, "Choose a file, and this shows what would change.");
    LocalBackends localBackends_;
    std::shared_ptr<std::atomic<int>> percent_;
    QTimer typing_;
    QTimer watching_;
    LatestJob readingConfig_;
};

} // namespace

void openImport(ConsoleContext& context, ImportKind kind, std::shared_ptr<const Import> rows) {
    new ImportDialog(context, kind, std::move(rows));
}

} // namespace headgate::ui
