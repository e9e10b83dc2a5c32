
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/panels/load_chart.h"

#include <QSplitter>
#include <QTabWidget>

namespace headgate::ui {

namespace {

class SitesPage final : public Page {
public:
    explicit SitesPage(ConsoleContext& shared) : Page(shared, "sites", tr("Fleet")) {
        sites_.view->setEmptyText(tr("No site matches. Add one with its build command, or import a list."));
        auto* card = new Card(tr("Sites"));
        card->addControls({text_});
        card->addControls(buttons({{"addSite", tr("Add…")},
                                   {"editSite", tr("Edit…")},
                                   {"importSites", tr("Import…")},
                                   {"requestBuild", tr("Build…")},
                                   {"capSite", tr("Cap…")},
                                   {"pauseSite", tr("Pause…")},
                                   {"resumeSite", tr("Resume…")},
                                   {"drainSite", tr("Drain…")}}));
        card->addTable(sites_.view);
        teamView_->setEmptyText(
            tr("No team matches. Sites named parks/web and parks/maps are the team parks; so are the "
               "instances of an app, and any sites that are given a team."));
        auto* teams = new Card(tr("Teams"));
        teams->addControls({teamText_});
        teams->addControls(buttons({{"showTeamSites", tr("Sites")},
                                    {"showTeamBuilds", tr("Builds")},
                                    {"capTeam", tr("Cap…")},
                                    {"pauseTeam", tr("Pause…")},
                                    {"resumeTeam", tr("Resume…")},
                                    {"drainTeam", tr("Drain…")}}));
        teams->addTable(teamView_);

        tabs_->addTab(fleet_, tr("Environments"));
        tabs_->addTab(makeSplitter(Qt::Vertical, {card, chart_}, {5, 3}), tr("Queues"));
        tabs_->addTab(teams, tr("Teams"));
        tabs_->addTab(approvals_, tr("Approvals"));
        tabs_->setTabVisible(approvalsTab, false);
        teamText_->setPlaceholderText(tr("A team"));
        connect(teamText_, &QLineEdit::textChanged, this, &SitesPage::listTeams);
        setLayout(column({tabs_}));
        connect(tabs_, &QTabWidget::currentChanged, this, [this] {
            refresh();
            context.actions->updateEnabled();
        });
        connect(text_, &QLineEdit::textChanged, this, &SitesPage::filter);
        filter();
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        if (const auto* inner = qobject_cast<const Page*>(tabs_->currentWidget())) {
            return inner->selection(most);
        }
        if (tabs_->currentIndex() == queuesTab) {
            return selectionOf(sites_, most);
        }
        Selection selection;
        for (const std::int64_t id : teamView_->selectedIds(most)) {
            if (const TeamView* view = teams_->find(id)) {
                selection.teams.push_back(view->team.name);
            }
        }
        return selection;
    }

    [[nodiscard]] bool countsFailures() const override {
        return context.figures.cells().figures->failingSites > 0;
    }

    /// What needs a look: the sites that fail, and the commits that await approval.
    [[nodiscard]] int count() const override {
        return static_cast<int>(context.figures.cells().figures->failingSites) + approvals_->count();
    }

    void arrive(const Destination& destination) override {
        if (destination.intent == PageIntent::ShowTeams) {
            tabs_->setCurrentIndex(teamsTab);
            teamView_->setFocus();
        } else if (destination.intent != PageIntent::ShowFleet &&
                   (!destination.filter.isEmpty() || tabs_->currentIndex() == queuesTab)) {
            tabs_->setCurrentIndex(queuesTab);
            if (!destination.filter.isEmpty()) {
                text_->setText(destination.filter);
            }
            Page::arrive(destination);
        } else {
            tabs_->setCurrentIndex(fleetTab);
            fleet_->arrive(destination);
        }
    }

private:
    static constexpr int fleetTab = 0;
    static constexpr int queuesTab = 1;
    static constexpr int teamsTab = 2;
    static constexpr int approvalsTab = 3;

    void filter() {
        sites_.view->clearSelection();
        sites_.model->setFilter([text = foldCase(textOf(text_))](const CellContext& cells, const Site& site) {
            return !site.removed && (containsFolded(site.name, text) ||
                                     text == teamPrefix + cells.state.teamOf(site.id).name ||
                                     (text == "failing" && isFailing(cells.state, site)));
        });
    }

    /// A fleet may have a team for each site, so only the busiest and largest that match are listed.
    void listTeams() {
        const auto list = [text = foldCase(textOf(teamText_))](const State& state, Time) {
            constexpr std::size_t mostListed = 1000;
            std::vector<TeamView> views = teamViews(state, true);
            std::erase_if(views, [&](const TeamView& view) { return !containsFolded(view.team.name, text); });
            std::ranges::stable_sort(views, std::greater(), [](const TeamView& view) {
                return std::tuple(view.paused || !view.cap.inherited, view.team.load.waiting(),
                                  view.team.sites);
            });
            views.resize(std::min(views.size(), mostListed));
            return views;
        };
        context.session.analyse(listing_, list,
                                [this](const std::vector<TeamView>& views) { teams_->setRows(views); });
    }

    void refresh() override {
        if (const auto figures = context.figures.cells().figures;
            tabs_->currentIndex() == teamsTab && !listing_.busy() &&
            std::exchange(listed_, figures) != figures) {
            listTeams();
        }
        const bool approving = approvals_->listed() || tabs_->currentIndex() == approvalsTab;
        if (const QString title = tr("Approvals: %1").arg(approvals_->count());
            approving != tabs_->isTabVisible(approvalsTab) || title != tabs_->tabText(approvalsTab)) {
            tabs_->setTabText(approvalsTab, title);
            tabs_->setTabVisible(approvalsTab, approving);
        }
        const auto site = sites_.single();
        chart_->setSite(site ? std::optional(site->id) : std::nullopt);
    }

    Page* fleet_ = makeFleetPage(context);
    Page* approvals_ = makeApprovalsPage(context);
    QLineEdit* teamText_ = named(new QLineEdit, "teamFilter", tr("Filter the teams"));
    LatestJob listing_;
    ModelAndView<Site> sites_ = makeTable(siteTable(), "siteTable", tr("Sites"), siteMenu);
    ListModel<TeamView>* teams_ = new ListModel<TeamView>(context.figures, teamTable(), this);
    std::shared_ptr<const Figures> listed_;
    TableView* teamView_ =
        makeView(teams_, "teamTable", tr("Teams"),
                 {"showTeamSites", "showTeamBuilds", "capTeam", "pauseTeam", "resumeTeam", "drainTeam"});
    QTabWidget* tabs_ = named(new QTabWidget, "sitesTabs", tr("Fleet, queues or teams"));
    QLineEdit* text_ = makeFilter(tr("A name, or \"failing\""));
    LoadChart* chart_ = new LoadChart(context, "siteChart");
};

} // namespace

Page* makeSitesPage(ConsoleContext& context) {
    return new SitesPage(context);
}

} // namespace headgate::ui
