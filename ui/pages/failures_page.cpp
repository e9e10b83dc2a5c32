#include "models/qt/tables/incident_tables.h"
#include "ui/context/actions.h"
#include "ui/pages/pages.h"
#include "ui/widgets/bar_chart.h"
#include "ui/widgets/excerpt_view.h"

#include <QSplitter>

#include <ranges>

namespace headgate::ui {

namespace {

constexpr std::array<Duration, 5> failureSpans{1h, 12h, 24h, 168h, 720h};

/// All that the page shows of one span. It is worked out on the analyst's thread.
struct FailureReport {
    std::shared_ptr<const FailureHistory> history; ///< The causes point into it.
    std::vector<ChartedCause> causes;
    std::array<Id<Cause>, seriesColours> coloured{};
    std::vector<QList<double>>
        bars; ///< There is a list for each series, and the last is of all other causes.
    Time from;
    Time to;

    FailureReport(const State& state, Time now, Duration span, std::shared_ptr<const FailureHistory> read,
                  const std::string& search, const FailureReport* shown)
        : history(std::move(read)), from(now - span), to(now) {
        for (CauseView& view : causesOf(state, *history)) {
            if (containsFolded(view.line, search) || containsFolded(view.pattern, search)) {
                causes.push_back({std::move(view), seriesColours});
            }
        }
        colour(shown);
        const Duration step = trendStepFor(span);
        const Time first = firstBarAt(from, step);
        bars.assign(seriesColours + 1, QList<double>((to - first) / step + 1));
        for (const ChartedCause& cause : causes) {
            for (const EndedBuild* build : cause.builds) {
                if (build->finishedAt >= first && build->finishedAt <= to) {
                    ++bars[cause.series][(build->finishedAt - first) / step];
                }
            }
        }
    }

private:
    /// A cause keeps the colour that it was shown in. The free colours go to the first rows.
    void colour(const FailureReport* shown) {
        if (shown) {
            coloured = shown->coloured;
        }
        for (std::size_t series = 0; series < coloured.size(); ++series) {
            if (const auto kept = std::ranges::find(causes, coloured.at(series), &CauseView::id);
                kept != causes.end()) {
                kept->series = series;
            } else {
                coloured.at(series) = {};
            }
        }
        for (ChartedCause& cause : causes) {
            if (auto* const free = std::ranges::find(coloured, Id<Cause>{});
                cause.series == seriesColours && free != coloured.end()) {
                *free = cause.id;
                cause.series = static_cast<std::size_t>(free - coloured.begin());
            }
        }
    }
};

class FailuresPage final : public Page {
public:
    explicit FailuresPage(ConsoleContext& shared) : Page(shared, "failures", tr("Failures")) {
        for (const Duration span : failureSpans) {
            span_->addItem(tr("Last %1").arg(qt(describe(span))));
        }
        span_->setCurrentIndex(
            std::clamp(context.preferences.value("failures/span", 2).toInt(), 0, span_->count() - 1));
        summary_->title()->named("failureSummary");
        summary_->addControls({search_, span_});
        summary_->body()->setContentsMargins(4, 0, 4, 2);
        summary_->body()->addWidget(chart_, 1);

        causeView_->showRemarks();
        causeView_->setSelectionMode(QAbstractItemView::SingleSelection);
        auto* causes = new Card(tr("Causes"));
        causes->addControls(buttons({{"followCommit", tr("Follow the commit")},
                                     {"retryCause", tr("Retry all…")},
                                     {"retryOneFirst", tr("Retry one, then the rest…")}}));
        causes->addTable(causeView_);

        buildView_->setSelectionMode(QAbstractItemView::SingleSelection);
        builds_->addTable(buildView_);
        log_->addControls(buttons({{"showBuild", tr("Whole log")}}));
        log_->body()->addWidget(excerpt_);
        excerpt_->setToolTip(tr("Lines that its last successful log also has are dimmed"));
        setLayout(column({makeSplitter(
            Qt::Vertical, {summary_, causes, makeSplitter(Qt::Horizontal, {builds_, log_}, {2, 3})},
            {6, 9, 9})}));

        connect(span_, &QComboBox::currentIndexChanged, this, [this](int index) {
            context.preferences["failures/span"] = index;
            reload();
        });
        connect(search_, &QLineEdit::textChanged, this, &FailuresPage::group);
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            if (!changes.of<Cause>().empty() ||
                std::ranges::any_of(changes.of<Build>(),
                                    [](const Build& build) {
                                        return build.finishedAt &&
                                               (build.state == BuildState::Error || build.retryOf);
                                    }) ||
                (report_ && failing_ > 0 && !changes.of<Environment>().empty())) {
                rereading_.poke();
            }
        });
    }

    [[nodiscard]] bool listed() const override { return !context.session.state().all<Cause>().empty(); }

    [[nodiscard]] bool countsFailures() const override { return true; }

    /// The causes of the last day by which something still fails.
    [[nodiscard]] int count() const override {
        const State& state = context.session.state();
        return static_cast<int>(std::ranges::count_if(state.releases().failingBy, [&](const auto& entry) {
            const Cause* cause = state.find(entry.first);
            return cause && (cause->spread() || context.session.now() - cause->lastAt < 24h);
        }));
    }

    [[nodiscard]] Selection selection(std::size_t /*most*/) const override {
        Selection selection = selectionOf(build_ ? std::vector{*build_} : std::vector<Build>());
        if (const ChartedCause* cause = causes_->firstOf(causeView_->selectedIds(1))) {
            selection.cause = {cause->id, cause->pattern, cause->failing};
        }
        return selection;
    }

    void arrive(const Destination& destination) override {
        if (destination.cause != Id<Cause>{}) {
            wanted_ = destination.cause;
            search_->clear();
            selectWanted();
        }
        Page::arrive(destination);
    }

private:
    [[nodiscard]] Duration span() const {
        return failureSpans.at(static_cast<std::size_t>(span_->currentIndex()));
    }

    void reload() override {
        context.session.fetch(
            reading_,
            [since = context.session.now() - span()](History& history) {
                return std::make_shared<const FailureHistory>(history.failures(since));
            },
            [this](const auto& read) {
                if (read) {
                    history_ = *read;
                    group();
                } else {
                    summary_->title()->setText(qt(read.error().message));
                }
            });
    }

    void group() {
        context.session.analyse(
            grouping_,
            [span = span(), history = history_, shown = report_,
             search = foldCase(search_->text().trimmed().toStdString())](const State& state, Time now) {
                return std::make_shared<const FailureReport>(state, now, span, history, search, shown.get());
            },
            [this](std::shared_ptr<const FailureReport> report) {
                causeView_->setEmptyText(search_->text().isEmpty() ? tr("No build has failed in this span.")
                                                                   : tr("No cause matches."));
                causes_->setRows(report->causes);
                context.session.dispose(std::exchange(report_, std::move(report)));
                listedCause_ = {};
                showSummary();
                selectWanted();
                refresh();
            });
    }

    void selectWanted() {
        for (int line = 0; line < causes_->rowCount(); ++line) {
            if (causes_->find(causes_->idAt(line))->id == wanted_ ||
                (line == 0 && causeView_->selectedCount() == 0)) {
                wanted_ = causes_->find(causes_->idAt(line))->id == wanted_ ? Id<Cause>{} : wanted_;
                causeView_->selectId(causes_->idAt(line));
            }
        }
    }

    void showSummary() {
        BarChart::Content bars = BarChart::Content::overTime(report_->from, report_->to,
                                                             trendStepFor(report_->to - report_->from));
        std::size_t builds = 0;
        failing_ = 0;
        std::map<std::size_t, QString> names;
        for (const ChartedCause& cause : report_->causes) {
            builds += cause.builds.size();
            failing_ += cause.failing;
            names[cause.series] =
                cause.series < seriesColours ? tr("Cause %1").arg(cause.id.value) : tr("Others");
        }
        for (const auto& [series, name] : names) {
            bars.sets.push_back(
                {name, [place = series] { return colourOfSeries(place); }, report_->bars.at(series)});
        }
        chart_->setContent(std::move(bars));
        summary_->title()->setText(qt(fmt::format(
            "{}{} failed, of {}. {}",
            std::ssize(history_->failures) >= FailureHistory::mostFailures ? "Over " : "",
            counted(builds, "build"), counted(report_->causes.size(), "cause"),
            failing_ == 0 ? "None still fails"
                          : counted(failing_, "site") + (failing_ == 1 ? " still fails" : " still fail"))));
    }

    void refresh() override {
        constexpr std::size_t mostListed = 300;
        const ChartedCause* cause = causes_->firstOf(causeView_->selectedIds(1));
        if (const Id<Cause> id = cause ? cause->id : Id<Cause>{};
            std::exchange(listedCause_, id) != id || !cause) {
            std::vector<EndedBuild> latest;
            if (cause) {
                std::ranges::transform(cause->builds | std::views::reverse | std::views::take(mostListed),
                                       std::back_inserter(latest),
                                       [](const EndedBuild* build) { return *build; });
            }
            builds_->title()->setText(cause && cause->builds.size() > mostListed
                                          ? tr("Its latest %1 builds").arg(mostListed)
                                          : tr("Its builds"));
            failures_->setRows(latest);
        }
        const EndedBuild* failure = failures_->firstOf(buildView_->selectedIds(1));
        if (const BuildId id = failure ? failure->id : BuildId{}; std::exchange(shownBuild_, id) != id) {
            showLog();
        }
        context.actions->updateEnabled();
    }

    void showLog() {
        build_.reset();
        excerpt_->clear();
        log_->title()->setText(shownBuild_ == BuildId{}
                                   ? tr("Log")
                                   : tr("%1, at the line that tells why").arg(qt(label(shownBuild_))));
        context.session.fetch(
            readingLog_, [id = shownBuild_](History& history) { return history.build(id); },
            [this](const Result<std::optional<Build>>& build) {
                build_ = build.value_or(std::nullopt);
                context.actions->updateEnabled();
                if (!build_) {
                    return;
                }
                context.session.local(
                    readingLog_,
                    [database = context.session.identity().database, failed = *build_](
                        Workstation& workstation) { return workstation.readExcerpt(database, failed); },
                    [this](const Result<LogExcerpt>& excerpt) {
                        if (excerpt) {
                            showExcerpt(*excerpt_, *excerpt);
                        } else {
                            excerpt_->setLines({qt(build_->message), {}, qt(excerpt.error().message)});
                        }
                    });
            });
    }

    ListModel<ChartedCause>* causes_ = new ListModel<ChartedCause>(context.figures, causeTable(), this);
    TableView* causeView_ =
        makeView(causes_, "causeTable", tr("Causes"), {"retryOneFirst", "retryCause", "followCommit"});
    ListModel<EndedBuild>* failures_ = new ListModel<EndedBuild>(context.figures, failureTable(), this);
    TableView* buildView_ = makeView(failures_, "failureTable", tr("Its builds"),
                                     {"showBuild", "retry", "showSite", "followCommit"});
    QLineEdit* search_ = makeFilter(tr("Search the errors"));
    QComboBox* span_ = named(new QComboBox, "failureSpan", tr("The span shown"));
    Card* summary_ = new Card(tr("Reading…"));
    BarChart* chart_ = named(new BarChart, "failureChart", tr("Failures over time, by cause"));
    Card* builds_ = new Card(tr("Its builds"));
    Card* log_ = new Card(tr("Log"));
    TextPane* excerpt_ = new TextPane("failureExcerpt", tr("The lines that tell why"));

    std::shared_ptr<const FailureHistory> history_ = std::make_shared<FailureHistory>();
    std::shared_ptr<const FailureReport> report_;
    std::size_t failing_ = 0;
    Id<Cause> wanted_; ///< A link asked for this cause, which is selected once it is listed.
    Id<Cause> listedCause_;
    BuildId shownBuild_;
    std::optional<Build> build_;
    LatestJob reading_;
    LatestJob grouping_;
    LatestJob readingLog_;
    Throttle rereading_{2s, [this] {
                            if (reading_.busy()) {
                                rereading_.poke();
                            } else if (isVisible()) {
                                reload();
                            }
                        }};
};

} // namespace

Page* makeFailuresPage(ConsoleContext& context) {
    return new FailuresPage(context);
}

} // namespace headgate::ui
