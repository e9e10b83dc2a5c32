#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/panels/build_detail.h"
#include "ui/widgets/theme.h"

#include <QDate>
#include <QSplitter>

namespace headgate::ui {

namespace {

class BuildsPage final : public Page {
public:
    explicit BuildsPage(ConsoleContext& shared) : Page(shared, "builds", tr("Builds")) {

        site_->setPlaceholderText(tr("Any site, or \"team NAME\""));
        site_->setClearButtonEnabled(true);

        fill(state_, tr("Any state"),
             spelled("unfinished", "waiting", "in-progress", "finished", "ran", "slow"),
             enumNames(BuildState{}));
        fill(source_, tr("Any source"), spelled("interactive", "bulk"), enumNames(Source{}));

        card_->addControls(buttons({{"requestBuild", tr("Request…")},
                                    {"moveToFront", {}},
                                    {"startNow", {}},
                                    {"cancel", {}},
                                    {"retry", {}},
                                    {"exportBuilds", tr("Export…")}}));
        auto* filters = row({text_, site_, state_, source_, time_, older_});
        time_->setEditable(true);
        time_->setInsertPolicy(QComboBox::NoInsert);
        time_->setCompleter(nullptr);
        time_->addItems({tr("Any time"), "1 h", "24 h", "7 days", "30 days"});
        time_->setToolTip(
            tr("Requested within a span up to now, on a day such as 2026-12-30, or from one time to another. "
               "With the state \"ran\", it is when they ended"));
        time_->setMinimumWidth(shortestTime);
        connect(time_, &QComboBox::currentTextChanged, this, [this](const QString& text) {
            constexpr int arrow = 60;
            time_->setMinimumWidth(std::clamp(time_->fontMetrics().horizontalAdvance(text) + arrow,
                                              shortestTime, std::clamp(width() - 660, shortestTime, 380)));
            reload();
        });
        site_->setMinimumWidth(90);
        filters->setContentsMargins(15, 2, 10, 2);
        filters->setStretch(0, 3);
        filters->setStretch(1, 2);
        card_->body()->addLayout(filters);
        card_->addTable(builds_.view);
        card_->title()->named("buildCount");
        setLayout(column({makeSplitter(Qt::Vertical, {card_, detail_}, {4, 3})}));
        detail_->hide();
        restoreFilters();

        for (QLineEdit* field : QList<QLineEdit*>{text_, site_}) {
            connect(field, &QLineEdit::textChanged, this, &BuildsPage::reload);
        }
        connect(builds_.model, &TableModel::reshaped, this, &BuildsPage::showCount);
        connect(&context.session, &Session::changed, this, [this](const Changes& changes) {
            for (const Build& build : changes.of<Build>()) {
                if (finished_ && !build.live() && query_.filter.matches(context.session.state(), build)) {
                    ++*finished_;
                }
            }
        });
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        return selectionOf(builds_.selected(most));
    }

    [[nodiscard]] int count() const override {
        return context.session.state().load().waiting() + context.session.state().load().inProgress;
    }

    void arrive(const Destination& destination) override {
        Page::arrive(destination);
        if (!destination.site.empty() || !destination.filter.isEmpty() ||
            (destination.build && !builds_.model->contains(destination.build->value))) {
            text_->setText(destination.build && !context.session.state().find(*destination.build)
                               ? qt(label(*destination.build))
                               : destination.search);
            led_ = true;
            chosenSites_ = destination.sites;
            chosenLabel_ = destination.site;
            site_->setText(qt(destination.site));
            for (QComboBox* box : {state_, source_}) {
                box->setCurrentIndex(std::max({0, box->findText(destination.filter.section(' ', 0, 0)),
                                               box->findText(destination.filter.section(' ', 1))}));
            }
            const auto clock = [](Time time) { return formatClock(time, "yyyy-MM-dd HH:mm:ss"); };
            time_->setEditText(
                destination.span
                    ? tr("%1 to %2").arg(clock(destination.span->first), clock(destination.span->second + 1s))
                    : time_->itemText(0));
            reload();
            time_->lineEdit()->setCursorPosition(0);
        } else if (led_ && !destination.build && destination.intent == PageIntent::None) {
            restoreFilters();
        }
        if (destination.build) {
            builds_.view->selectId(destination.build->value);
        }
        if (destination.intent == PageIntent::Export) {
            exportList();
        }
    }

private:
    template <class... Lists>
    void fill(QComboBox* box, const QString& any, const Lists&... lists) {
        box->addItem(any);
        (std::ranges::for_each(lists, [box](std::string_view name) { box->addItem(qt(name)); }), ...);
        box->setMaxVisibleItems(box->count());
        connect(box, &QComboBox::currentTextChanged, this, &BuildsPage::reload);
    }

    /// Those that the operator chose, as against those that a link set.
    void restoreFilters() {
        const QVariantMap saved = context.preferences;
        site_->setText(saved.value("builds/site").toString());
        for (QComboBox* box : {state_, source_}) {
            box->setCurrentIndex(
                std::max(0, box->findText(saved.value("builds/" + box->objectName()).toString())));
        }
        if (led_) {
            text_->clear();
            time_->setEditText(time_->itemText(0));
        }
        chosenSites_.clear();
        led_ = false;
        reload();
    }

    /// False if what is typed is no time.
    bool readTime(BuildFilter& filter) const {
        const QString typed = time_->currentText().trimmed();
        if (const auto span = parseDuration(typed.toStdString())) {
            filter.from = std::chrono::floor<std::chrono::minutes>(context.session.now() - *span);
            return true;
        }
        filter.from = parseClock(typed.section(" to ", 0, 0));
        filter.until = typed.contains(" to ") ? parseClock(typed.section(" to ", 1))
                       : typed.contains(':')
                           ? std::nullopt
                           : parseClock(QDate::fromString(typed, "yyyy-M-d").addDays(1).toString("yyyy-M-d"));
        return typed.isEmpty() || typed == time_->itemText(0) ||
               (filter.from && (filter.until || !typed.contains(" to ")));
    }

    void reload() override {
        if (!context.session.loaded()) {
            return;
        }
        const bool chosen = !chosenSites_.empty() && textOf(site_) == chosenLabel_;
        if (!led_) {
            context.preferences["builds/site"] = site_->text();
            for (const QComboBox* box : {state_, source_}) {
                context.preferences["builds/" + box->objectName()] = box->currentText();
            }
        }
        BuildFilter filter{.source = parseEnum<Source>(source_->currentText().toStdString()),
                           .text = foldCase(textOf(text_))};
        time_->lineEdit()->setStyleSheet(readTime(filter) ? "" : "color: " + theme().danger.name());
        if (state_->currentIndex() > 0) {
            (void)filter.setState(state_->currentText().toStdString());
        }
        if (source_->currentIndex() > 0 && !filter.source) {
            filter.bulk = source_->currentText() == "bulk";
        }
        const State& state = context.session.state();
        const std::string typed = textOf(site_);
        std::set<SiteId> sites = chosen ? chosenSites_ : std::set<SiteId>();
        if (const Site* site = state.siteNamed(typed)) {
            sites.insert(site->id);
        } else if (const Team* team = typed.starts_with(teamPrefix)
                                          ? state.teamNamed(typed.substr(teamPrefix.size()))
                                          : nullptr) {
            std::ranges::copy(sitesOfTeam(state, *team), std::inserter(sites, sites.end()));
        }
        if (sites.size() == 1) {
            filter.site = *sites.begin();
        } else if (!typed.empty()) {
            filter.sites.emplace(sites.begin(), sites.end());
        }
        builds_.view->setEmptyText(filter == BuildFilter()
                                       ? tr("No build has been requested yet. Ctrl+N requests one.")
                                       : tr("No build matches these filters."));
        if (filter != query_.filter) {
            builds_.view->clearSelection();
            builds_.model->setFilter([filter](const CellContext& cells, const Build& build) {
                return filter.matches(cells.state, build);
            });
        }
        query_ = {.filter = filter};
        finished_.reset();
        fetchOlder();
    }

    void fetchOlder() {
        older_->setEnabled(false);
        context.session.fetch(
            fetching_, [query = query_](History& history) { return history.finishedBuilds(query); },
            [this](const Result<std::vector<Build>>& page) {
                if (!page) {
                    context.notices->say(qt(page.error().message), Tone::Danger);
                    return;
                }
                const bool more = std::ssize(*page) == query_.limit;
                if (!more && !query_.before) {
                    finished_ = static_cast<int>(page->size());
                }
                older_->setEnabled(more);
                query_.before = page->empty() ? query_.before : page->back().id;
                builds_.model->addPast(*page);
                showCount();
                if (!finished_) {
                    // Behind the sorting of the list, from which it would take a core.
                    context.session.analyse(
                        fetching_, [](State&, Time) { return true; }, [this](bool) { countFinished(); });
                }
            });
    }

    /// Apart from the page, which need not wait for it.
    void countFinished() {
        context.session.fetch(
            fetching_,
            [query = BuildQuery{.filter = query_.filter, .limit = mostCounted}](History& history) {
                return history.countFinished(query);
            },
            [this](const Result<int>& count) {
                finished_ = count ? std::optional(*count) : std::nullopt;
                showCount();
            });
    }

    void showCount() {
        const std::size_t selected = builds_.view->selectedCount();
        const int listed = builds_.model->rowCount();
        const int unlisted =
            std::max(0, finished_.value_or(0) - static_cast<int>(builds_.model->past().size()));
        const int total = listed + unlisted;
        card_->title()->setText((!finished_                 ? tr("At least ")
                                 : finished_ >= mostCounted ? tr("Over ")
                                                            : QString()) +
                                qt(counted(static_cast<std::size_t>(total), "build")) +
                                (unlisted > 0 ? tr(", %1 listed").arg(listed) : QString()) +
                                (selected > 1 ? tr(", %1 selected").arg(selected) : QString()));
    }

    void refresh() override {
        showCount();
        const auto build = builds_.single();
        detail_->setVisible(build.has_value());
        if (build) {
            detail_->setBuild(*build);
        }
    }

    void exportList() {
        std::vector<BuildId> live;
        for (int line = 0; line < builds_.model->rowCount(); ++line) {
            live.push_back({builds_.model->idAt(line)});
        }
        if (builds_.model->ready()) {
            openExportBuilds(context, std::move(live), {.filter = query_.filter, .limit = mostCounted});
        } else {
            connect(builds_.model, &TableModel::reshaped, this, &BuildsPage::exportList,
                    Qt::SingleShotConnection);
        }
    }

    ModelAndView<Build> builds_ = makeTable(buildTable(), "buildTable", tr("Builds"), buildMenu);
    Card* card_ = new Card(tr("Builds"));
    QLineEdit* text_ = makeFilter(tr("Site, branch, commit, error or #build"));
    SiteField* site_ = named(new SiteField(context.session, {}), "siteFilter", tr("Site"));
    QComboBox* state_ = named(new QComboBox, "stateFilter", tr("State"));
    QComboBox* source_ = named(new QComboBox, "sourceFilter", tr("Source"));
    QToolButton* older_ = plainButton("older", tr("Load older"), [this] { fetchOlder(); });
    BuildDetail* detail_ = new BuildDetail(context);
    QComboBox* time_ = named(new QComboBox, "timeFilter", tr("When it was requested"));
    static constexpr int mostCounted = 100'000;
    static constexpr int shortestTime = 120;
    bool led_ = false;            ///< A link set the filters. They last until the page is opened without one.
    std::optional<int> finished_; ///< Those that match, listed or not. None until they have been counted.
    std::set<SiteId> chosenSites_; ///< While the site's field has their label.
    std::string chosenLabel_;
    BuildQuery query_;
    LatestJob fetching_;
};

} // namespace

Page* makeBuildsPage(ConsoleContext& context) {
    return new BuildsPage(context);
}

} // namespace headgate::ui
