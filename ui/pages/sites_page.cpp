
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/panels/load_chart.h"

#include <QSplitter>
#include <QTabWidget>

namespace headgate::ui {

namespace {

class SitesPage final : public Page {
public:
    explicit SitesPage(ConsoleContext& shared) : Page(shared, "sites", tr("Sites")) {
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
            tr("Every site stands alone. Sites named parks/web and parks/maps are the team parks; so are the "
               "instances of an app, and any sites that are given a team."));
        auto* teams = new Card(tr("Teams"));
        teams->addControls(buttons({{"showTeamSites", tr("Sites")},
                                    {"showTeamBuilds", tr("Builds")},
                                    {"capTeam", tr("Cap…")},
                                    {"pauseTeam", tr("Pause…")},
                                    {"resumeTeam", tr("Resume…")},
                                    {"drainTeam", tr("Drain…")}}));
        teams->addTable(teamView_);

        tabs_->addTab(fleet_, tr("Fleet"));
        tabs_->addTab(makeSplitter(Qt::Vertical, {card, chart_}, {5, 3}), tr("Queues"));
        tabs_->addTab(teams, tr("Teams"));
        setLayout(column({tabs_}));
        connect(tabs_, &QTabWidget::currentChanged, this, [this] {
            refresh();
            context.actions->updateEnabled();
        });
        connect(text_, &QLineEdit::textChanged, this, &SitesPage::filter);
        filter();
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        if (tabs_->currentIndex() == fleetTab) {
            return fleet_->selection(most);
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

    void filter() {
        sites_.view->clearSelection();
        sites_.model->setFilter([text = foldCase(textOf(text_))](const CellContext& cells, const Site& site) {
            return !site.removed && (containsFolded(site.name, text) ||
                                     text == teamPrefix + cells.state.teamOf(site.id).name ||
                                     (text == "failing" && isFailing(cells.state, site)));
        });
    }

    void refresh() override {
        if (const auto figures = context.figures.cells().figures;
            tabs_->currentIndex() == teamsTab && std::exchange(listed_, figures) != figures) {
            teams_->setRows(figures->teams);
        }
        const auto site = sites_.single();
        chart_->setSite(site ? std::optional(site->id) : std::nullopt);
    }

    Page* fleet_ = makeFleetPage(context);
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
