#include "models/core/base/text.h"
#include "models/core/fleet/fleet_settings.h"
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

void openExportBuilds(ConsoleContext& context, std::vector<BuildId> listed, const BuildQuery& finished) {
    auto* dialog =
        new FormDialog(context, "exportBuildsDialog", QObject::tr("Export builds"), QObject::tr("Export"));
    auto* file = addFile(dialog, "builds", ".csv",
                         QObject::tr("All builds that match the filters, as CSV; of the finished, the latest "
                                     "%L1. A file of that name is replaced.")
                             .arg(finished.limit));
    const auto write = [=, &context](const std::shared_ptr<std::vector<BuildView>>& views) {
        context.session.local(
            dialog->job,
            [=, path = file->path()](Workstation& workstation) {
                return workstation.exportBuilds(*views, path);
            },
            [=](const Result<>& result) { conclude(dialog, result, file->path()); });
    };
    // The unfinished are read first, so that one that ends meanwhile is found among the finished.
    const auto unfinished = [listed = std::move(listed)](const State& state, Time now) {
        auto views = std::make_shared<std::map<BuildId, BuildView>>();
        for (const BuildId id : listed) {
            if (const Build* build = state.find(id)) {
                views->emplace(id, viewOf(state, *build, now));
            }
        }
        return views;
    };
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        context.session.analyse(dialog->job, unfinished, [=, &context](const auto& byId) {
            context.session.fetchSlowly(
                dialog->job,
                [=](History& history) {
                    for (const Build& build : history.finishedBuilds(finished)) {
                        byId->insert_or_assign(build.id, BuildView{build, build.siteName});
                    }
                    auto views = std::make_shared<std::vector<BuildView>>();
                    std::ranges::transform(*byId, std::back_inserter(*views),
                                           [](auto& entry) { return std::move(entry.second); });
                    return views;
                },
                [=](const auto& views) { views ? write(*views) : dialog->showError(views.error()); });
        });
    };
    dialog->present();
}

void openExportSettings(ConsoleContext& context) {
    auto* dialog = new FormDialog(context, "exportSettingsDialog", QObject::tr("Export the fleet's settings"),
                                  QObject::tr("Export"));
    auto* file = addFile(dialog, "fleet", ".toml",
                         QObject::tr("Sites, apps, limits, windows and schedules, as TOML. It holds no "
                                     "secret. A file of that name is replaced."));
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        context.session.local(
            dialog->job,
            [settings = fleetSettingsOf(context.session.state()), path = file->path()](
                Workstation& workstation) { return workstation.exportSettings(settings, path); },
            [=](const Result<>& result) { conclude(dialog, result, file->path()); });
    };
    dialog->present();
}

void openExportUsage(ConsoleContext& context, const std::vector<UsageRow>& rows, UsageBy by) {
    auto* dialog =
        new FormDialog(context, "exportUsageDialog",
                       QObject::tr("Export the usage by %1").arg(qt(nameOf(by))), QObject::tr("Export"));
    auto* file = addFile(dialog, "usage", ".csv", QObject::tr("As CSV. A file of that name is replaced."));
    dialog->submit = [=, &context] {
        dialog->setBusy(true);
        context.session.local(
            dialog->job,
            [=, path = file->path()](Workstation& workstation) {
                return workstation.exportUsage(rows, by, path);
            },
            [=](const Result<>& result) { conclude(dialog, result, file->path()); });
    };
    dialog->present();
}

void openExportTimeline(ConsoleContext& context, std::optional<std::pair<Time, Time>> given) {
    auto* dialog = new FormDialog(context, "timelineDialog", QObject::tr("Export an incident report"),
                                  QObject::tr("Export"));
    dialog->addText(
        QObject::tr("The cause, who waited and how long, who did what and why, and what followed."));
    auto* span = dialog->add("span", QObject::tr("Covering"), new SpanField({}, "4 h"));
    auto* until = dialog->add("until", QObject::tr("Up to"),
                              lineField({}, QObject::tr("Now; or such as 2026-12-30 14:00")));
    if (given) {
        span->setEditText(QObject::tr("%1 min").arg((given->second - given->first) / 1min + 1));
        until->setText(formatClock(given->second + 1min, "yyyy-MM-dd HH:mm"));
    }
    auto* file = addFile(
        dialog, "incident", ".md",
        QObject::tr("Markdown or, for a name that ends in .csv, CSV. A file of that name is replaced."));
    dialog->submit = [=, &context] {
        const auto length = span->span();
        const auto end =
            textOf(until).empty() ? std::optional(context.session.now() + 2s) : parseClock(until->text());
        if (!length || !end) {
            dialog->showError(length ? Error{Fault::Invalid, "Write the end as 2026-12-30 14:00."}
                                     : length.error());
            return;
        }
        dialog->setBusy(true);
        const auto work = [&workstation = context.session.workstation(), from = *end - **length,
                           to = std::min(*end, context.session.now() + 2s),
                           path = file->path()](History& history) {
            return std::make_shared<Result<>>(from < to
                                                  ? workstation.exportTimeline(history, from, to, path)
                                                  : fail(Fault::Invalid, "That time has not come yet."));
        };
        context.session.fetchSlowly(dialog->job, work, [=, path = file->path()](const auto& result) {
            conclude(dialog, result ? **result : Result<>(fail(result.error())), path);
        });
    };
    dialog->present();
}

} // namespace headgate::ui
