#include "ui/dialogs/dialogs.h"
#include "ui/pages/pages.h"
#include "ui/panels/builder_lanes.h"
#include "ui/panels/trends.h"

#include <QComboBox>
#include <QSplitter>

#include <numeric>

namespace headgate::ui {

namespace {

class UsagePage final : public Page {
public:
    explicit UsagePage(ConsoleContext& shared) : Page(shared, "usage", tr("Usage")) {
        view_->setEmptyText(tr("No build ended in this span."));
        by_->addItems({tr("By team"), tr("By site"), tr("By source")});
        card_->addControls(
            {by_,
             plainButton("exportUsage", tr("Export…"), [this] { openExportUsage(context, rows_, by()); }),
             plainButton("reportSpan", tr("Incident report…"),
                         [this] { openExportTimeline(context, lanes_->span()); })});
        card_->addTable(view_);
        auto* layout =
            column({makeSplitter(Qt::Vertical,
                                 {makeSplitter(Qt::Horizontal, {lanes_, trends_}, {4, 3}), card_}, {1, 1})},
                   gap);
        layout->setStretch(0, 1);
        layout->insertLayout(0, row(trends_->tiles(), gap));
        setLayout(layout);
        connect(lanes_, &BuilderLanes::spanChanged, this, &UsagePage::reload);
        connect(by_, &QComboBox::currentIndexChanged, this, &UsagePage::sum);
        connect(view_, &TableView::activated, this, [this](const QModelIndex& index) {
            showBuildsOf(model_->find(model_->idAt(index.row()))->name);
        });
    }

private:
    void showBuildsOf(std::string name) {
        Destination builds{.page = "builds", .filter = "ran", .span = span_};
        if (by() == UsageBy::Source) {
            builds.filter += ' ' + qt(name);
        } else {

            for (const UsageRow& row : *read_) {
                if (sumNameOf(context.session.state(), row, by()) == name) {
                    builds.sites.insert(row.site);
                }
            }
            builds.site = by() == UsageBy::Team ? teamPrefix + name : std::move(name);
        }
        context.go(builds);
    }

    [[nodiscard]] UsageBy by() const { return static_cast<UsageBy>(by_->currentIndex()); }

    void reload() override {
        card_->title()->setText(tr("Reading…"));
        const auto span = lanes_->span();
        trends_->setSpan(span.first, span.second);
        context.session.fetchSlowly(
            fetching_,
            [span](History& history) {
                return std::make_shared<const std::vector<UsageRow>>(history.usage(span.first, span.second));
            },
            [this, span](const auto& read) {
                if (!read) {
                    card_->title()->setText(qt(read.error().message));
                    return;
                }
                read_ = *read;
                span_ = span;
                sum();
            });
    }

    void sum() {
        context.session.analyse(
            summing_,
            [read = read_, by = by()](const State& state, Time) { return sumUsage(state, *read, by); },
            [this](std::vector<UsageRow> rows) {
                rows_ = std::move(rows);
                UsageRow all;
                for (const UsageRow& row : rows_) {
                    all.builds += row.builds;
                    all.failed += row.failed;
                    all.builderTime += row.builderTime;
                }
                std::vector<UsageShare> shares;
                std::ranges::transform(rows_, std::back_inserter(shares), [&](const UsageRow& row) {
                    return UsageShare{row, static_cast<double>(row.builderTime.count()) /
                                               static_cast<double>(std::max(1ms, all.builderTime).count())};
                });
                model_->setRows(shares);
                card_->title()->setText(qt(fmt::format("{} ran, {} failed, in {} of builder time",
                                                       counted(static_cast<std::size_t>(all.builds), "build"),
                                                       all.failed, describe(all.builderTime))));
            });
    }

    ListModel<UsageShare>* model_ = new ListModel<UsageShare>(context.figures, usageTable(), this);
    TableView* view_ = makeView(model_, "usageTable", tr("Usage"), {});
    BuilderLanes* lanes_ = new BuilderLanes(context, "usageLanes", context.target.demo ? 24h : 168h);
    Trends* trends_ = new Trends(context);
    Card* card_ = new Card(tr("Usage"));
    QComboBox* by_ = named(new QComboBox, "usageBy", tr("Sum up by"));
    std::shared_ptr<const std::vector<UsageRow>> read_ = std::make_shared<std::vector<UsageRow>>();
    std::pair<Time, Time> span_; ///< Of what was read.
    std::vector<UsageRow> rows_;
    LatestJob fetching_;
    LatestJob summing_;
};

} // namespace

Page* makeUsagePage(ConsoleContext& context) {
    return new UsagePage(context);
}

} // namespace headgate::ui
