#include "ui/forms/fields.h"
#include "ui/pages/pages.h"

#include <QSplitter>

namespace headgate::ui {

namespace {

class PoolsPage final : public Page {
public:
    explicit PoolsPage(ConsoleContext& shared) : Page(shared, "pools", tr("Pools")) {
        apps_.view->setEmptyText(tr("An app is a template whose instances are redeployed on a schedule, or "
                                    "kept ready in a pool. Add one, or import a fleet."));
        auto* apps = new Card(tr("Apps"));
        apps->addControls(buttons({{"addApp", tr("Add…")},
                                   {"editApp", tr("Edit…")},
                                   {"claim", tr("Claim…")},
                                   {"startRollout", tr("Roll out…")},
                                   {"prewarmRun", tr("Run pre-warm pass…")}}));
        apps->addTable(apps_.view);
        apps_.model->setFilter([](const CellContext& cells, const App& app) {
            return !app.retired || cells.figures->releases.contains(app.id);
        });

        instances_.view->setEmptyText(
            tr("No instance matches. Give an app a pool target, claim one, or import them."));
        card_->addControls({text_});
        card_->addControls(buttons({{"importInstances", tr("Import…")},
                                    {"editTrial", tr("Trial…")},
                                    {"removeInstances", tr("Remove…")}}));
        card_->addTable(instances_.view);
        setLayout(column({makeSplitter(Qt::Vertical, {apps, card_}, {2, 4})}));
        connect(text_, &QLineEdit::textChanged, this, &PoolsPage::filter);
        filter();
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        const State& state = context.session.state();
        Selection selection{.app = app_};
        if (!app_ && state.all<App>().size() == 1) {
            selection.app = state.all<App>().begin()->first;
        }
        for (const Instance& instance : instances_.selected(most)) {
            if (instance.status != InstanceStatus::Removed) {
                selection.sites.push_back(selection.instances.emplace_back(viewOf(state, instance)).name);
            }
        }
        return selection;
    }

    [[nodiscard]] bool listed() const override { return !context.session.state().all<App>().empty(); }

private:
    void filter() {
        card_->title()->setText(app_ ? tr("Instances of %1").arg(qt(context.session.state().at(*app_).name))
                                     : tr("Instances"));
        instances_.view->clearSelection();
        instances_.model->setFilter(
            [app = app_, text = foldCase(textOf(text_))](const CellContext& cells, const Instance& instance) {
                const bool byStatus = nameOf(instance.status) == text;
                return (!app || app == instance.app) &&
                       (byStatus || containsFolded(cells.state.at(instance.site()).name, text));
            });
    }

    void refresh() override {
        const auto app = apps_.single();
        if (const auto id = app ? std::optional(app->id) : std::nullopt; std::exchange(app_, id) != id) {
            filter();
            context.actions->updateEnabled();
        }
    }

    ModelAndView<App> apps_ =
        makeTable(appTable(), "appTable", tr("Apps"), {"editApp", "claim", "startRollout", "retireApp"});
    ModelAndView<Instance> instances_ =
        makeTable(instanceTable(), "instanceTable", tr("Instances"),
                  {"showSite", "showSiteBuilds", "requestBuild", "rollBack", "pauseSite", "removeInstances"});
    Card* card_ = new Card(tr("Instances"));
    QLineEdit* text_ = makeFilter(tr("A name, or a status"));
    std::optional<AppId> app_;
};

} // namespace

Page* makePoolsPage(ConsoleContext& context) {
    return new PoolsPage(context);
}

} // namespace headgate::ui
