#include "models/core/base/commits.h"
#include "models/qt/tables/incident_tables.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/widgets/text_pane.h"

#include <QSplitter>

namespace headgate::ui {

namespace {

/// The way of one commit on each site.
class TracePage final : public Page {
public:
    explicit TracePage(ConsoleContext& shared) : Page(shared, "trace", tr("Commit")) {
        card_->title()->named("traceTitle");
        card_->addControls(QList<QWidget*>{commit_} + buttons({{"showBuild", tr("Its build")},
                                                               {"startNow", {}},
                                                               {"retry", {}},
                                                               {"approve", {}},
                                                               {"rollBackFrom", tr("Roll back all…")}}));
        card_->addTable(view_);
        stepsCard_->addControls(buttons({{"showSite", {}}, {"openCommit", {}}}));
        stepsCard_->body()->addWidget(steps_);
        setLayout(column({makeSplitter(Qt::Vertical, {card_, stepsCard_}, {3, 2})}));
        connect(commit_, &QLineEdit::textChanged, this, &TracePage::reload);
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (changes.of<Build>().size() + changes.of<Delivery>().size() +
                    changes.of<Environment>().size() + changes.of<Control>().size() >
                0) {
                rereading_.poke();
            }
        });
    }

    [[nodiscard]] bool listed() const override { return false; }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        const State& state = context.session.state();
        std::vector<Build> builds;
        std::vector<const CommitWay*> ways;
        for (const std::int64_t id : view_->selectedIds(most)) {
            const CommitWay* way = ways.emplace_back(model_->find(id));
            if (const Build* live = way && way->build ? state.find(*way->build) : nullptr) {
                builds.push_back(*live);
            } else if (way && way->build && history_->builds.contains(*way->build)) {
                builds.push_back(history_->builds.at(*way->build));
            }
        }
        Selection selection = selectionOf(std::move(builds));
        if (ways.size() == 1 && ways.front() && state.siteNamed(ways.front()->site)) {
            selection.sites = {ways.front()->site};
            selection.branch = ways.front()->branch;
        }
        selection.commit = hash_;
        return selection;
    }

    void arrive(const Destination& destination) override {
        if (!destination.filter.isEmpty()) {
            commit_->setText(destination.filter);
        }
        Page::arrive(destination);
    }

private:
    void reload() override {
        const auto hash = parseHash(commit_->text().toStdString());
        if (std::exchange(hash_, hash.value_or("")) != hash_ || !hash) {
            reading_.drop();
            present({.commit = hash_,
                     .remarks = {hash ? "Reading…" : "Paste a commit's hash, of at least 7 digits."}});
        }
        if (!hash) {
            return;
        }
        context.session.fetch(
            reading_,
            [commit = hash_](History& history) {
                return std::make_shared<const CommitHistory>(history.ofCommit(commit));
            },
            [this](const auto& read) {
                if (!read) {
                    present({.commit = hash_, .remarks = {read.error().message}});
                    return;
                }
                history_ = *read;
                context.session.analyse(
                    reading_,
                    [commit = hash_, past = history_](const State& state, Time now) {
                        return waysOf(state, now, commit, *past);
                    },
                    [this](CommitWays found) { present(std::move(found)); });
            });
    }

    void present(CommitWays found) {
        constexpr std::size_t mostListed = 2000;
        std::map<WayStage, std::size_t> counts;
        for (const CommitWay& way : found.ways) {
            ++counts[way.stage];
        }
        std::vector<std::string> parts;
        parts.reserve(counts.size());
        for (const auto& [stage, count] : counts) {
            parts.push_back(fmt::format("{} {}", count, replaced(std::string(nameOf(stage)), "_", " ")));
        }
        card_->title()->setText(
            qt(fmt::format("{}  {}{}{}{}", shortCommit(found.commit, "A commit"), found.facts.subject,
                           found.facts.author.empty() ? "" : ", by " + found.facts.author,
                           found.ways.size() > 1 ? "  ·  " : "",
                           found.ways.size() > 1 ? fmt::to_string(fmt::join(parts, ", ")) : "")));
        view_->setEmptyText(qt(fmt::to_string(fmt::join(found.remarks, "\n"))));
        found.ways.resize(std::min(found.ways.size(), mostListed));
        model_->setRows(found.ways);
        if (view_->selectedCount() == 0) {
            view_->selectId(model_->idAt(0));
        }
        refresh();
        context.actions->updateEnabled();
    }

    void refresh() override {
        const CommitWay* way = model_->firstOf(view_->selectedIds(1));
        QStringList lines;
        if (way) {
            for (const CommitWay::Step& step : way->steps) {
                lines << formatClock(step.at, "ddd HH:mm:ss") + "  " + qt(step.text);
            }
            if (way->steps.empty() || way->steps.back().text != way->text) {
                lines << QString() << tr("Now: %1").arg(qt(way->text));
            }
        }
        stepsCard_->title()->setText(way && !way->site.empty()
                                         ? tr("Its way on %1").arg(qt(way->site + " · " + way->branch))
                                         : tr("Its way"));
        steps_->setLines(lines);
    }

    ListModel<CommitWay>* model_ = new ListModel<CommitWay>(context.figures, wayTable(), this);
    TableView* view_ =
        makeView(model_, "wayTable", tr("The commit on each site"),
                 {"showBuild", "showSite", "startNow", "retry", "approve", "rollBack", "rollBackFrom"});
    QLineEdit* commit_ = makeFilter(tr("A commit's hash"));
    Card* card_ = new Card(tr("A commit"));
    Card* stepsCard_ = new Card(tr("Its way"));
    TextPane* steps_ = new TextPane("waySteps", tr("The steps on the selected site"));
    std::string hash_;
    std::shared_ptr<const CommitHistory> history_ = std::make_shared<CommitHistory>();
    LatestJob reading_;
    Throttle rereading_{2s, [this] {
                            if (isVisible() && !reading_.busy()) {
                                reload();
                            }
                        }};
};

} // namespace

Page* makeTracePage(ConsoleContext& context) {
    return new TracePage(context);
}

} // namespace headgate::ui
