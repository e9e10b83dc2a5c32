#include "ui/forms/fields.h"
#include "ui/pages/pages.h"

#include <QTabWidget>

namespace headgate::ui {

namespace {

class ActivityPage final : public Page {
public:
    explicit ActivityPage(ConsoleContext& shared) : Page(shared, "activity", tr("Activity")) {
        kind_->addItems({tr("Everything"), tr("People only"), tr("Alerts only")});
        audit_.view->setEmptyText(
            tr("Nothing matches. Every change to a cap, gate or pause, and every alert, is listed here."));
        auto* log = new Card(tr("Audit log and alerts"));
        log->addControls({text_, kind_, older_});
        log->addControls(buttons({{"undoEntry", tr("Undo")}, {"exportTimeline", tr("Incident report…")}}));
        log->addTable(audit_.view);

        deliveries_.view->setEmptyText(
            tr("No push has arrived. On the Settings page, add a forge or set up webhooks."));
        auto* hooks = new Card(tr("Deliveries, and what came of each"));
        hooks->addTable(deliveries_.view);

        tabs_->addTab(log, tr("Audit log"));
        tabs_->addTab(hooks, tr("Pushes"));
        tabs_->addTab(makeEventsPage(context), tr("Events"));
        setLayout(column({tabs_}));
        connect(text_, &QLineEdit::textChanged, this, &ActivityPage::reload);
        connect(kind_, &QComboBox::currentIndexChanged, this, &ActivityPage::reload);
    }

    [[nodiscard]] Selection selection(std::size_t /*most*/) const override {
        return {.entry = audit_.view->isVisible() ? audit_.single() : std::nullopt};
    }

    void arrive(const Destination& destination) override {
        if (destination.intent == PageIntent::ShowEvents) {
            tabs_->setCurrentIndex(eventsTab);
        }
        Page::arrive(destination);
    }

private:
    static constexpr int eventsTab = 2;

    void refresh() override {
        tabs_->setTabVisible(eventsTab, !context.session.state().all<EventDestination>().empty());
    }

    void reload() override {
        query_ = {.text = foldCase(textOf(text_))};
        audit_.model->setFilter(
            [text = query_.text, kind = kind_->currentIndex()](const CellContext&, const AuditEntry& entry) {
                const bool fits = kind == 0 || (kind == 1 ? entry.via != Channel::Scheduler
                                                          : entry.action.starts_with("alert"));
                return fits && containsFolded(fmt::format("{} {} {} {} {}", entry.actor, entry.action,
                                                          entry.scope.name, entry.summary, entry.reason),
                                              text);
            });
        fetchOlder();
        context.session.fetch(
            fetchingDeliveries_, [](History& history) { return history.deliveries(500); },
            [this](const Result<std::vector<Delivery>>& page) {
                deliveries_.model->addPast(page.value_or(std::vector<Delivery>()));
            });
    }

    void fetchOlder() {
        context.session.fetch(
            fetching_, [query = query_](History& history) { return history.audit(query); },
            [this](const Result<std::vector<AuditEntry>>& page) {
                older_->setEnabled(!page || std::ssize(*page) == query_.limit);
                if (page && !page->empty()) {
                    query_.before = page->back().id;
                    audit_.model->addPast(*page);
                }
            });
    }

    ModelAndView<AuditEntry> audit_ =
        makeTable(auditTable(), "auditTable", tr("Audit log"), {"showEntry", "undoEntry", "exportTimeline"});
    ModelAndView<Delivery> deliveries_ = makeTable(deliveryTable(), "deliveryTable", tr("Pushes"));
    QLineEdit* text_ = makeFilter(tr("Who, what or why"));
    QComboBox* kind_ = named(new QComboBox, "activityKind", tr("Which entries"));
    QToolButton* older_ = plainButton("older", tr("Load older"), [this] { fetchOlder(); });
    QTabWidget* tabs_ = named(new QTabWidget, "activityTabs", tr("Kind of activity"));
    AuditQuery query_;
    LatestJob fetching_;
    LatestJob fetchingDeliveries_;
};

} // namespace

Page* makeActivityPage(ConsoleContext& context) {
    return new ActivityPage(context);
}

} // namespace headgate::ui
