#include "models/ports/keychain.h"
#include "ui/context/notices.h"
#include "ui/dialogs/settings_dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/widgets/card.h"

#include <QPointer>
#include <QPushButton>

namespace headgate::ui {

void askForSecret(QWidget* parent, const QString& key, const QString& why,
                  const std::function<void(std::optional<std::string>)>& done) {
    auto* dialog = named(new QDialog(parent), "secretDialog", QObject::tr("A secret is needed"));
    dialog->setWindowTitle(dialog->accessibleName());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* field = named(secretField({}), "secret", key);
    auto* use = named(new QPushButton(QObject::tr("Use")), "accept", QObject::tr("Use"));
    auto* skip = named(new QPushButton(QObject::tr("Not now")), "reject", QObject::tr("Not now"));
    use->setDefault(true);
    auto* layout = column(
        {(new Label(QObject::tr("Type the %1").arg(key)))->strong(1.2)->wrapped(),
         (new Label(
              why + QObject::tr(" It is kept in memory only, so you will be asked again at the next start."),
              Tone::Muted))
             ->named("why")
             ->wrapped(),
         field},
        gap);
    layout->addLayout(row({nullptr, skip, use}));
    layout->setContentsMargins(22, 18, 22, 18);
    dialog->setLayout(layout);
    constexpr int width = 500;
    dialog->setFixedSize(width, layout->totalHeightForWidth(width));
    QObject::connect(use, &QPushButton::clicked, dialog, &QDialog::accept);
    QObject::connect(skip, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::finished, dialog, [done, field](int result) {
        done(result == QDialog::Accepted ? std::optional(field->text().toStdString()) : std::nullopt);
    });
    dialog->open();
}

void runTest(FormDialog* dialog, const std::function<Result<std::string>(Workstation&)>& test) {
    dialog->setBusy(true);
    dialog->showEffect(QObject::tr("Testing…"), Tone::Muted);
    dialog->context().session.remote(dialog->job, test, [dialog](const Result<std::string>& found) {
        dialog->setBusy(false);
        Q_EMIT dialog->edited();
        if (found) {
            dialog->showEffect(qt(*found));
        } else {
            dialog->showError(found.error());
        }
    });
}

void saveWithSecret(FormDialog* dialog, const std::function<Result<>(Workstation&)>& save,
                    const std::string& key, const std::string& secret, const Saved& saved) {
    ConsoleContext& context = dialog->context();
    if (const Lease& lease = context.session.state().lease;
        !secret.empty() && !key.starts_with(databaseKey("")) && lease.alive(context.session.now()) &&
        lease.holder.rank == Rank::Serve) {
        dialog->showError(
            {Fault::Conflict,
             fmt::format(
                 "Not saved: headgate serve on {} leads, and cannot read this desktop's keychain. In its "
                 "headgate.toml, name a variable or a file for the {}.",
                 lease.holder.host, key)});
        return;
    }
    dialog->setBusy(true);
    context.session.local(dialog->job, save, [=, &context](const Result<>& written) {
        if (!written) {
            dialog->showError(written.error());
            return;
        }
        context.notices->say(QObject::tr("Saved in headgate.toml"));
        if (!secret.empty()) {
            context.keychain.store(key, secret,
                                   [notices = QPointer(context.notices)](const Result<>& stored) {
                                       if (!stored && notices) {
                                           notices->say(qt(stored.error().message), Tone::Warning);
                                       }
                                   });
        }
        dialog->accept();
        saved();
    });
}

} // namespace headgate::ui
