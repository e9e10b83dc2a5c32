#include "models/qt/tables/incident_tables.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/panels/banner.h"

namespace headgate::ui {

namespace {

class TroublesPage final : public Page {
public:
    explicit TroublesPage(ConsoleContext& shared) : Page(shared, "troubles", tr("Troubles")) {
        view_->showRemarks();
        view_->addActions(context.actions->actions({"takeTrouble", "snoozeTrouble", "wakeTrouble"}));
        view_->setSelectionMode(QAbstractItemView::SingleSelection);
        view_->setEmptyText(tr("Nothing is wrong."));
        auto* card = new Card(tr("Troubles, the worst first"));
        card->addControls({take_, context.actions->button("snoozeTrouble", tr("Snooze…")), wake_});
        card->addTable(view_);
        auto* layout = column({card, remedies_}, gap);
        layout->setStretch(0, 1);
        setLayout(layout);
        connect(view_, &TableView::activated, remedies_, &Banner::look);
    }

    [[nodiscard]] bool listed() const override { return false; }

    [[nodiscard]] Selection selection(std::size_t /*most*/) const override {
        const TroubleView* chosen = model_->firstOf(view_->selectedIds(1));
        return chosen ? Selection{.trouble = *chosen} : Selection{};
    }

    void arrive(const Destination& destination) override {
        Page::arrive(destination);
        if (destination.intent == PageIntent::ActOnBanner) {
            remedies_->act();
        } else if (destination.intent != PageIntent::Back) {
            view_->selectId(model_->idAt(0));
        }
    }

private:
    void refresh() override {
        if (const auto figures = context.figures.cells().figures;
            std::exchange(listed_, figures) != figures) {
            model_->setRows(figures->troubles);
            if (view_->selectedCount() == 0) {
                view_->selectId(model_->idAt(0));
            }
            context.actions->updateEnabled();
        }
        const TroubleView* chosen = model_->firstOf(view_->selectedIds(1));
        remedies_->setTrouble(chosen);
        wake_->setVisible(chosen && chosen->snoozed);
        take_->setText(chosen && chosen->alert && chosen->alert->takenBy == context.session.identity().user
                           ? tr("Give it up")
                           : tr("Take it"));
    }

    ListModel<TroubleView>* model_ = new ListModel<TroubleView>(context.figures, troubleTable(), this);
    TableView* view_ = makeView(model_, "troubleTable", tr("Troubles"), {});
    Banner* remedies_ = new Banner(context);
    QToolButton* take_ = context.actions->button("takeTrouble", tr("Take it"));
    QToolButton* wake_ = context.actions->button("wakeTrouble");
    std::shared_ptr<const Figures> listed_;
};

} // namespace

Page* makeTroublesPage(ConsoleContext& context) {
    return new TroublesPage(context);
}

} // namespace headgate::ui
