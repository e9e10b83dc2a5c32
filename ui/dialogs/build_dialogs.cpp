#include "models/core/base/text.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

namespace headgate::ui {
namespace {

QString countOf(const std::vector<Build>& builds) {
    return builds.size() == 1 ? qt(label(builds.front().id)) : qt(counted(builds.size(), "build"));
}

QStringList targetsOf(const State& state, const std::vector<Build>& builds) {
    constexpr std::size_t mostListed = 200;
    QStringList lines;
    for (const Build& build : std::span(builds).first(std::min(builds.size(), mostListed))) {
        lines << qt(fmt::format("{}  {} · {}  ({})", label(build.id), state.siteNameOf(build),
                                describeWork(build), build.live() ? nameOf(build.state) : "has ended"));
    }
    if (builds.size() > mostListed) {
        lines << QObject::tr("And %1 more.").arg(builds.size() - mostListed);
    }
    return lines;
}

template <class Kind>
void askReasonAndPresent(FormDialog* dialog, const std::vector<Build>& builds,
                         ReasonField::Empty empty = ReasonField::Empty::Stays) {
    auto* reason =
        dialog->add("reason", QObject::tr("Reason"), new ReasonField(dialog->context().preferences, empty));
    dialog->succeeded = [reason](const Receipt&) { reason->remember(); };
    // The preview must list what is in the way before there is a reason, so it is lent one.
    dialog->submit = [=, ids = idsOf(builds)] { dialog->execute(Kind{ids, reason->reason()}); };
    dialog->present([ids = idsOf(builds)]() -> Result<Command> { return Kind{ids, "preview"}; });
}

} // namespace

std::vector<BuildId> idsOf(const std::vector<Build>& builds) {
    std::vector<BuildId> ids;
    std::ranges::transform(builds, std::back_inserter(ids), &Build::id);
    return ids;
}

void openRequestBuild(ConsoleContext& context, const std::vector<std::string>& chosen) {
    const auto& sites = context.session.state().all<Site>();
    const bool several = chosen.size() > 1;
    auto* dialog = new FormDialog(context, "requestDialog",
                                  several ? QObject::tr("Request builds of %1 sites").arg(chosen.size())
                                          : QObject::tr("Request a build"),
                                  QObject::tr("Request"));
    if (several) {
        dialog->addText(qt(listed(chosen)), Tone::Normal);
    }
    const std::string first = !chosen.empty()     ? chosen.front()
                              : sites.size() == 1 ? sites.begin()->second.name
                                                  : "";
    auto* site = dialog->add("site", QObject::tr("Site"), new SiteField(context.session, first));
    dialog->showField(site, !several);
    auto* branch = dialog->add("branch", QObject::tr("Branch"), lineField("main"));
    auto* commit = dialog->add("commit", QObject::tr("Commit"),
                               lineField({}, QObject::tr("The branch's head; or a hash")));
    if (!site->text().isEmpty()) {
        branch->setFocus();
        branch->selectAll();
    }
    dialog->describe = [several, forMany = dialog->describe](const Preview& preview) {
        if (several) {
            return forMany(preview);
        }
        const BuildView& view = preview.receipt.views.front();
        if (view.reasons.empty()) {
            return QObject::tr("Starts at once.");
        }
        return (view.build.requests > 1 ? QObject::tr("Joins %1, which waits: ").arg(qt(label(view.build.id)))
                                        : QObject::tr("It will wait: ")) +
               qt(view.reasons.front().text);
    };
    dialog->succeeded = [&context](const Receipt& receipt) {
        context.go({.page = "builds", .build = receipt.builds.front()});
    };
    dialog->present([=]() -> Result<Command> {
        if (textOf(site).empty()) {
            return fail(Fault::Invalid, "Name the site.");
        }
        return SubmitMany{several ? chosen : std::vector{textOf(site)}, textOf(branch), textOf(commit)};
    });
}

void openStartNow(ConsoleContext& context, const std::vector<Build>& builds) {
    auto* dialog = new FormDialog(context, "startNowDialog", QObject::tr("Start %1 now").arg(countOf(builds)),
                                  QObject::tr("Start now"));
    dialog->addText(targetsOf(context.session.state(), builds).mid(0, 3).join('\n'), Tone::Normal);
    dialog->addText(
        QObject::tr("This overrules every cap, gate and pause listed below, and then counts against them."));
    askReasonAndPresent<StartNow>(dialog, builds, ReasonField::Empty::SaysSo);
}

void openCancel(ConsoleContext& context, const std::vector<Build>& builds) {
    auto* dialog =
        new FormDialog(context, "cancelDialog", QObject::tr("Cancel %1").arg(countOf(builds)),
                       builds.size() == 1 ? QObject::tr("Cancel build") : QObject::tr("Cancel builds"));
    dialog->markDestructive(QObject::tr("Keep"));
    dialog->previews = false;
    dialog->showEffect(
        QObject::tr(
            "Cancels %1 waiting and stops %2 in progress. This cannot be undone, but builds can be retried.")
            .arg(std::ranges::count_if(builds, &Build::waiting))
            .arg(std::ranges::count_if(builds, &Build::inProgress)));
    dialog->showDetails(targetsOf(context.session.state(), builds));
    askReasonAndPresent<Cancel>(dialog, builds);
}

void openReleaseSlot(ConsoleContext& context, const std::vector<Build>& builds) {
    auto* dialog =
        new FormDialog(context, "releaseDialog", QObject::tr("Release the slot of %1").arg(countOf(builds)),
                       QObject::tr("Release"));
    dialog->markDestructive(QObject::tr("Keep waiting"));
    dialog->previews = false;
    dialog->showEffect(QObject::tr("Ends the build as an error without asking its back end, where it may "
                                   "still be running. Use this only when Cancel gets no answer."),
                       Tone::Warning);
    dialog->showDetails(targetsOf(context.session.state(), builds));
    askReasonAndPresent<ReleaseSlot>(dialog, builds);
}

} // namespace headgate::ui
