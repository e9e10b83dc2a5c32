#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {
namespace {

/// Shows how a file of settings differs from the fleet, and then applies it.
class ApplyDialog final : public FormDialog {
public:
    explicit ApplyDialog(ConsoleContext& context)
        : FormDialog(context, "applyDialog", tr("Apply a file of settings"), tr("Apply")) {
        file_ = add("file", tr("TOML file"),
                    new PathField(PathField::Use::Open, {}, tr("Settings (*.toml);;All files (*)")),
                    tr("As Export settings writes it. A key that it leaves out goes back to its default."));
        prune_ = addCheck("prune", tr("Also remove what the file lacks"));
        reason_ = add("reason", tr("Reason"), new ReasonField(context.preferences));
        confirm_ =
            named(new QCheckBox(tr("Apply it despite the cautions")), "confirm", tr("Confirm the cautions"));
        addWidget(confirm_);
        showField(confirm_, false);

        typing_.setSingleShot(true);
        typing_.callOnTimeout(this, [this] { read(); });
        connect(file_->line(), &QLineEdit::textChanged, this, [this] {
            job.drop();
            read_ = fail(Fault::Invalid, "Reading the file…");
            typing_.start(300ms);
        });

        previewsLive = false;
        describe = [this](const Preview& preview) {
            // A tick holds only for the cautions that were in view when it was made.
            if (std::exchange(risks_, preview.receipt.risks) != risks_) {
                confirm_->setChecked(false);
            }
            showField(confirm_, !risks_.empty());
            return qt(preview.receipt.summary).replace("Applied", "Would apply") + '.' +
                   (risks_.empty() ? QString() : tr(" Cautions, listed last: %1.").arg(risks_.size()));
        };
        submit = [this] { apply(); };
        // The preview is always confirmed, so that it lists the cautions instead of refusing.
        present([this] { return compose(true); });
    }

private:
    void read() {
        const auto work = [path = file_->path()](Workstation& workstation) -> Result<Apply> {
            auto settings = workstation.readSettings(path);
            HEADGATE_TRY(settings);
            const auto config = workstation.config();
            return Apply{.wanted = std::move(*settings),
                         .localBackends = config ? config->localBackends() : LocalBackends()};
        };
        context().session.local(job, work, [this](Result<Apply> read) {
            read_ = std::move(read);
            Q_EMIT edited();
        });
    }

    [[nodiscard]] Result<Command> compose(bool confirmed) const {
        HEADGATE_TRY(read_);
        Apply command = *read_;
        command.prune = prune_->isChecked();
        command.confirmed = confirmed;
        command.reason = reason_->reason();
        return Command(std::move(command));
    }

    void apply() {
        if (!risks_.empty() && !confirm_->isChecked()) {
            showError({Fault::Conflict, "Read the cautions, and tick the box to apply it all the same."});
        } else if (auto command = compose(confirm_->isChecked())) {
            execute(std::move(*command));
        } else {
            showError(command.error());
        }
    }

    PathField* file_;
    QCheckBox* prune_;
    ReasonField* reason_;
    QCheckBox* confirm_;
    Result<Apply> read_ = fail(Fault::Invalid, "Choose a file, and this shows what would change.");
    std::vector<std::string> risks_;
    QTimer typing_;
};

} // namespace

void openApply(ConsoleContext& context) {
    new ApplyDialog(context);
}

} // namespace headgate::ui
