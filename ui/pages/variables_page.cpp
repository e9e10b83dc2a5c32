#include "models/core/environments/inputs.h"
#include "models/core/insight/variable_views.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"

namespace headgate::ui {

namespace {

/// The variables that reach one site, or else all of them.
class VariablesPage final : public Page {
public:
    explicit VariablesPage(ConsoleContext& shared) : Page(shared, "variables", tr("Variables")) {
        view_->setEmptyText(tr("No variable is set. A build gets those of its site, its team and its app."));
        card_->addControls(buttons({{"setVariable", tr("Set…")},
                                    {"importVariables", tr("Import…")},
                                    {"unsetVariable", tr("Remove…")},
                                    {"rebuildOutdated", {}}}));
        outdated_->setContentsMargins(15, 0, 10, 2);
        card_->body()->addWidget(outdated_);
        card_->addTable(view_);
        setLayout(column({card_}));
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            stale_ = stale_ || !changes.of<Variable>().empty() || !changes.of<SealingKey>().empty();
        });
    }

    [[nodiscard]] bool listed() const override { return false; }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        const State& state = context.session.state();
        Selection selection;
        if (const Site* site = state.find(site_)) {
            selection.sites = {site->name};
        }
        for (const std::int64_t id : view_->selectedIds(most)) {
            if (const VariableView* variable = model_->find(id)) {
                selection.variables.push_back(*variable);
            }
        }
        return selection;
    }

    void arrive(const Destination& destination) override {
        if (destination.intent == PageIntent::None) {
            const Site* site = context.session.state().siteNamed(destination.site);
            site_ = site ? site->id : SiteId{};
            view_->clearSelection();
            reload();
            refresh();
        }
        Page::arrive(destination);
        context.actions->updateEnabled();
    }

private:
    void reload() override { stale_ = true; }

    void refresh() override {
        const State& state = context.session.state();
        const Site* site = state.find(site_);
        std::vector<std::string> outdated;
        if (site) {
            model_->setRows(viewsOf(state, variablesReaching(state, *site), site));
            for (const Environment* environment : environmentsOf(state, site_)) {
                if (isOutdated(state, *environment)) {
                    outdated.push_back(environment->name);
                }
            }
        } else if (std::exchange(stale_, false)) {
            std::vector<const Variable*> all;
            for (const auto& [id, variable] : state.all<Variable>()) {
                all.push_back(&variable);
            }
            model_->setRows(viewsOf(state, all, nullptr));
        }
        card_->title()->setText(site ? tr("Variables of %1").arg(qt(site->name)) : tr("All variables"));
        outdated_->setText(
            outdated.empty()
                ? tr("A change counts from the next build.")
                : tr("Outdated, until it is built again: %1").arg(qt(headgate::listed(outdated))));
        outdated_->setTone(outdated.empty() ? Tone::Muted : Tone::Warning);
    }

    ListModel<VariableView>* model_ = new ListModel<VariableView>(context.figures, variableTable(), this);
    TableView* view_ = makeView(model_, "variableTable", tr("Variables"), {"setVariable", "unsetVariable"});
    Card* card_ = new Card(tr("Variables"));
    Label* outdated_ = (new Label({}, Tone::Muted))->named("outdated")->elided();
    SiteId site_;
    bool stale_ = true; ///< The list of all may be long, so it is only made again after a change.
};

} // namespace

Page* makeVariablesPage(ConsoleContext& context) {
    return new VariablesPage(context);
}

} // namespace headgate::ui
