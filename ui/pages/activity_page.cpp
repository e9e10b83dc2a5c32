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
        pushText_->setPlaceholderText(tr("Repository, branch, commit or author"));
        pushText_->setClearButtonEnabled(true);
        pushText_->setMinimumWidth(260);
        hooks->addControls({pushText_, context.actions->button("followCommit", tr("Follow the commit"))});
        hooks->addTable(deliveries_.view);
        connect(pushText_, &QLineEdit::textChanged, this, &ActivityPage::listPushes);

        tabs_->addTab(log, tr("Audit log"));
        tabs_->addTab(hooks, tr("Pushes"));
        tabs_->addTab(makeEventsPage(context), tr("Events"));
        setLayout(column({tabs_}));
        connect(text_, &QLineEdit::textChanged, this, &ActivityPage::reload);
        connect(kind_, &QComboBox::currentIndexChanged, this, &ActivityPage::reload);
    }

    [[nodiscard]] Selection selection(std::size_t /*most*/) const override {
        const auto push = deliveries_.view->isVisible() ? deliveries_.single() : std::nullopt;
        return {.entry = audit_.view->isVisible() ? audit_.single() : std::nullopt,
                .commit = push ? push->after : ""};
    }

    void arrive(const Destination& destination) override {
        if (destination.intent == PageIntent::ShowEvents) {
            tabs_->setCurrentIndex(eventsTab);
        }
        if (destination.intent == PageIntent::Filter && deliveries_.view->isVisible()) {
            pushText_->setFocus();
        } else {
            Page::arrive(destination);
        }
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
        listPushes();
    }

    void listPushes() {
        const std::string text = foldCase(textOf(pushText_));
        deliveries_.model->setFilter([text](const CellContext& cells, const Delivery& push) {
            const CommitFacts facts = factsOf(cells.state, push);
            return containsFolded(fmt::format("{} {} {} {} {} {} {} {}", push.forge, push.repository,
                                              push.branch, push.after, nameOf(push.verdict), push.result,
                                              facts.subject, facts.author),
                                  text);
        });
        // The database knows no authors, so those are sought among the latest.
        const auto read = [text](History& history) {
            std::vector<Delivery> pushes = history.deliveries({});
            if (!text.empty()) {
                std::ranges::move(history.deliveries({.text = text}), std::back_inserter(pushes));
            }
            return pushes;
        };
        context.session.fetch(fetchingDeliveries_, read, [this](const Result<std::vector<Delivery>>& page) {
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
    ModelAndView<Delivery> deliveries_ =
        makeTable(deliveryTable(), "deliveryTable", tr("Pushes"), {"followCommit"});
    QLineEdit* pushText_ = named(new QLineEdit, "pushFilter", tr("Filter the pushes"));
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
