#include "models/core/base/commits.h"
#include "models/core/environments/results.h"
#include "models/core/insight/environment_views.h"
#include "models/core/releases/rollout_summary.h"
#include "models/core/releases/rollouts.h"
#include "models/core/state/repositories.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/widgets/labels.h"

#include <QAbstractItemView>
#include <QDesktopServices>
#include <QToolButton>
#include <QUrl>

#include <ranges>

namespace headgate::ui {

namespace {

class RollbackDialog final : public FormDialog {
public:
    RollbackDialog(ConsoleContext& context, const Site& site, const std::string& branch)
        : FormDialog(context, "rollbackDialog", tr("Roll back %1").arg(qt(site.name)), tr("Roll back")),
          site_(site) {
        add("branch", tr("Branch"), branch_);
        to_->view()->setMinimumWidth(620);
        to_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon); // A subject may be long.
        add("to", tr("To"), to_);
        add("openTarget", {}, link_)->setAccessibleName(link_->text());
        showField(link_, false);
        auto* reason =
            add("reason", tr("Reason"), new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
        for (const Environment* known : environmentsOf(context.session.state(), site.id)) {
            branch_->addItem(qt(known->name));
        }
        branch_->setCurrentText(
            qt(branch.empty() ? productionBranchOf(context.session.state(), site) : branch));
        connect(branch_, &QComboBox::currentIndexChanged, this, &RollbackDialog::offerBuilds);
        offerBuilds();
        reason->setFocus();
        describe = [this, &context](const Preview& preview) {
            const BuildView& view = preview.receipt.views.front();
            return (!view.build.republishes()
                        ? tr("Deploys %1 ahead of all other waiting builds, and pins the branch to it.")
                        : tr("Puts the kept deploy of %1 back without building, and pins the branch to it."))
                       .arg(qt(describeCommit(context.session.state(), view.build.site, view.build.commit))) +
                   presentTarget(view.build.commit) +
                   (view.reasons.empty() ? QString()
                                         : tr(" It must wait: %1.").arg(qt(view.reasons.front().text)));
        };
        succeeded = [&context](const Receipt& receipt) {
            if (const BuildView& view = receipt.views.front(); std::ranges::any_of(
                    view.reasons, [](const Reason& why) { return traitsOf(why.code).pause; })) {
                openStartNow(context, {view.build});
            }
        };
        present([this, reason]() -> Result<Command> {
            const BuildId chosen{to_->currentData().toLongLong()};
            return Rollback{site_.name, branch_->currentText().toStdString(),
                            chosen == BuildId{} ? std::nullopt : std::optional(chosen), reason->reason()};
        });
    }

private:
    [[nodiscard]] std::vector<DeploymentView> deployments() const {
        const State& state = context().session.state();
        const Environment* environment = environmentOf(state, site_.id, branch_->currentText().toStdString());
        return deploymentsOf(state, environment ? *environment : Environment{});
    }

    /// Offers the commit's link, and returns a sentence on who wrote it and how it did.
    QString presentTarget(const std::string& commit) {
        const std::vector<DeploymentView> all = deployments();
        const auto view = std::ranges::find_if(
            all, [&](const DeploymentView& each) { return isSameCommit(each.deployment.commit, commit); });
        address_ = view == all.end() ? QString() : qt(view->facts.link);
        showField(link_, !address_.isEmpty());
        if (view == all.end()) {
            return {};
        }
        const CheckVerdict verdict = view->deployment.verdict;
        return qt(fmt::format(
            " That commit {}{}, and {}.",
            view->facts.author.empty() ? "" : "is by " + view->facts.author + ", ",
            view->deployment.build == BuildId{}
                ? "was live when the site was imported"
                : "went live " + describeRelative(view->deployment.at, context().session.now()),
            verdict == CheckVerdict::Unchecked ? "was not checked"
                                               : fmt::format("its verdict was {}", nameOf(verdict))));
    }

    void offerBuilds() {
        to_->clear();
        to_->addItem(tr("What was live before the last deploy"));
        const State& state = context().session.state();
        std::set<std::string> offered{""};
        for (const DeploymentView& view : deployments()) {
            const Deployment& deployment = view.deployment;
            if (deployment.build != BuildId{} && offered.insert(deployment.commit).second) {
                to_->addItem(
                    qt(fmt::format("{}{}, {}{}{}", describeCommit(state, site_.id, deployment.commit),
                                   view.facts.author.empty() ? "" : " by " + view.facts.author,
                                   describeRelative(deployment.at, context().session.now()),
                                   deployment.verdict == CheckVerdict::Unchecked
                                       ? ""
                                       : fmt::format(", {}", nameOf(deployment.verdict)),
                                   view.live       ? " (live)"
                                   : view.rejected ? " (rejected)"
                                   : view.kept     ? " (kept)"
                                                   : "")),
                    qlonglong{deployment.build.value});
            }
        }
    }

    Site site_;
    QString address_; ///< This is the page of the commit that it would go back to.
    QComboBox* branch_ = new QComboBox;
    QComboBox* to_ = new QComboBox;
    QToolButton* link_ = plainButton("openTarget", tr("Open this commit in the browser"),
                                     [this] { QDesktopServices::openUrl(QUrl(address_)); });
};

/// Fills the box with the choices of sites, and returns the command for each.
std::vector<StartRollout> offerSites(QComboBox* whom, const State& state, const Selection& selection,
                                     bool outdated) {
    std::vector<StartRollout> choices;
    if (!selection.sites.empty()) {
        whom->addItem(QObject::tr("The selection: %1").arg(qt(counted(selection.sites.size(), "site"))));
        choices.push_back({.sites = selection.sites});
    }
    for (const std::string& team : selection.teams) {
        whom->addItem(QObject::tr("Every site of team %1").arg(qt(team)));
        choices.push_back({.team = team});
    }
    if (outdated) {
        whom->addItem(QObject::tr("Every site"));
        choices.emplace_back();
    }
    for (const auto& [id, app] : state.all<App>()) {
        whom->addItem(QObject::tr("Every instance of %1").arg(qt(app.name)));
        choices.push_back({.app = app.name});
        if (selection.app == id && selection.sites.empty()) {
            whom->setCurrentIndex(whom->count() - 1);
        }
    }
    return choices;
}

} // namespace

void openRollback(ConsoleContext& context, const Site& site, const std::string& branch) {
    new RollbackDialog(context, site, branch);
}

void openStartRollout(ConsoleContext& context, const Selection& selection, bool outdated) {
    const StartRollout usual;
    auto* dialog =
        new FormDialog(context, "rolloutDialog",
                       outdated ? QObject::tr("Rebuild what is outdated") : QObject::tr("Start a rollout"),
                       QObject::tr("Start rollout"));
    auto* whom = dialog->add("whom", QObject::tr("To"), new QComboBox);
    const std::vector<StartRollout> choices = offerSites(whom, context.session.state(), selection, outdated);
    auto* commit =
        dialog->add("commit", QObject::tr("Commit"), lineField({}, QObject::tr("Each branch's head")));
    auto* approve = dialog->addCheck("approve", QObject::tr("Approve that commit where it needs approval"));
    dialog->showField(approve, !outdated && context.session.state().releases().withConditions > 0);
    auto* waves =
        dialog->add("waves", QObject::tr("Waves"), lineField(qt(usual.waves)),
                    QObject::tr("How many sites each has reached. Any failure in the first halts it."));
    auto* bake =
        dialog->add("bake", QObject::tr("Between waves"), lineField(qt(headgate::describe(usual.bake))));
    auto* failures = dialog->add("maxFailures", QObject::tr("Failures allowed"),
                                 optionalNumberField({}, QObject::tr("The larger of 2 and 2 %")));
    auto* rate = dialog->add("rate", QObject::tr("Starts an hour"),
                             optionalNumberField({}, QObject::tr("As the redeploy gate allows")));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));
    dialog->showField(commit, !outdated);
    (outdated ? waves : commit)->setFocus();
    dialog->previewsLive = false;
    dialog->describe = [outdated](const Preview& preview) {
        const RolloutView& view = *preview.receipt.rolloutView;
        if (outdated) {
            return qt(fmt::format(
                "Builds the live commits of {} again, in {}.",
                counted(static_cast<std::size_t>(view.targets() - view.count(TargetState::PassedOver)),
                        "environment"),
                counted(view.waves.size(), "wave")));
        }
        return qt(fmt::format(
            "Takes {}: {} in {}.", view.title,
            counted(static_cast<std::size_t>(view.targets() - view.count(TargetState::PassedOver)), "site"),
            counted(view.waves.size(), "wave")));
    };
    dialog->succeeded = [&context](const Receipt& receipt) {
        context.go({.page = "rollouts", .rollout = receipt.rollout});
    };
    dialog->present([=]() -> Result<Command> {
        if (choices.empty()) {
            return fail(Fault::Invalid, "Select some sites first, or add an app.");
        }
        StartRollout command = choices.at(static_cast<std::size_t>(whom->currentIndex()));
        const auto between = parseDuration(textOf(bake), 0s);
        HEADGATE_TRY(between);
        HEADGATE_TRY(numberOf(failures));
        HEADGATE_TRY(numberOf(rate));
        command.outdated = outdated;
        command.approve = approve->isChecked();
        command.commit = textOf(commit);
        command.waves = textOf(waves);
        command.bake = *between;
        command.maxFailures = *numberOf(failures);
        command.rate = *numberOf(rate);
        command.reason = reason->reason();
        return command;
    });
}

void openSteerRollout(ConsoleContext& context, RolloutId rollout, RolloutAction action) {
    constexpr auto effects =
        spelled("No more of its builds start until it is resumed.",
                "It goes on. The failures so far no longer count against it.",
                "It ends, and each site stays as it is.", "It builds again where it failed, and goes on.",
                "Each site that it touched gets its earlier commit back, within the caps.");
    const QString verb = qt(capitalised(nameOf(action)));
    auto* dialog = new FormDialog(
        context, "steerRolloutDialog",
        QObject::tr("%1 the rollout of %2").arg(verb, qt(titleOf(context.session.state().at(rollout)))),
        QObject::tr("%1 rollout").arg(verb));
    dialog->addText(qt(effects.at(static_cast<std::size_t>(action))));
    auto* reason = dialog->add("reason", QObject::tr("Reason"), new ReasonField(context.preferences));
    dialog->describe = [](const Preview& preview) {
        return QObject::tr("If you go ahead: %1.").arg(qt(preview.receipt.summary));
    };
    if (action == RolloutAction::Cancel) {
        dialog->markDestructive(QObject::tr("Keep it"));
    }
    dialog->present([=]() -> Result<Command> { return SteerRollout{rollout, action, reason->reason()}; });
}

} // namespace headgate::ui
