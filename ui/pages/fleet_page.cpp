#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/insight/environment_views.h"
#include "models/core/insight/release_views.h"
#include "models/qt/tables/fleet_map.h"
#include "models/qt/tables/tables.h"
#include "models/support/throttle.h"
#include "ui/context/actions.h"
#include "ui/forms/fields.h"
#include "ui/pages/page.h"
#include "ui/pages/pages.h"
#include "ui/panels/banner.h"
#include "ui/widgets/card.h"
#include "ui/widgets/fleet_map_view.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/theme.h"

#include <QAction>
#include <QComboBox>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

namespace headgate::ui {

namespace {

const QStringList environmentMenu{"showSite",   "rollBack",     "rollBackFrom", "openAddress",   "checkNow",
                                  "openCommit", "requestBuild", "tearDown",     "showSiteBuilds"};

bool isAboutWhatIsLive(const TroubleView& view) {
    return !view.snoozed &&
           (view.rollout || view.trouble == Trouble::BadDeploy || view.trouble == Trouble::Outage);
}

/// The first tab of Fleet: a map of every production, above a table of all environments.
class FleetPage final : public Page {
public:
    explicit FleetPage(ConsoleContext& shared) : Page(shared, "fleet", tr("Fleet")) {
        QList<QWidget*> key;
        for (std::size_t place = 0; place < legend_.size(); ++place) {
            key << (legend_.at(place) =
                        plainButton(QStringLiteral("fleetKey%1").arg(place), {}, [this, place] {
                            const QString wanted = legend_.at(place)->property("filter").toString();
                            text_->setText(text_->text() == wanted ? QString() : wanted);
                        }));
            legend_.at(place)->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
            legend_.at(place)->setIconSize({10, 10});
            legend_.at(place)->setFont(fontOf(0.85));
            legend_.at(place)->setProperty("role", "flat");
            legend_.at(place)->hide();
        }
        // The key has a line of its own, and must not widen the window.
        QWidget* keys = holding(row(key << nullptr, 0));
        keys->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        mapCard_->addControls({colouring_});
        mapCard_->body()->addWidget(keys);
        mapCard_->body()->addWidget(map_, 1);
        mapCard_->body()->setContentsMargins(15, 0, 12, 8);
        tableCard_->addControls({text_, show_});
        tableCard_->addControls({context.actions->button("showSite", tr("Open site")), visit_, tearDown_});
        tableCard_->addControls(buttons({{"rollBackFrom", tr("Roll back commit…")}, {"rollBack", {}}}));
        // There is room for only one of these two. Production cannot be torn down.
        tearDown_->hide();
        connect(context.actions->action("tearDown"), &QAction::enabledChanged, this, [this](bool enabled) {
            visit_->setVisible(!enabled);
            tearDown_->setVisible(enabled);
        });
        tableCard_->addTable(environments_.view);
        auto* layout = column({banner_, makeSplitter(Qt::Vertical, {mapCard_, tableCard_}, {2, 3})}, gap);
        layout->setStretch(1, 1);
        setLayout(layout);
        banner_->setObjectName("fleetBanner");

        map_->setContextMenuPolicy(Qt::ActionsContextMenu);
        map_->addActions(context.actions->actions(environmentMenu));
        connect(map_, &FleetMapView::chosen, this, &FleetPage::choose);
        connect(map_, &FleetMapView::activated, context.actions->action("showSite"), &QAction::trigger);
        connect(environments_.view, &TableView::selectionEdited, this, &FleetPage::markSelection);
        connect(environments_.model, &TableModel::reshaped, this, &FleetPage::refresh);
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (changes.of<Site>().size() + changes.of<Environment>().size() + changes.of<Control>().size() +
                    changes.of<Repository>().size() >
                0) {
                remapping_.poke();
            }
        });
        connect(text_, &QLineEdit::textChanged, this, &FleetPage::filter);
        connect(show_, &QComboBox::currentIndexChanged, this, &FleetPage::filter);
        connect(colouring_, &QComboBox::currentIndexChanged, this, &FleetPage::showLegend);
        filter();
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        const State& state = context.session.state();
        Selection selection;
        std::set<SiteId> sites;
        for (const std::int64_t id : environments_.view->selectedIds(most)) {
            if (const Environment* environment = environments_.model->find(id)) {
                selection.environments.push_back(environment->id);
                sites.insert(environment->site);
            }
        }
        if (selection.environments.size() == 1) {
            selection.branch = state.at(selection.environments.front()).name;
        }
        if (sites.empty() && state.find(bareSite_)) {
            sites.insert(bareSite_);
        }
        std::ranges::transform(sites, std::back_inserter(selection.sites),
                               [&](SiteId id) { return state.at(id).name; });
        if (const Environment* current = environments_.model->find(environments_.view->currentId())) {
            selection.current = state.at(current->site).name;
        }
        return selection;
    }

    void arrive(const Destination& destination) override {
        if (destination.intent == PageIntent::ShowFleet) {
            show_->setCurrentIndex(static_cast<int>(FleetFilter::Show::Behind));
            text_->setText(destination.filter);
        }
        Page::arrive(destination);
    }

private:
    QComboBox* makeChoice(const QString& name, const QString& title, const QStringList& choices) {
        auto* box = named(new QComboBox, name, title);
        box->addItems(choices);
        box->setCurrentIndex(
            std::clamp(context.preferences.value("fleet/" + name).toInt(), 0, box->count() - 1));
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, name](int index) { context.preferences["fleet/" + name] = index; });
        return box;
    }

    [[nodiscard]] FleetFilter currentFilter() const {
        return {foldCase(textOf(text_)), static_cast<FleetFilter::Show>(show_->currentIndex())};
    }

    void filter() {
        environments_.view->clearSelection();
        environments_.model->setFilter(
            [wanted = currentFilter()](const CellContext& cells, const Environment& each) {
                return wanted.matches(cells.state, cells.state.at(each.site), &each);
            });
        mapping_.drop();
        remap();
    }

    void reload() override { remap(); }

    void remap() {
        if (!isVisible() || !context.session.loaded()) {
            return;
        }
        if (mapping_.busy()) {
            remapping_.poke();
            return;
        }
        context.session.analyse(
            mapping_,
            [wanted = currentFilter(), shown = map_->map().commits](const State& state, Time) {
                return mapFleet(state, wanted, shown);
            },
            [this](FleetMap map) {
                map_->setMap(std::move(map));
                showLegend();
            });
    }

    void refresh() override {
        const auto figures = context.figures.cells().figures;
        const auto worst = std::ranges::find_if(figures->troubles, isAboutWhatIsLive);
        banner_->setTrouble(worst == figures->troubles.end() ? nullptr : &*worst);

        const auto rows = static_cast<std::size_t>(environments_.model->rowCount());
        const FleetFilter wanted = currentFilter();
        environments_.view->setColumnHidden(verdictColumn, context.session.state().all<Check>().empty());
        tableCard_->title()->setText(qt(counted(rows, "environment")));
        environments_.view->setEmptyText(context.session.state().all<Site>().empty()
                                             ? tr("There are no sites yet. Ctrl+Shift+N adds one.")
                                         : !wanted.text.empty() ? tr("No environment matches.")
                                         : wanted.show == FleetFilter::Show::Behind
                                             ? tr("Every environment is as wanted.")
                                             : tr("Nothing has been deployed yet. Ctrl+N requests a build."));
    }

    void showLegend() {
        const FleetMap& map = map_->map();
        const auto colouring = static_cast<FleetMapView::Colouring>(colouring_->currentIndex());
        map_->setColouring(colouring);
        mapCard_->setMaximumHeight(mapCard_->height() - map_->height() + map_->usefulHeight());
        mapCard_->title()->setText(qt(counted(map.squares.size(), "site")));
        std::size_t next = 0;
        const auto add = [&](const QColor& colour, std::string_view name, int count, bool filters) {
            if (count == 0) {
                return;
            }
            QPixmap swatch(20, 20);
            swatch.fill(colour);
            QToolButton* key = legend_.at(next++);
            key->setIcon(swatch);
            key->setText(qt(name).replace('&', "&&") + " · " + QLocale().toString(count));
            key->setAccessibleName(key->text());
            key->setProperty("filter", filters ? qt(name) : QString());
            key->show();
        };
        const bool byCommit = colouring == FleetMapView::Colouring::ByCommit;
        for (std::size_t commit = 0; byCommit && commit < map.byCommit.size(); ++commit) {
            const bool isNamed = commit < FleetMap::mostCommits;
            add(FleetMapView::colourOfCommit(commit),
                isNamed                           ? std::string_view(map.commits.at(commit))
                : commit == FleetMap::otherCommit ? "others"
                                                  : "unknown",
                map.byCommit.at(commit), isNamed);
        }
        for (const Standing standing : allOf<Standing>()) {
            if (!byCommit || standing <= Standing::Behind) {
                add(FleetMapView::colourOf(standing), nameOf(standing),
                    map.byStanding.at(static_cast<std::size_t>(standing)), standing != Standing::Nothing);
            }
        }
        std::ranges::for_each(std::span(legend_).subspan(next), &QWidget::hide);
    }

    void choose(int first, int last, bool added) {
        const auto squares =
            std::span(map_->map().squares)
                .subspan(static_cast<std::size_t>(first), static_cast<std::size_t>(last - first) + 1);
        const auto before = added ? environments_.view->selectedIds() : std::vector<std::int64_t>();
        TableModel::Ids ids(before.begin(), before.end());
        for (const FleetMap::Square& square : squares) {
            if (!ids.insert(square.environment.value).second && first == last) {
                ids.erase(square.environment.value);
            }
        }
        bareSite_ = first == last && !added ? squares.front().site : SiteId{};
        environments_.view->selectIds(std::move(ids));
    }

    void markSelection() {
        const auto ids = environments_.view->selectedIds();
        bareSite_ = ids.empty() && map_->hasFocus() ? bareSite_ : SiteId{};
        map_->setSelected({ids.begin(), ids.end()}, bareSite_);
        context.actions->updateEnabled();
    }

    [[nodiscard]] QString describe(const FleetMap::Square& square) const {
        const State& state = context.session.state();
        const Environment* environment = state.find(square.environment);
        if (!environment) {
            return state.find(square.site) ? qt(state.at(square.site).name + "\nNothing has been deployed")
                                           : QString();
        }
        const auto behind = whyBehind(state, *environment, context.session.now());
        return qt(fmt::format("{} · {}\nLive: {}\n{}", state.at(square.site).name, environment->name,
                              describeLive(state, *environment),
                              behind ? behind->text : capitalised(nameOf(square.standing))));
    }

    ModelAndView<Environment> environments_ =
        makeTable(environmentTable(), "environmentTable", tr("Environments"), environmentMenu);
    FleetMapView* map_ =
        new FleetMapView([this](const FleetMap::Square& square) { return describe(square); });
    Banner* banner_ = new Banner(context);
    Card* mapCard_ = new Card(tr("Sites"));
    Card* tableCard_ = new Card(tr("Environments"));
    QToolButton* visit_ = context.actions->button("openAddress", tr("Visit"));
    QToolButton* tearDown_ = context.actions->button("tearDown", tr("Tear down…"));
    QLineEdit* text_ = makeFilter(tr("Site or commit"));
    QComboBox* show_ =
        makeChoice("fleetShow", tr("Show"), {tr("All"), tr("Production"), tr("Behind or failed")});
    QComboBox* colouring_ = makeChoice("fleetColouring", tr("Colours"), {tr("By commit"), tr("By standing")});
    std::array<QToolButton*, FleetMap::mostCommits + 4> legend_{};
    SiteId bareSite_; ///< It was chosen on the map, and the table has no row of it.
    LatestJob mapping_;
    Throttle remapping_{500ms, [this] { remap(); }};
};

} // namespace

Page* makeFleetPage(ConsoleContext& context) {
    return new FleetPage(context);
}

} // namespace headgate::ui
