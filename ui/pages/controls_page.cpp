#include "ui/dialogs/dialogs.h"
#include "ui/pages/pages.h"

#include <QGridLayout>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>

namespace headgate::ui {

namespace {

class ControlsPage final : public Page {
public:
    explicit ControlsPage(ConsoleContext& shared) : Page(shared, "controls", tr("Controls")) {
        controls_.view->setEmptyText(tr("No pause, drain, ramp or override is in force. Ctrl+P pauses "
                                        "everything; Ctrl+L caps a site for a time."));
        auto* inForce = new Card(tr("In force"));
        inForce->addControls(buttons({{"endControl", tr("End…")}, {"extendControl", tr("Extend…")}}));
        inForce->addTable(controls_.view);

        grid_->setContentsMargins(0, 0, 6, 0);
        grid_->setHorizontalSpacing(16);
        grid_->setVerticalSpacing(3);
        grid_->setColumnStretch(2, 5);
        grid_->setColumnStretch(3, 3);
        grid_->setAlignment(Qt::AlignTop);
        for (const LimitKey& key :
             sharedLimits({})) { // Now, because a layout that is in view is slow to add to.
            rows_.emplace(key, addRow(key));
        }
        auto* scroller = named(new QScrollArea, "limits", tr("Limits"));
        scroller->setWidgetResizable(true);
        scroller->setFocusPolicy(Qt::NoFocus);
        scroller->setWidget(holding(grid_));
        auto* forAll = new Card(tr("Limits"));
        forAll->body()->addWidget(scroller);
        ownView_->setEmptyText(tr("Every site and team has the default limits."));
        auto* own = new Card(tr("Set for one site or team"));
        own->addTable(ownView_);
        connect(ownView_, &TableView::activated, this, [this](const QModelIndex& index) {
            if (const LimitKey key = *own_->find(own_->idAt(index.row())); context.actions->mayOperate()) {
                openLimit(context, key.limitKind, {key.scope});
            }
        });
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (isVisible() && changes.of<Setting>().size() + changes.of<Control>().size() > 0) {
                reload();
            }
        });
        limits_->addTab(forAll, tr("Limits"));
        limits_->addTab(own, tr("Of sites and teams"));
        windows_.view->setEmptyText(
            tr("None is planned. A window pauses builds by itself: once, daily or weekly."));
        auto* planned = new Card(tr("Windows"));
        planned->addControls(buttons(
            {{"addWindow", tr("Plan…")}, {"editWindow", tr("Edit…")}, {"removeWindows", tr("Remove…")}}));
        planned->addTable(windows_.view);
        setLayout(column({makeSplitter(Qt::Vertical, {inForce, planned, limits_}, {5, 4, 8})}));
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        return {.controls = controls_.selected(most), .windows = windows_.selected(most)};
    }

    [[nodiscard]] int count() const override {
        const State& state = context.session.state();
        return static_cast<int>(std::ssize(state.all<Control>()) +
                                std::ranges::count_if(state.all<Setting>(), [](const auto& entry) {
                                    return entry.second.value &&
                                           blocksEverything(entry.second.limitKind, *entry.second.value);
                                }));
    }

private:
    struct LimitRow {
        Label* value;
        Label* origin;
    };

    LimitRow addRow(const LimitKey& key) {
        const LimitRow added{(new Label)->strong(), (new Label)->elided()};
        added.value->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        const std::string name = describe(key);
        QToolButton* change =
            context.actions->button(qt(std::string(nameOf(key.limitKind)) + key.scope.name), tr("Change…"),
                                    [this, key] { openLimit(context, key.limitKind, {key.scope}); });
        change->setAccessibleName(tr("Change %1").arg(qt(name)));
        int place = 0;
        for (QWidget* part : QList<QWidget*>{
                 new Label(qt(capitalised(name.substr(name.starts_with("the ") ? 4 : 0)))), added.value,
                 (new Label(qt(unitOf(key)), Tone::Muted))->elided(), added.origin, change}) {
            grid_->addWidget(part, static_cast<int>(rows_.size()), place++);
        }
        return added;
    }

    void reload() override {
        context.session.analyse(
            listing_, [](const State& state, Time) { return ownLimits(state); },
            [this](const std::vector<LimitKey>& keys) {
                own_->setRows(keys);
                limits_->setTabText(1, tr("Of sites and teams: %1").arg(keys.size()));
            });
    }

    void refresh() override {
        const State& state = context.session.state();
        for (const LimitKey& key : sharedLimits(state)) {
            if (!rows_.contains(key)) {
                rows_.emplace(key, addRow(key));
            }
            const Limit limit = limitOf(state, key);
            const LimitRow& shown = rows_.at(key);
            shown.value->setText(rangeOf(key.limitKind).second == 1
                                     ? (limit.value == 0 ? tr("off") : tr("on"))
                                 : limit.value == unlimited ? tr("none")
                                                            : QString::number(limit.value));
            shown.origin->setText(qt(describeOrigin(state, limit, context.session.now())));
            shown.origin->setTone(limit.control ? Tone::Warning : Tone::Muted);
        }
    }

    ModelAndView<Control> controls_ =
        makeTable(controlTable(), "controlTable", tr("Controls in force"), {"endControl", "extendControl"});
    ModelAndView<Window> windows_ = makeTable(windowTable(), "windowTable", tr("Planned windows"),
                                              {"editWindow", "removeWindows", "addWindow"});
    ListModel<LimitKey>* own_ = new ListModel<LimitKey>(context.figures, ownLimitTable(), this);
    TableView* ownView_ = makeView(own_, "ownLimitTable", tr("Limits of sites and teams"), {});
    QTabWidget* limits_ = named(new QTabWidget, "limitTabs", tr("Kind of limit"));
    LatestJob listing_;
    QGridLayout* grid_ = new QGridLayout;
    std::map<LimitKey, LimitRow> rows_;
};

} // namespace

Page* makeControlsPage(ConsoleContext& context) {
    return new ControlsPage(context);
}

} // namespace headgate::ui
