#include "models/core/base/containers.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/pages.h"
#include "ui/panels/banner.h"
#include "ui/panels/builder_lanes.h"
#include "ui/panels/under_way.h"
#include "ui/panels/welcome.h"
#include "ui/widgets/tile.h"

#include <QSplitter>
#include <QStackedLayout>

namespace headgate::ui {

namespace {

class OverviewPage final : public Page {
public:
    explicit OverviewPage(ConsoleContext& shared) : Page(shared, "overview", tr("Overview")) {
        auto* charts = row({new BuilderLanes(context, "overviewLanes", 15min), underWay_}, gap);
        charts->setStretch(0, 4);
        charts->setStretch(1, 3);

        auto* board = column({banner_}, gap);
        board->addLayout(row({inProgress_, queued_, pending_, oldest_, toLive_, failed_}, gap));
        board->addWidget(makeSplitter(Qt::Vertical, {holding(charts), makeTables()}, {9, 12}), 1);
        faces_->addWidget(holding(board));
        faces_->addWidget(makeWelcome(context));
        setLayout(faces_);
        for (const auto& [tile, filter] :
             {std::pair{inProgress_, "in-progress"}, {queued_, "queued"}, {pending_, "pending"}}) {
            tile->leadTo([this, state = filter] { context.go({.page = "builds", .filter = state}); });
        }
        oldest_->leadTo([this] {
            const Build* oldest = oldestWaiting(context.session.state());
            context.go({.page = "builds",
                        .build = oldest ? std::optional(oldest->id) : std::nullopt,
                        .filter = "waiting"});
        });
        toLive_->leadTo([this] {
            const Time now = context.session.now();
            context.go({.page = "builds", .filter = "push", .span = std::pair(now - 1h, now)});
        });
        failed_->leadTo([this] {
            context.go(context.figures.cells().figures->failingSites > 0 &&
                               context.session.state().releases().failingBy.empty()
                           ? Destination{.page = "sites", .filter = "failing"}
                           : Destination{"failures"});
        });
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        return pressureView_->selectedCount() > 0 ? selectedOwners(most)
                                                  : selectionOf(waiting_.selected(most));
    }

    void arrive(const Destination& destination) override {
        Page::arrive(destination);
        if (destination.intent == PageIntent::ActOnBanner) {
            banner_->act();
        }
    }

private:
    [[nodiscard]] Selection selectedOwners(std::size_t most) const {
        Selection selection;
        for (const std::int64_t id : pressureView_->selectedIds(most)) {
            const PressureRow* row = pressure_->find(id);
            if (row && row->isSite() && context.session.state().siteNamed(row->name)) {
                selection.sites.push_back(row->name);
                selection.current = id == pressureView_->currentId() ? row->name : selection.current;
            } else if (row && row->kind == PressureRow::Kind::Team) {
                selection.teams.push_back(row->name);
            }
        }
        return selection;
    }

    void open(const PressureRow& row) {
        using Kind = PressureRow::Kind;
        context.go(row.isSite() ? Destination{"site", row.name}
                   : row.kind == Kind::Team
                       ? Destination{.page = "builds", .site = teamPrefix + row.name, .filter = "unfinished"}
                       : Destination{.page = "sites",
                                     .filter = row.kind == Kind::Rest ? "" : qt(teamPrefix + row.name)});
    }

    QWidget* makeTables() {
        waiting_ = makeTable(waitingTable(), "waitingTable", tr("Waiting builds"), buildMenu);
        waiting_.model->setFilter(standsForItsWait);
        waiting_.view->showRemarks();
        waiting_.view->setEmptyText(tr("Nothing is waiting. Ctrl+N requests a build."));
        auto* builds = new Card(tr("Waiting builds"));
        builds->addControls(buttons({{"moveToFront", {}}, {"startNow", {}}, {"cancel", {}}}));
        builds->addTable(waiting_.view);

        pressureView_ = makeView(pressure_, "pressureTable", tr("Teams and sites"), {});

        pressureView_->setEmptyText(tr("No site is building, waiting or failing."));
        connect(pressureView_, &TableView::activated, this, [this](const QModelIndex& index) {
            open(PressureRow(*pressure_->find(pressure_->idAt(index.row()))));
        });
        connect(pressureView_, &TableView::foldAsked, this, [this](std::int64_t id, bool folded) {
            setMember(foldedTeams_, pressure_->find(id)->name, folded);
            listed_.reset();
            refresh();
        });
        // One selection at a time, or a button above one table could act on what is selected in the other.
        for (const auto& [view, other] :
             {std::pair{pressureView_, waiting_.view}, {waiting_.view, pressureView_}}) {
            connect(view, &TableView::selectionEdited, this, [used = view, left = other] {
                if (used->selectedCount() > 0 && used->hasFocus()) {
                    left->clearSelection();
                }
            });
        }
        auto* sites = new Card(tr("Teams and sites"));
        sites->addControls(siteButtons_ + teamButtons_);
        sites->addTable(pressureView_);
        return makeSplitter(Qt::Horizontal, {sites, builds}, {3, 4});
    }

    void showPressure(const CellContext& cells) {
        if (std::exchange(listed_, cells.figures) != cells.figures && !cells.figures->gates.empty()) {
            pressure_->setRows(foldTeams(cells.figures->pressure, foldedTeams_));
        }
        const Selection owners = selectedOwners(2);
        const bool ofTeam = owners.sites.empty() && !owners.teams.empty();
        const auto menu =
            context.actions->actions(ofTeam ? QStringList{"showTeamBuilds", "showTeamSites", "capTeam",
                                                          "pauseTeam", "resumeTeam", "drainTeam"}
                                            : siteMenu);
        if (const auto before = pressureView_->actions(); before != menu) {
            std::ranges::for_each(before, [this](QAction* action) { pressureView_->removeAction(action); });
            pressureView_->addActions(menu);
        }
        for (QWidget* button : siteButtons_ + teamButtons_) {
            button->setVisible(teamButtons_.contains(button) == ofTeam);
        }
    }

    void refresh() override {
        const CellContext cells = context.figures.cells();
        const State& state = cells.state;
        faces_->setCurrentIndex(
            state.all<Site>().empty() && state.all<App>().empty() && !context.target.demo ? 1 : 0);
        banner_->refresh();
        underWay_->refresh();
        showPressure(cells);
        const Load load = state.load();
        inProgress_->setFigure(tr("%1 / %2").arg(load.inProgress).arg(globalCap(state)),
                               tr("%1 bulk of %2 allowed").arg(bulkInProgress(state)).arg(bulkCap(state)));
        queued_->setFigure(QString::number(load.queued), load.inProgress >= globalCap(state)
                                                             ? tr("waiting for a builder")
                                                             : tr("waiting to start"));
        pending_->setFigure(QString::number(load.pending), tr("held by a cap or gate"));
        if (const Build* oldest = oldestWaiting(state)) {
            oldest_->setFigure(qt(describe(cells.now - oldest->requestedAt)),
                               qt(state.at(oldest->site).name + " · " + describeWork(*oldest)));
        } else {
            oldest_->setFigure(tr("None"), tr("nothing is waiting"));
        }
        toLive_->setVisible(cells.recent && cells.recent->all.p95ToLive);
        if (cells.recent) {
            const Recent& all = cells.recent->all;
            toLive_->setFigure(qt(describe(all.p95ToLive.value_or(0s))),
                               tr("median %1, in 1 h").arg(qt(describe(all.medianToLive.value_or(0s)))));
            const std::size_t failing = cells.figures->failingSites;
            failed_->setFigure(QString::number(failing),
                               tr("%1 of %2 failed in 1 h").arg(all.failed).arg(all.finished),
                               failing > 0 ? Tone::Danger : Tone::Normal);
        } else {
            failed_->setFigure("–", tr("not known yet"));
        }
    }

    QStackedLayout* faces_ = new QStackedLayout;
    Banner* banner_ = new Banner(context);
    Tile* inProgress_ = new Tile("inProgressTile", tr("In progress"), Tone::InProgress);
    Tile* queued_ = new Tile("queuedTile", tr("Queued"), Tone::Queued);
    Tile* pending_ = new Tile("pendingTile", tr("Pending"), Tone::Pending);
    Tile* oldest_ = new Tile("oldestTile", tr("Oldest wait"));
    Tile* toLive_ = new Tile("toLiveTile", tr("Push to live, p95"));
    Tile* failed_ = new Tile("failedTile", tr("Failing sites"));
    UnderWay* underWay_ = new UnderWay(context);
    ListModel<PressureRow>* pressure_ = new ListModel<PressureRow>(context.figures, pressureTable(), this);
    TableView* pressureView_ = nullptr;
    std::shared_ptr<const Figures> listed_;
    std::set<std::string> foldedTeams_; ///< Not kept, so that the next incident begins with all in view.
    QList<QWidget*> siteButtons_ = buttons({{"capSite", tr("Cap…")}, {"pauseSite", tr("Pause…")}});
    QList<QWidget*> teamButtons_ = buttons({{"capTeam", tr("Cap team…")}, {"pauseTeam", tr("Pause team…")}});
    ModelAndView<Build> waiting_;
};

} // namespace

Page* makeOverviewPage(ConsoleContext& context) {
    return new OverviewPage(context);
}

} // namespace headgate::ui
