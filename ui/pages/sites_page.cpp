#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/panels/load_chart.h"

#include <QSplitter>

namespace headgate::ui {

namespace {

class SitesPage final : public Page {
public:
    explicit SitesPage(ConsoleContext& shared) : Page(shared, "sites", tr("Sites")) {
        sites_.view->setEmptyText(tr("No site matches. Add one with its build command, or import a list."));
        auto* card = new Card(tr("Sites"));
        card->addControls({text_});
        card->addControls(buttons({{"addSite", tr("Add…")},
                                   {"editSite", tr("Edit…")},
                                   {"importSites", tr("Import…")},
                                   {"requestBuild", tr("Build…")},
                                   {"capSite", tr("Cap…")},
                                   {"pauseSite", tr("Pause…")},
                                   {"resumeSite", tr("Resume…")},
                                   {"drainSite", tr("Drain…")}}));
        card->addTable(sites_.view);
        setLayout(column({makeSplitter(Qt::Vertical, {card, chart_}, {5, 3})}));
        connect(text_, &QLineEdit::textChanged, this, &SitesPage::filter);
        filter();
    }

    [[nodiscard]] Selection selection(std::size_t most) const override { return selectionOf(sites_, most); }

private:
    void filter() {
        sites_.view->clearSelection();
        sites_.model->setFilter([text = foldCase(textOf(text_))](const CellContext& cells, const Site& site) {
            return !site.removed &&
                   (containsFolded(site.name, text) || (text == "failing" && isFailing(cells.state, site)));
        });
    }

    void refresh() override {
        const auto site = sites_.single();
        chart_->setSite(site ? std::optional(site->id) : std::nullopt);
    }

    ModelAndView<Site> sites_ = makeTable(siteTable(), "siteTable", tr("Sites"), siteMenu);
    QLineEdit* text_ = makeFilter(tr("A name, or \"failing\""));
    LoadChart* chart_ = new LoadChart(context, "siteChart");
};

} // namespace

Page* makeSitesPage(ConsoleContext& context) {
    return new SitesPage(context);
}

} // namespace headgate::ui
