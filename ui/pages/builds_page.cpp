#include "ui/context/notices.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/panels/build_detail.h"

#include <QSplitter>

namespace headgate::ui {

namespace {

class BuildsPage final : public Page {
public:
    explicit BuildsPage(ConsoleContext& shared) : Page(shared, "builds", tr("Builds")) {
        builds_.view->setEmptyText(
            tr("No build matches. Change the filters, or press Ctrl+N to request one."));
        site_->setPlaceholderText(tr("Any site, or \"team NAME\""));
        site_->setClearButtonEnabled(true);
        site_->setText(context.preferences.value("builds/site").toString());
        fill(state_, tr("Any state"), spelled("unfinished", "waiting", "in-progress", "finished"),
             enumNames(BuildState{}));
        fill(source_, tr("Any source"), enumNames(Source{}));

        card_->addControls(buttons({{"requestBuild", tr("Request…")},
                                    {"moveToFront", {}},
                                    {"startNow", {}},
                                    {"cancel", {}},
                                    {"retry", {}},
                                    {"exportBuilds", tr("Export…")}}));
        auto* filters = row({text_, site_, state_, source_, older_});
        filters->setContentsMargins(15, 2, 10, 2);
        filters->setStretch(0, 3);
        filters->setStretch(1, 2);
        card_->body()->addLayout(filters);
        card_->addTable(builds_.view);
        setLayout(column({makeSplitter(Qt::Vertical, {card_, detail_}, {4, 3})}));
        detail_->hide();

        for (QLineEdit* field : QList<QLineEdit*>{text_, site_}) {
            connect(field, &QLineEdit::textChanged, this, &BuildsPage::reload);
        }
        connect(builds_.model, &TableModel::reshaped, this, &BuildsPage::showCount);
    }

    [[nodiscard]] Selection selection(std::size_t most) const override {
        return selectionOf(builds_.selected(most));
    }

    [[nodiscard]] int count() const override {
        return context.session.state().load().waiting() + context.session.state().load().inProgress;
    }

    void arrive(const Destination& destination) override {
        Page::arrive(destination);
        if (!destination.site.empty() ||
            (destination.build && !builds_.model->contains(destination.build->value))) {
            text_->clear();
            state_->setCurrentIndex(0);
            source_->setCurrentIndex(0);
            site_->setText(qt(destination.site));
        }
        if (!destination.filter.isEmpty()) {
            text_->clear();
            site_->setText(qt(destination.site));
            source_->setCurrentIndex(0);
            state_->setCurrentText(destination.filter);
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
        const QString key = "builds/" + box->objectName();
        box->setMaxVisibleItems(box->count());
        box->setCurrentText(context.preferences.value(key).toString());
        connect(box, &QComboBox::currentTextChanged, this, [this, key](const QString& text) {
            context.preferences[key] = text;
            reload();
        });
    }

    void reload() override {
        context.preferences["builds/site"] = site_->text();
        BuildFilter filter{.source = parseEnum<Source>(source_->currentText().toStdString()),
                           .text = foldCase(textOf(text_))};
        if (state_->currentIndex() > 0) {
            (void)filter.setState(state_->currentText().toStdString());
        }
        const State& state = context.session.state();
        if (const std::string typed = textOf(site_);
            typed.starts_with(teamPrefix) && !state.siteNamed(typed)) {
            const Team* team = state.teamNamed(typed.substr(teamPrefix.size()));
            filter.sites = team ? sitesOfTeam(state, *team) : std::vector<SiteId>();
        } else if (!typed.empty()) {
            const Site* site = context.session.state().siteNamed(textOf(site_));
            filter.site = site ? site->id : SiteId{};
        }
        if (filter != query_.filter) {
            builds_.view->clearSelection();
            builds_.model->setFilter([filter](const CellContext& cells, const Build& build) {
                return filter.matches(cells.state, build);
            });
        }
        query_ = {.filter = filter};
        fetchOlder();
    }

    void fetchOlder() {
        older_->setEnabled(false);
        context.session.fetch(
            fetching_, [query = query_](History& history) { return history.finishedBuilds(query); },
            [this](Result<std::vector<Build>> page) {
                if (!page) {
                    context.notices->say(qt(page.error().message), Tone::Danger);
                    return;
                }
                older_->setEnabled(std::ssize(*page) == query_.limit);
                query_.before = page->empty() ? query_.before : page->back().id;

                builds_.model->addPast(*page);
            });
    }

    void showCount() {
        const std::size_t selected = builds_.view->selectedCount();
        card_->title()->setText(qt(counted(static_cast<std::size_t>(builds_.model->rowCount()), "build")) +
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
        std::vector<Build> past;
        for (int line = 0; line < builds_.model->rowCount(); ++line) {
            const BuildId id{builds_.model->idAt(line)};
            const auto found = builds_.model->past().find(id);
            found == builds_.model->past().end() ? live.push_back(id) : past.push_back(found->second);
        }
        if (builds_.model->ready()) {
            openExportBuilds(context, std::move(live), std::move(past));
        } else {
            connect(builds_.model, &TableModel::reshaped, this, &BuildsPage::exportList,
                    Qt::SingleShotConnection);
        }
    }

    ModelAndView<Build> builds_ = makeTable(buildTable(), "buildTable", tr("Builds"), buildMenu);
    Card* card_ = new Card(tr("Builds"));
    QLineEdit* text_ = makeFilter(tr("Site, branch, commit or #build"));
    SiteField* site_ = named(new SiteField(context.session, {}), "siteFilter", tr("Site"));
    QComboBox* state_ = named(new QComboBox, "stateFilter", tr("State"));
    QComboBox* source_ = named(new QComboBox, "sourceFilter", tr("Source"));
    QToolButton* older_ = plainButton("older", tr("Load older"), [this] { fetchOlder(); });
    BuildDetail* detail_ = new BuildDetail(context);
    BuildQuery query_;
    LatestJob fetching_;
};

} // namespace

Page* makeBuildsPage(ConsoleContext& context) {
    return new BuildsPage(context);
}

} // namespace headgate::ui
