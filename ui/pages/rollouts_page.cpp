#include "models/core/insight/release_views.h"
#include "models/core/releases/rollout_steering.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/panels/build_detail.h"
#include "ui/widgets/wave_grid.h"

#include <QScrollArea>
#include <QSplitter>
#include <QToolButton>

namespace headgate::ui {

namespace {

class RolloutsPage final : public Page {
public:
    explicit RolloutsPage(ConsoleContext& shared) : Page(shared, "rollouts", tr("Rollouts")) {
        rollouts_.view->setEmptyText(tr("A rollout takes a release to an app's instances, or to the sites "
                                        "that you select, in waves that halt on failures."));
        auto* list = new Card(tr("Rollouts"));
        list->addControls(buttons({{"startRollout", tr("Start…")}}));
        list->addTable(rollouts_.view);

        for (const RolloutAction action : allOf<RolloutAction>()) {
            const QString text =
                action == RolloutAction::Retry ? tr("Retry failed") : qt(capitalised(nameOf(action)));
            card_->addControls(
                {steering_[action] = context.actions->button(qt(nameOf(action)) + "Rollout", text + "…")});
        }
        auto* scroller = named(new QScrollArea, "waveScroller", tr("Waves"));
        scroller->setWidgetResizable(true);
        scroller->setFocusPolicy(Qt::NoFocus);
        scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        scroller->setWidget(waves_);
        card_->body()->addWidget(standing_);
        card_->body()->addWidget(scroller, 1);
        card_->body()->addWidget(summary_);

        auto* sites = new Card(tr("Its sites"));
        sites->addTable(targets_.view);
        chosen_ = makeSplitter(Qt::Horizontal, {card_, sites}, {6, 5});
        setLayout(column({makeSplitter(Qt::Vertical, {list, chosen_, detail_}, {2, 6, 3})}));
        detail_->hide();
        connect(rollouts_.model, &TableModel::reshaped, this, &RolloutsPage::refresh);
    }

    [[nodiscard]] bool listed() const override {
        return !context.session.state().all<Rollout>().empty() || !context.session.state().all<App>().empty();
    }

    [[nodiscard]] int count() const override {
        return static_cast<int>(std::ranges::count_if(
            context.session.state().all<Rollout>(), [](const auto& entry) { return !entry.second.endedAt; }));
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        Selection selection{.rollout = shown_};
        for (const RolloutTarget& target : targets_.selected(most)) {
            if (const Site* site = context.session.state().find(target.site); site && !site->removed) {
                selection.sites.push_back(site->name);
            }
        }
        return selection;
    }

    void arrive(const Destination& destination) override {
        Page::arrive(destination);
        if (destination.rollout) {
            rollouts_.view->selectId(destination.rollout->value);
        }
    }

private:
    /// The selected one, or else the latest.
    void choose() {
        const auto& all = context.session.state().all<Rollout>();
        const auto selected = rollouts_.single();
        const auto wanted = selected      ? std::optional(selected->id)
                            : all.empty() ? std::nullopt
                                          : std::optional(all.rbegin()->first);
        if (std::exchange(shown_, wanted) != wanted) {
            targets_.view->clearSelection();
            targets_.model->setFilter([wanted](const CellContext&, const RolloutTarget& target) {
                return target.rollout == wanted;
            });
            context.actions->updateEnabled();
        }
    }

    void refresh() override {
        choose();
        chosen_->setVisible(shown_.has_value());
        if (!shown_) {
            return;
        }
        const CellContext cells = context.figures.cells();
        const RolloutView view = viewOf(cells.state, cells.state.at(*shown_), cells.now);
        card_->title()->setText(qt(view.title));
        standing_->setText(qt(
            view.standing + (view.endsAt > cells.now
                                 ? " · ends " + describeRelative(*view.endsAt, cells.now) + " at the earliest"
                                 : "")));
        standing_->setTone(toneOf(view.rollout.state));
        for (const auto& [action, button] : steering_) {
            button->setVisible(appliesTo(cells.state, view.rollout, action));
        }
        QStringList lines;
        if (const auto releases = cells.figures->releases.find(view.rollout.app.value_or(AppId{}));
            releases != cells.figures->releases.end()) {
            lines << qt(releases->second.describe());
        }
        lines << qt(describeErrors(view.failures));
        summary_->setText(lines.join('\n').trimmed());
        waves_->setRollout(view);
        showBuild();
    }

    void showBuild() {
        const auto target = targets_.single();
        const std::optional<BuildId> id = target ? target->build : std::nullopt;
        const Build* live = id ? context.session.state().find(*id) : nullptr;
        detail_->setVisible(id.has_value());
        if (live) {
            detail_->setBuild(*live);
        }
        if (std::exchange(fetched_, live ? std::nullopt : id) == id || live || !id) {
            return;
        }
        context.session.fetch(
            fetching_, [id](History& history) { return history.build(*id); },
            [this](const Result<std::optional<Build>>& build) {
                if (build && *build && fetched_ == (*build)->id) {
                    detail_->setBuild(**build);
                }
            });
    }

    ModelAndView<Rollout> rollouts_ = makeTable(rolloutTable(), "rolloutTable", tr("Rollouts"));
    ModelAndView<RolloutTarget> targets_ =
        makeTable(targetTable(), "targetTable", tr("Its sites"), {"showSite", "rollBack", "pauseSite"});
    Card* card_ = new Card(tr("Rollout"));
    Label* standing_ = (new Label)->named("rolloutStanding")->elided();
    WaveGrid* waves_ = new WaveGrid;
    Label* summary_ = (new Label({}, Tone::Muted))->named("rolloutSummary")->wrapped();
    BuildDetail* detail_ = new BuildDetail(context);
    QWidget* chosen_;
    std::map<RolloutAction, QToolButton*> steering_;
    std::optional<RolloutId> shown_;
    std::optional<BuildId> fetched_;
    LatestJob fetching_;
};

} // namespace

Page* makeRolloutsPage(ConsoleContext& context) {
    return new RolloutsPage(context);
}

} // namespace headgate::ui
