#include "ui/context/actions.h"
#include "ui/pages/pages.h"

#include <QSplitter>
#include <QToolButton>

namespace headgate::ui {

namespace {

class EventsPage final : public Page {
public:
    explicit EventsPage(ConsoleContext& shared) : Page(shared, "events", tr("Events")) {
        auto* destinations = new Card(tr("Destinations"));
        destinations->addControls({context.actions->button("testDestination", tr("Send a test"), [this] {
            refresh();
            context.perform(TestDestination{shown_});
        })});
        destinations->addTable(destinations_.view);
        view_->setEmptyText(tr("Nothing has been sent to it yet."));
        card_->addControls({context.actions->button("resendEvent", tr("Send again"), [this] {
            const auto ids = view_->selectedIds(1);
            if (const EventAttempt* chosen =
                    attempts_->find(ids.empty() ? attempts_->idAt(0) : ids.front())) {
                context.perform(ResendEvent{shown_, chosen->event.key});
            }
        })});
        card_->addTable(view_);
        // The destinations' rows arrive after the page is shown.
        connect(destinations_.model, &QAbstractItemModel::modelReset, this, &EventsPage::refresh,
                Qt::QueuedConnection);
        connect(destinations_.model, &QAbstractItemModel::rowsInserted, this, &EventsPage::refresh,
                Qt::QueuedConnection);
        setLayout(column({makeSplitter(Qt::Vertical, {destinations, card_}, {1, 3})}));
    }

private:
    void refresh() override {
        const auto chosen = destinations_.single();
        const EventDestination* destination =
            destinations_.model->find(chosen ? chosen->id.value : destinations_.model->idAt(0));
        shown_ = destination ? destination->name : "";
        card_->title()->setText(tr("Last deliveries to %1").arg(qt(shown_)));
        attempts_->setRows(destination ? destination->progress.latest : std::vector<EventAttempt>());
    }

    ModelAndView<EventDestination> destinations_ =
        makeTable(destinationTable(), "destinationTable", tr("Destinations"));
    ListModel<EventAttempt>* attempts_ = new ListModel<EventAttempt>(context.figures, attemptTable(), this);
    TableView* view_ = makeView(attempts_, "attemptTable", tr("Last deliveries"), {});
    Card* card_ = new Card(tr("Last deliveries"));
    std::string shown_;
};

} // namespace

Page* makeEventsPage(ConsoleContext& context) {
    return new EventsPage(context);
}

} // namespace headgate::ui
