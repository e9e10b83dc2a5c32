#include "models/core/environments/assessments.h"
#include "models/core/insight/release_views.h"
#include "models/core/insight/site_rules.h"
#include "models/core/state/repositories.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/panels/build_detail.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/theme.h"

#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>

#include <cmath>
#include <ranges>

namespace headgate::ui {

namespace {

class SitePage final : public Page {
public:
    explicit SitePage(ConsoleContext& shared) : Page(shared, "site", tr("Site")) {
        branches_.view->setEmptyText(tr("Nothing has been deployed to it yet. Ctrl+N requests a build."));
        card_->addControls(buttons({{"requestBuild", tr("Build…")}, {"rollBack", {}}}) << endPin_);
        card_->addControls(buttons({{"capSite", tr("Cap…")},
                                    {"siteTimeout", tr("Time-out…")},
                                    {"showVariables", {}},
                                    {"editSite", tr("Edit…")}})
                           << pause_ << resume_);
        facts_->setContentsMargins(15, 0, 10, 2);
        card_->body()->addWidget(facts_);
        for (Label* line : {rules_, holds_}) {
            line->setContentsMargins(15, 0, 10, 2);
            card_->body()->addWidget(line);
        }
        card_->body()->setSpacing(2);
        finding_->setContentsMargins(15, 0, 10, 2);
        card_->body()->addWidget(finding_);
        card_->addTable(branches_.view);
        history_.view->setEmptyText(tr("It has had no builds."));
        auto* history = new Card(tr("History"));
        history->addControls(buttons(
            {{"retry", {}}, {"startNow", {}}, {"cancel", {}}, {"showSiteBuilds", tr("All its builds")}}));
        history->addTable(history_.view);
        auto* durations = new Card(tr("How long its deploys took, oldest first"));
        durations->body()->addWidget(durations_, 1);
        pushes_.view->setEmptyText(tr("No push of its repository has arrived."));
        auto* pushes = new Card(tr("Pushes to its repository, and what came of each"));
        pushes->addTable(pushes_.view);
        auto* tabs = named(new QTabWidget, "siteTabs", tr("History, durations or pushes"));
        tabs->addTab(history, tr("History"));
        tabs->addTab(durations, tr("Durations"));
        tabs->addTab(pushes, tr("Pushes"));
        connect(tabs, &QTabWidget::currentChanged, this, &SitePage::reload);
        setLayout(column({makeSplitter(Qt::Vertical, {card_, tabs, detail_}, {4, 4, 3})}));
        detail_->hide();
    }

    [[nodiscard]] bool listed() const override { return false; }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        const State& state = context.session.state();
        const Site* site = state.find(site_);
        if (!site || site->removed) {
            return {};
        }
        const auto shown = history_.view->selectedCount() == 0 ? buildToShow(*site) : std::nullopt;
        Selection selection = selectionOf(shown ? std::vector{*shown} : history_.selected(most));
        selection.sites = {site->name};
        if (const auto branch = branches_.single();
            branch && (lastUsed() == branches_.view || selection.branch.empty())) {
            selection.branch = branch->name;
            if (state.find(branch->id)) {
                selection.environments = {branch->id};
            }
        }
        if (const auto push = pushes_.view->isVisible() ? pushes_.single() : std::nullopt) {
            selection.commit = push->after;
        }
        for (const Control* control : state.controlsOn(Scope::site(site->name))) {
            if (control->kind() == ControlKind::Pin &&
                (selection.branch.empty() || control->get<effect::Pin>().branch == selection.branch)) {
                selection.controls.push_back(*control);
            }
        }
        return selection;
    }

    void arrive(const Destination& destination) override {
        if (const Site* site = context.session.state().siteNamed(destination.site);
            site && std::exchange(site_, site->id) != site->id) {
            branches_.view->clearSelection();
            history_.view->clearSelection();
            awaited_.clear();
            listBranches();
            history_.model->setFilter(
                [id = site_](const CellContext&, const Build& build) { return build.site == id; });
            reload();
            refresh();
        }
        Page::arrive(destination);
        context.actions->updateEnabled();
    }

private:
    void reload() override {
        context.session.fetch(
            fetching_,
            [id = site_](History& history) {
                return history.finishedBuilds({.filter = {.site = id}, .limit = 200});
            },
            [this](const Result<std::vector<Build>>& builds) {
                history_.model->addPast(builds.value_or(std::vector<Build>()));
                drawDurations(builds.value_or(std::vector<Build>()));
            });
        const Site* site = context.session.state().find(site_);
        const Repository* repository = site ? knownRepositoryOf(context.session.state(), *site) : nullptr;
        const Id<Repository> id = repository ? repository->id : Id<Repository>{};
        pushes_.model->setFilter(
            [id](const CellContext&, const Delivery& push) { return push.repositoryId == id; });
        context.session.fetch(
            fetchingPushes_,
            [id](History& history) { return history.deliveries({.limit = 100, .repository = id}); },
            [this](const Result<std::vector<Delivery>>& pushes) {
                pushes_.model->addPast(pushes.value_or(std::vector<Delivery>()));
            });
    }

    void drawDurations(const std::vector<Build>& newestFirst) {
        constexpr qsizetype mostBars = 60;
        BarChart::Content content{
            .sets = {{tr("Usual"), [] { return theme().inProgress; }},
                     {tr("Slow"), [] { return theme().warning; }}},
            .format = [](double seconds) { return qt(describe(Duration(std::llround(seconds * 1000)))); }};
        for (const Build& build : newestFirst) {
            if (build.state == BuildState::Success && build.startedAt && traitsOf(build.action).deploys &&
                !build.republishes() && content.barNames.size() < mostBars) {
                const double took = (*build.finishedAt - *build.startedAt) / std::chrono::duration<double>(1);
                content.barNames.prepend(qt(label(build.id) + " · " + build.branch + '\n') +
                                         exactTime(*build.finishedAt));
                content.sets[0].values.prepend(wasSlow(build) ? 0 : took);
                content.sets[1].values.prepend(wasSlow(build) ? took : 0);
            }
        }
        for (qsizetype bar = 0; bar < content.barNames.size(); bar += (content.barNames.size() + 4) / 5) {
            content.ticks.push_back({static_cast<double>(bar), content.barNames[bar].section(' ', 0, 0)});
        }
        durations_->setContent(std::move(content));
    }

    /// A branch whose first build is unfinished has no environment yet. It gets a row under the negative of
    /// that build's id.
    void listBranches() {
        branches_.model->setFilter([id = site_](const CellContext&, const Environment& branch) {
            return branch.site == id && !branch.gone();
        });
        branches_.model->addPast(awaited_);
    }

    void noteAwaitedBranches(const Site& site) {
        constexpr std::size_t mostListed = 50;
        const State& state = context.session.state();
        std::map<std::string, Environment> found;
        std::size_t looked = 0;
        visitUnfinished(state, {.site = site.id}, {}, [&](const Build& build) {
            if (build.action == Action::Deploy && !environmentOf(state, site.id, build.branch)) {
                found[build.branch] = {
                    .id = {-build.id.value}, .site = site.id, .name = build.branch, .fate = Fate::Owed};
            }
            return ++looked < mostListed;
        });
        std::vector<Environment> awaited;
        std::ranges::copy(found | std::views::values, std::back_inserter(awaited));
        if (std::exchange(awaited_, awaited) != awaited) {
            listBranches();
        }
    }

    /// The selected build. Failing that, of the selected or the production branch: the one that waits, or by
    /// which it is failing. Failing that, the one that has waited longest.
    [[nodiscard]] std::optional<Build> buildToShow(const Site& site) const {
        if (history_.view->selectedCount() > 0) {
            return history_.single();
        }
        const State& state = context.session.state();
        const auto chosen = branches_.single();
        const std::string name = chosen ? chosen->name : productionBranchOf(state, site);
        const Build* shown = nullptr;
        if (const auto waiting = state.queue(site.id).waitingOn(name, Action::Deploy)) {
            shown = &state.at(*waiting);
        } else if (const Environment* branch = environmentOf(state, site.id, name);
                   branch && branch->failing()) {
            shown = history_.model->find(branch->failedBuild->value);
        } else if (!chosen) {
            shown = oldestWaiting(state, site.id);
        }
        return shown ? std::optional(*shown) : std::nullopt;
    }

    /// Shows the address of the selected or the production branch, and what its checks last saw.
    void showFinding(const Site& site) {
        const State& state = context.session.state();
        const auto chosen = branches_.single();
        const std::string name = chosen ? chosen->name : productionBranchOf(state, site);
        const Environment* environment = environmentOf(state, site.id, name);
        QStringList parts{qt(addressOf(state, site, name)),
                          environment && !environment->finding.empty()
                              ? tr("The last check, %1").arg(qt(environment->finding))
                              : QString()};
        parts.removeAll(QString());
        finding_->setText(parts.join(" · "));
        finding_->setTone(environment && environment->verdict() > CheckVerdict::Good ? Tone::Warning
                                                                                     : Tone::Muted);
        finding_->setVisible(!parts.isEmpty());
        branches_.view->setColumnHidden(verdictColumn, state.all<Check>().empty());
    }

    void refresh() override {
        const State& state = context.session.state();
        const Site* site = state.find(site_);
        if (!site) {
            facts_->setText(tr("This site has been removed."));
            return;
        }
        const SiteView view = viewOf(state, *site);
        card_->title()->setText(qt(site->name));
        facts_->setText(qt((view.paused ? "paused · " : "") + factsOf(view)));
        facts_->setTone(view.paused || siteCap(state, *site) == 0 ? Tone::Warning : Tone::Muted);
        rules_->setText(qt(describePushRules(state, *site)));
        holds_->setText(
            qt(fmt::format("{}", fmt::join(describeHoldsOn(state, *site, context.session.now()), " · "))));
        holds_->setVisible(!holds_->text().isEmpty());
        noteAwaitedBranches(*site);
        showFinding(*site);
        pause_->setVisible(!view.paused);
        resume_->setVisible(view.paused);
        endPin_->setVisible(!selection(1).controls.empty());
        const auto build = buildToShow(*site);
        detail_->setVisible(build.has_value());
        if (build) {
            detail_->setBuild(*build);
        }
    }

    ModelAndView<Environment> branches_ =
        makeTable(branchTable(), "branchTable", tr("Branches"),
                  {"rollBack", "rollBackFrom", "approve", "createHook", "openAddress", "checkNow",
                   "openCommit", "requestBuild", "endControl", "tearDown"});
    ModelAndView<Build> history_ =
        makeTable(siteHistoryTable(), "siteHistoryTable", tr("History"), buildMenu);
    Card* card_ = new Card(tr("Site"));
    Label* facts_ = (new Label({}, Tone::Muted))->named("siteFacts")->elided();
    Label* rules_ = (new Label({}, Tone::Muted))->named("siteRules")->elided();
    Label* holds_ = (new Label({}, Tone::Warning))->named("siteHolds")->elided();
    ModelAndView<Delivery> pushes_ =
        makeTable(deliveryTable(&site_), "sitePushTable", tr("Pushes"), {"followCommit"});
    BarChart* durations_ = named(new BarChart, "siteDurations", tr("How long its deploys took"));
    std::vector<Environment> awaited_;
    LatestJob fetchingPushes_;
    Label* finding_ = (new Label({}, Tone::Muted))->named("siteFinding")->elided();
    QToolButton* endPin_ = context.actions->button("endControl", tr("End pin…"));
    QToolButton* pause_ = context.actions->button("pauseSite", tr("Pause…"));
    QToolButton* resume_ = context.actions->button("resumeSite", tr("Resume…"));
    BuildDetail* detail_ = new BuildDetail(context);
    SiteId site_;
    LatestJob fetching_;
};

} // namespace

Page* makeSitePage(ConsoleContext& context) {
    return new SitePage(context);
}

} // namespace headgate::ui
