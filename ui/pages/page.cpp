#include "ui/pages/page.h"

#include <QAction>
#include <QLineEdit>
#include <QSplitter>

namespace headgate::ui {

Page::Page(ConsoleContext& sharedContext, const QString& name, const QString& title)
    : context(sharedContext) {
    named(this, name, title);
    connect(&context.session, &Session::refreshed, this, &Page::refreshIfShown);
    connect(&context.figures, &FiguresWatcher::updated, this, &Page::refreshIfShown);
    connect(&context.session, &Session::replaced, this, [this] {
        if (isVisible()) {
            reload();
        }
    });
}

void Page::arrive(const Destination& destination) {
    if (destination.intent == PageIntent::Filter && filter_) {
        filter_->setFocus(Qt::ShortcutFocusReason);
    } else if (lastUsed_) {
        lastUsed_->setFocus();
    }
}

void Page::refreshIfShown() {
    if (isVisible() && context.session.loaded()) {
        refresh();
    }
}

void Page::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (context.session.loaded()) {
        reload();
        refresh();
    }
}

TableView* Page::makeView(TableModel* model, const QString& name, const QString& title,
                          const QStringList& menu) {
    auto* view = new TableView(model, name, title, context.preferences);
    view->addActions(context.actions->actions(menu));
    lastUsed_ = lastUsed_ ? lastUsed_ : view;
    connect(view, &TableView::selectionEdited, this, [this, view] {
        lastUsed_ = view->hasFocus() ? view : lastUsed_;
        context.actions->updateEnabled();
        refreshIfShown();
    });
    if (!menu.isEmpty()) {
        connect(view, &TableView::activated, context.actions->action(menu.front()), &QAction::trigger);
    }
    return view;
}

QLineEdit* Page::makeFilter(const QString& placeholder) {
    const QString key = objectName() + "/filter";
    filter_ = named(new QLineEdit(context.preferences.value(key).toString()), objectName() + "Filter",
                    tr("Filter"));
    filter_->setPlaceholderText(placeholder);
    filter_->setClearButtonEnabled(true);
    filter_->setMinimumWidth(130);
    connect(filter_, &QLineEdit::textChanged, this,
            [this, key](const QString& text) { context.preferences[key] = text; });
    connect(filter_, &QLineEdit::returnPressed, this, [this] { lastUsed_->setFocus(Qt::TabFocusReason); });
    return filter_;
}

QSplitter* Page::makeSplitter(Qt::Orientation orientation, const QList<QWidget*>& parts,
                              const QList<int>& shares) {
    const QString key = QStringLiteral("%1/split%2").arg(objectName()).arg(orientation);
    auto* splitter = new QSplitter(orientation);
    QList<int> sizes;
    for (int i = 0; i < parts.size(); ++i) {
        splitter->addWidget(parts[i]);
        splitter->setStretchFactor(i, 1);
        sizes << shares[i] * 1000;
    }
    splitter->setSizes(sizes);
    splitter->restoreState(context.preferences.value(key).toByteArray());
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(gap);
    connect(splitter, &QSplitter::splitterMoved, this,
            [this, key, splitter] { context.preferences[key] = splitter->saveState(); });
    return splitter;
}

QList<QWidget*> Page::buttons(const std::vector<std::pair<QString, QString>>& namesAndTexts) const {
    QList<QWidget*> made;
    for (const auto& [name, text] : namesAndTexts) {
        made << context.actions->button(name, text);
    }
    return made;
}

Selection Page::selectionOf(std::vector<Build> builds) const {
    std::set<SiteId> sites;
    Selection selection{.builds = std::move(builds)};
    selection.branch = selection.builds.size() == 1 ? selection.builds.front().branch : "";
    for (const Build& build : selection.builds) {
        if (const Site* site = context.session.state().find(build.site);
            site && !site->removed && sites.insert(site->id).second) {
            selection.sites.push_back(site->name);
        }
    }
    return selection;
}

Selection Page::selectionOf(const ModelAndView<Site>& sites, std::size_t most) {
    Selection selection;
    std::ranges::transform(sites.selected(most), std::back_inserter(selection.sites), &Site::name);
    if (const Site* current = sites.model->find(sites.view->currentId())) {
        selection.current = current->name;
    }
    return selection;
}

} // namespace headgate::ui
