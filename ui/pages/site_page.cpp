#include "models/core/environments/assessments.h"
#include "models/core/insight/release_views.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/panels/build_detail.h"

#include <QSplitter>
#include <QToolButton>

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
        finding_->setContentsMargins(15, 0, 10, 2);
        card_->body()->addWidget(finding_);
        card_->addTable(branches_.view);
        history_.view->setEmptyText(tr("It has had no builds."));
        auto* history = new Card(tr("History"));
        history->addControls(buttons(
            {{"retry", {}}, {"startNow", {}}, {"cancel", {}}, {"showSiteBuilds", tr("All its builds")}}));
        history->addTable(history_.view);
        setLayout(column({makeSplitter(Qt::Vertical, {card_, history, detail_}, {4, 4, 4})}));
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
            selection.environments = {branch->id};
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
            branches_.model->setFilter([id = site_](const CellContext&, const Environment& branch) {
                return branch.site == id && !branch.gone();
            });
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
            });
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
                          environment ? qt(environment->finding) : QString()};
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
