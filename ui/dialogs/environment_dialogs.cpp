#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/releases/rollback_target.h"
#include "models/core/state/repositories.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"

#include <QCheckBox>
#include <QRegularExpression>

#include <ranges>

namespace headgate::ui {

namespace {

/// One environment's part in a rollback of several.
struct PlannedRollback {
    std::string site;
    std::string branch;
    std::string from;
    Result<std::string> to;
};

std::vector<PlannedRollback> planRollbacks(const State& state, const Selection& selection) {
    std::vector<PlannedRollback> plan;
    const auto add = [&](const Site& site, const std::string& branch) {
        const auto to = defaultRollbackTarget(state, site, branch);
        const Environment* environment = environmentOf(state, site.id, branch);
        plan.push_back({site.name, branch,
                        shortCommit(environment ? environment->liveCommit() : "", "an unknown commit"),
                        to ? describeCommit(state, site.id, *to) : to});
    };
    for (const Id<Environment> id : selection.environments) {
        if (const Environment* environment = state.find(id)) {
            add(state.at(environment->site), environment->name);
        }
    }
    for (const std::string& name :
         selection.environments.empty() ? selection.sites : std::vector<std::string>()) {
        if (const Site* site = state.siteNamed(name)) {
            add(*site, productionBranchOf(state, *site));
        }
    }
    return plan;
}

/// Many are named on one line, so that those that do go back stay in view.
QStringList describeLeftOut(const std::vector<PlannedRollback>& stay) {
    constexpr std::size_t mostExplained = 2;
    QStringList lines;
    std::vector<std::string> names;
    for (const PlannedRollback& each : stay) {
        names.push_back(each.site + " · " + each.branch);
        if (stay.size() <= mostExplained) {
            lines << qt(fmt::format("{} is left out. {}", names.back(), each.to.error().message));
        }
    }
    if (stay.size() > mostExplained) {
        lines << QObject::tr(
                     "Left out: %1. Roll one of them back alone to see why, and to choose its commit.")
                     .arg(qt(listed(names)));
    }
    return lines;
}

} // namespace

void openRollbacks(ConsoleContext& context, const Selection& selection) {
    constexpr qsizetype mostLines = 500;
    auto plan = planRollbacks(context.session.state(), selection);
    std::vector<PlannedRollback> stay;
    std::ranges::copy_if(plan, std::back_inserter(stay),
                         [](const PlannedRollback& each) { return !each.to; });
    const std::size_t leftOut = std::erase_if(plan, [](const PlannedRollback& each) { return !each.to; });
    QStringList lines = describeLeftOut(stay);
    for (const PlannedRollback& each : plan | std::views::take(mostLines)) {
        lines << qt(
            fmt::format("{} · {} goes back to {}, from {}", each.site, each.branch, *each.to, each.from));
    }
    if (std::ssize(plan) > mostLines) {
        lines << QObject::tr("And %1 more.").arg(std::ssize(plan) - mostLines);
    }

    const QString environments = qt(counted(plan.size(), "environment"));
    auto* dialog = new FormDialog(context, "rollbacksDialog", QObject::tr("Roll back %1").arg(environments),
                                  QObject::tr("Roll back"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    dialog->previews = false;
    dialog->present([plan = std::move(plan), reason]() -> Result<Command> {
        if (plan.empty()) {
            return fail(Fault::Conflict, "None of them has a commit to go back to.");
        }
        Together all;
        for (const PlannedRollback& each : plan) {
            all.commands.emplace_back(Rollback{each.site, each.branch, std::nullopt, reason->reason()});
        }
        return all;
    });
    dialog->showEffect(
        QObject::tr("Takes %1 back, each to its own earlier commit, and pins each there.").arg(environments) +
            (leftOut > 0 ? QObject::tr(" It leaves out %1.").arg(leftOut) : QString()),
        leftOut > 0 ? Tone::Warning : Tone::Normal);
    dialog->showDetails(lines);
}

void openRollbackFrom(ConsoleContext& context, const std::string& commit) {
    auto* dialog = new FormDialog(context, "rollbackFromDialog", QObject::tr("Roll back from a commit"),
                                  QObject::tr("Roll back"));
    dialog->addText(
        QObject::tr("Each environment that is on it goes back to its own earlier commit. The commit is "
                    "rejected there, so that no rebuild brings it back."));
    auto* from = dialog->add("commit", QObject::tr("Commit"), lineField(qt(commit)));
    auto* scope =
        dialog->add("scope", QObject::tr("Where"), new ScopeField(context.session, Scope::all(), false));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    (commit.empty() ? static_cast<QWidget*>(from) : reason)->setFocus();
    dialog->previewsLive = false;
    dialog->describe = [](const Preview& preview) {
        // The summary is written for the audit log, which tells what has been done.
        return qt(preview.receipt.summary + '.').replace(QRegularExpression("^Rejected"), "Rejects");
    };
    dialog->succeeded = [&context](const Receipt& receipt) {
        if (receipt.rollout) {
            context.go({.page = "rollouts", .rollout = receipt.rollout});
        }
    };
    dialog->present([=]() -> Result<Command> {
        const auto where = scope->scope();
        HEADGATE_TRY(where);
        return RollbackFrom{textOf(from), *where, reason->reason()};
    });
}

void openTearDown(ConsoleContext& context, const std::vector<Id<Environment>>& environments) {
    const State& state = context.session.state();
    std::vector<TearDown> chosen;
    std::vector<std::string> names;
    for (const Id<Environment> id : environments) {
        chosen.push_back({state.at(state.at(id).site).name, state.at(id).name});
        names.push_back(chosen.back().site + " · " + chosen.back().branch);
    }
    auto* dialog =
        new FormDialog(context, "tearDownDialog",
                       QObject::tr("Tear down %1")
                           .arg(qt(names.size() == 1 ? names.front() : counted(names.size(), "environment"))),
                       QObject::tr("Tear down"));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    auto* done = dialog->addCheck("done", QObject::tr("It is gone already: only record that"));
    dialog->markDestructive(QObject::tr("Keep it"));
    dialog->describe = [done, all = qt(listed(names))](const Preview&) {
        return done->isChecked()
                   ? QObject::tr("Forgets %1, and destroys nothing.").arg(all)
                   : QObject::tr("Stops the builds of %1, and destroys what is deployed there.").arg(all);
    };
    dialog->present([=]() -> Result<Command> {
        Together all;
        for (const TearDown& each : chosen) {
            all.commands.emplace_back(TearDown{each.site, each.branch, reason->reason(), done->isChecked()});
        }
        return all;
    });
}

} // namespace headgate::ui
