#include "ui/context/actions.h"
#include "ui/pages/pages.h"

#include <QTabWidget>

namespace headgate::ui {

namespace {

class TabbedPage final : public Page {
public:
    TabbedPage(ConsoleContext& shared, const QString& name, const QString& title, const QList<Page*>& pages)
        : Page(shared, name, title), pages_(pages), tabs_(named(new QTabWidget, name + "Tabs", title)) {
        for (Page* page : pages) {
            tabs_->addTab(page, page->accessibleName().replace('&', "&&"));
        }
        setLayout(column({tabs_}));
        connect(tabs_, &QTabWidget::currentChanged, context.actions, &Actions::updateEnabled);
    }

    [[nodiscard]] Selection selection(std::size_t most) const override { return current()->selection(most); }

    [[nodiscard]] bool listed() const override { return std::ranges::any_of(pages_, &Page::listed); }

    [[nodiscard]] int count() const override { return std::ranges::max(pages_, {}, &Page::count)->count(); }

    void arrive(const Destination& destination) override { current()->arrive(destination); }

private:
    [[nodiscard]] Page* current() const { return pages_.at(tabs_->currentIndex()); }

    void refresh() override {
        for (int i = 0; i < pages_.size(); ++i) {
            if (const bool visible = pages_[i]->listed() || i == tabs_->currentIndex();
                visible != tabs_->isTabVisible(i)) {
                tabs_->setTabVisible(i, visible);
            }
        }
    }

    QList<Page*> pages_;
    QTabWidget* tabs_;
};

} // namespace

Page* makeTabbedPage(ConsoleContext& context, const QString& name, const QString& title,
                     const QList<Page*>& pages) {
    return new TabbedPage(context, name, title, pages);
}

} // namespace headgate::ui
