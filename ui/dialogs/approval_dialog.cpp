#include "models/core/base/commits.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QDesktopServices>
#include <QUrl>

namespace headgate::ui {

void openApprove(ConsoleContext& context, const ApprovalView& view) {
    constexpr std::size_t mostListed = 12;
    auto* dialog = new FormDialog(context, "approveDialog",
                                  QObject::tr("Approve %1 for %2 · %3")
                                      .arg(qt(shortCommit(view.commit)), qt(view.site), qt(view.branch)),
                                  QObject::tr("Approve"));
    if (view.ofFork) {
        dialog->addText(
            QObject::tr("It comes from a fork, and its code will run on your builders, without secrets."),
            Tone::Warning);
    } else {
        const std::size_t shown = std::min(view.commitsSince.size(), mostListed);
        dialog->addText(QObject::tr("Requested since the live commit, %1:")
                            .arg(qt(shortCommit(view.liveCommit, "of which there is none"))));
        dialog
            ->addText(qt(fmt::format("{}{}", fmt::join(std::span(view.commitsSince).first(shown), "\n"),
                                     shown < view.commitsSince.size()
                                         ? fmt::format("\nand {} more", view.commitsSince.size() - shown)
                                         : "")),
                      Tone::Normal)
            ->named("commitsSince");
    }
    if (!view.changesLink.empty()) {
        dialog->addButton("changes", QObject::tr("Show the changes"),
                          [link = view.changesLink] { QDesktopServices::openUrl(QUrl(qt(link))); });
    }
    auto* reason =
        dialog->add("reason", QObject::tr("Reason"), lineField({}, QObject::tr("What you have checked")));
    dialog->present(
        [=]() -> Result<Command> { return Approve{view.site, view.branch, view.commit, textOf(reason)}; });
}

} // namespace headgate::ui
