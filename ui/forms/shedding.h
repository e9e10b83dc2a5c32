#pragma once

#include "models/core/base/text.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>

namespace headgate::ui {

/// Presents a dialog whose command may put a pool above its target, or doom trials. The preview lists the
/// instances that would be destroyed, and a box appears that must be ticked.
inline void presentWithShedding(FormDialog* dialog,
                                const std::function<Result<Command>(bool confirmed)>& compose,
                                const std::function<QString(const Preview&)>& describe) {
    auto* confirm =
        named(new QCheckBox, "confirmShedding", QObject::tr("Confirm that instances may be destroyed"));
    dialog->addWidget(confirm);
    dialog->showField(confirm, false);
    QObject::connect(dialog, &FormDialog::edited, confirm, [confirm] {
        confirm->setChecked(false);
        confirm->setEnabled(false); // Until the new list is shown.
    });
    dialog->describe = [=, shown = std::make_shared<std::vector<std::string>>()](const Preview& preview) {
        const auto& risks = preview.receipt.risks;
        std::vector<std::string> shed = preview.receipt.shed;
        shed.insert(shed.end(), risks.begin(), risks.end());
        // A tick is for the list that was on screen.
        if (std::exchange(*shown, shed) != shed) {
            confirm->setChecked(false);
        }
        confirm->setEnabled(true);
        confirm->setText(!risks.empty() ? QObject::tr("Destroy what is listed below")
                                        : QObject::tr("Destroy %1, as listed below")
                                              .arg(qt(counted(shed.size(), "unclaimed instance"))));
        dialog->showField(confirm, !shed.empty());
        return preview.receipt.shed.empty()
                   ? describe(preview)
                   : (describe(preview) + ' ' + QObject::tr("A pool would be above its target.")).trimmed();
    };
    dialog->submit = [=] {
        auto command = compose(confirm->isChecked());
        if (command) {
            dialog->execute(std::move(*command));
        } else {
            dialog->showError(command.error());
        }
    };
    dialog->present([compose] { return compose(true); });
}

} // namespace headgate::ui
