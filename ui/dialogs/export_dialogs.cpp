#include "models/core/base/text.h"
#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

namespace headgate::ui {
namespace {

/// A new name each time, so that Enter alone never replaces an earlier export.
PathField* addFile(FormDialog* dialog, const QString& stem, const QString& ending, const QString& hint) {
    const QString path =
        "~/" + stem + formatClock(dialog->context().session.now(), "-yyyyMMdd-HHmmss") + ending;
    return dialog->add("file", QObject::tr("Save as"), new PathField(PathField::Use::Save, path), hint);
}

void conclude(FormDialog* dialog, const Result<>& result, const std::string& path) {
    if (!result) {
        dialog->showError(result.error());
        return;
    }
    dialog->context().notices->say(QObject::tr("Saved %1").arg(qt(path)));
    dialog->accept();
}

} // namespace

void openExportBuilds(ConsoleContext& context, std::vector<BuildId> live, std::vector<Build> past) {
    auto* dialog = new FormDialog(
        context, "exportBuildsDialog",
        QObject::tr("Export %1").arg(qt(counted(live.size() + past.size(), "build"))), QObject::tr("Export"));
    auto* file =
        addFile(dialog, "builds", ".csv",
                QObject::tr("The builds that the list shows, as CSV. A file of that name is replaced."));
    const auto gather = [live = std::move(live), past = std::move(past)](const State& state, Time now) {
        auto views = std::make_shared<std::vector<BuildView>>();
        for (const BuildId id : live) {
            if (const Build* build = state.find(id)) {
                views->push_back(viewOf(state, *build, now));
            }
        }
        std::ranges::transform(past, std::back_inserter(*views),
                               [&](const Build& build) { return viewOf(state, build, now); });
        return views;
    };
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        context.session.analyse(dialog->job, gather, [=, &context, path = file->path()](const auto& views) {
            context.session.local(
                dialog->job, [=](Workstation& workstation) { return workstation.exportBuilds(*views, path); },
                [=](const Result<>& result) { conclude(dialog, result, path); });
        });
    };
    dialog->present();
}

void openExportTimeline(ConsoleContext& context) {
    auto* dialog = new FormDialog(context, "timelineDialog", QObject::tr("Export an incident timeline"),
                                  QObject::tr("Export"));
    dialog->addText(QObject::tr("What happened, who did what and why, and the peak figures."));
    auto* span = dialog->add("span", QObject::tr("The last"), new SpanField({}, "4 h"));
    auto* file = addFile(
        dialog, "incident", ".md",
        QObject::tr("Markdown or, for a name that ends in .csv, CSV. A file of that name is replaced."));
    dialog->submit = [=, &context] {
        const auto length = span->span();
        if (!length) {
            dialog->showError(length.error());
            return;
        }
        dialog->setBusy(true);
        const auto work = [&workstation = context.session.workstation(), to = context.session.now() + 2s,
                           length = **length, path = file->path()](History& history) {
            return std::make_shared<Result<>>(workstation.exportTimeline(history, to - length, to, path));
        };
        context.session.fetch(dialog->job, work, [=, path = file->path()](const auto& result) {
            conclude(dialog, result ? **result : Result<>(fail(result.error())), path);
        });
    };
    dialog->present();
}

} // namespace headgate::ui
