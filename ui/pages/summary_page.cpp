#include "models/qt/tables/incident_tables.h"
#include "ui/context/actions.h"
#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/pages/pages.h"

#include <QClipboard>
#include <QGuiApplication>

namespace headgate::ui {

namespace {

constexpr std::array<Duration, 4> shiftLengths{8h, 12h, 24h, 168h};

/// What one shift leaves to the next.
class SummaryPage final : public Page {
public:
    explicit SummaryPage(ConsoleContext& shared) : Page(shared, "summary", tr("Summary")) {
        for (const Duration length : shiftLengths) {
            span_->addItem(tr("%1 back and ahead").arg(qt(describe(length))));
        }
        span_->setCurrentIndex(
            std::clamp(context.preferences.value("summary/span", 1).toInt(), 0, span_->count() - 1));
        view_->showRemarks();
        view_->setEmptyText(tr("Nothing is wrong, all is at its default, and nobody has changed anything."));
        view_->addActions(context.actions->actions({"endControl", "extendControl", "leaveNote"}));
        auto* card = new Card(tr("What this shift leaves"));
        card->addControls({span_, change_, context.actions->button("leaveNote", tr("Leave a note…")),
                           plainButton("copyHandover", tr("Copy as Markdown"), [this] { copy(); })});
        card->addTable(view_);
        setLayout(column({card}));
        connect(view_, &TableView::activated, change_, &QToolButton::click);
        connect(span_, &QComboBox::currentIndexChanged, this, [this](int index) {
            context.preferences["summary/span"] = index;
            reload();
        });
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (changes.of<AuditEntry>().size() + changes.of<Alert>().size() + changes.of<Rollout>().size() +
                    changes.of<Cause>().size() >
                0) {
                rereading_.poke();
            }
        });
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        Selection selection;
        for (const std::int64_t id : view_->selectedIds(most)) {
            const HandoverRow* row = model_->find(id);
            if (const Control* control =
                    row && row->control ? context.session.state().find(*row->control) : nullptr) {
                selection.controls.push_back(*control);
            }
        }
        return selection;
    }

private:
    [[nodiscard]] const HandoverRow* chosen() const {
        return view_->selectedCount() == 1 ? model_->firstOf(view_->selectedIds(1)) : nullptr;
    }

    void reload() override {
        const Duration span = shiftLengths.at(static_cast<std::size_t>(span_->currentIndex()));
        readAt_ = context.session.now();
        context.session.fetch(
            reading_, [span, now = readAt_](History& history) { return history.handover(now, span); },
            [this, span](const Result<HandoverHistory>& read) {
                if (!read) {
                    context.notices->say(qt(read.error().message), Tone::Danger);
                    return;
                }
                context.session.analyse(
                    reading_,
                    [span, past = *read](const State& state, Time now) {
                        return Handover::of(state, now, span, past);
                    },
                    [this](Handover handover) { present(std::move(handover)); });
            });
    }

    void present(Handover handover) {
        handover_ = std::move(handover);
        std::vector<HandoverRow> rows;
        for (const HandoverItem& item : handover_.items) {
            if (rows.empty() || rows.back().part != item.part) {
                rows.push_back({{item.part, std::string(titleOf(item.part))}, true});
            }
            rows.push_back({item});
        }
        model_->setRows(rows);
        refresh();
    }

    void refresh() override {
        const HandoverRow* row = chosen();
        const bool ofTrouble = row && !row->heading && row->part == HandoverPart::Troubles;
        change_->setText(ofTrouble || (row && row->rollout) ? tr("Show it")
                         : row && row->limit                ? tr("Change…")
                                                            : tr("End…"));
        change_->setEnabled(ofTrouble || (row && (row->rollout || ((row->control || row->limit) &&
                                                                   context.actions->mayOperate()))));
        if (context.session.now() - readAt_ > 30s) {
            rereading_.poke();
        }
    }

    void actOnChosen() {
        const HandoverRow* row = chosen();
        if (row && row->limit) {
            openLimit(context, row->limit->limitKind, {row->limit->scope});
        } else if (row && row->control) {
            context.actions->action("endControl")->trigger();
        } else if (row) {
            context.go({.page = row->rollout ? "rollouts" : "troubles", .rollout = row->rollout});
        }
    }

    void copy() {
        QGuiApplication::clipboard()->setText(qt(handover_.markdown(context.environment.toStdString())));
        context.notices->say(tr("Copied the hand-over as Markdown"));
    }

    ListModel<HandoverRow>* model_ = new ListModel<HandoverRow>(context.figures, handoverTable(), this);
    TableView* view_ = makeView(model_, "handoverTable", tr("Hand-over"), {});
    QComboBox* span_ = named(new QComboBox, "handoverSpan", tr("How far to look"));
    QToolButton* change_ = plainButton("changeItem", tr("End…"), [this] { actOnChosen(); });
    Handover handover_;
    Time readAt_;
    LatestJob reading_;
    Throttle rereading_{1s, [this] {
                            if (isVisible() && context.session.live()) {
                                reload();
                            }
                        }};
};

} // namespace

Page* makeSummaryPage(ConsoleContext& context) {
    return new SummaryPage(context);
}

} // namespace headgate::ui
