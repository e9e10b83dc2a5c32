#pragma once

#include "models/qt/tables/tables.h"
#include "ui/context/actions.h"
#include "ui/context/console_context.h"
#include "ui/widgets/card.h"
#include "ui/widgets/table_view.h"

#include <QToolButton>

class QLineEdit;
class QSplitter;

namespace headgate::ui {

/// A table's model with its view.
template <class Row>
struct ModelAndView {
    LiveModel<Row>* model = nullptr;
    TableView* view = nullptr;

    [[nodiscard]] std::vector<Row> selected(std::size_t most) const {
        std::vector<Row> rows;
        for (const std::int64_t id : view->selectedIds(most)) {
            if (const Row* row = model->find(id)) {
                rows.push_back(*row);
            }
        }
        return rows;
    }

    /// None if several are selected.
    [[nodiscard]] std::optional<Row> single() const {
        const auto rows = selected(2);
        return rows.size() == 1 ? std::optional(rows.front()) : std::nullopt;
    }
};

/// One entry of the navigation. To add one, derive from this and list it in MainWindow::addPages.
class Page : public QWidget {
    Q_OBJECT

public:
    Page(ConsoleContext& context, const QString& name, const QString& title);

    /// With at most so many rows of each kind.
    [[nodiscard]] virtual Selection selection(std::size_t /*most*/) const { return {}; }

    /// The figure beside its name in the navigation; none if 0.
    [[nodiscard]] virtual int count() const { return 0; }

    /// Whether that figure counts things that fail.
    [[nodiscard]] virtual bool countsFailures() const { return false; }

    /// Whether the navigation lists it, even while it is not the page in view.
    [[nodiscard]] virtual bool listed() const { return true; }

    /// The page has just been brought into view.
    virtual void arrive(const Destination& destination);

protected:
    /// While the page is in view and there is data: after each change, and each second.
    virtual void refresh() {}

    /// When the page comes into view, or the state is replaced: time to read the past again.
    virtual void reload() {}

    void showEvent(QShowEvent* event) override;

    /// `menu` names the actions of its context menu. Enter or a double click runs the first.
    template <class Row>
    ModelAndView<Row> makeTable(TableSpec<Row> spec, const QString& name, const QString& title,
                                const QStringList& menu = {}) {
        auto* model = new LiveModel<Row>(context.figures, std::move(spec), this);
        return {model, makeView(model, name, title, menu)};
    }

    TableView* makeView(TableModel* model, const QString& name, const QString& title,
                        const QStringList& menu);
    /// The page's search box. Its text persists.
    QLineEdit* makeFilter(const QString& placeholder);
    /// Its sizes persist.
    QSplitter* makeSplitter(Qt::Orientation orientation, const QList<QWidget*>& parts,
                            const QList<int>& shares);
    [[nodiscard]] QList<QWidget*>
    buttons(const std::vector<std::pair<QString, QString>>& namesAndTexts) const;

    /// Which of several tables the operator used last.
    [[nodiscard]] const TableView* lastUsed() const { return lastUsed_; }

    [[nodiscard]] Selection selectionOf(std::vector<Build> builds) const;
    [[nodiscard]] static Selection selectionOf(const ModelAndView<Site>& sites, std::size_t most);

    ConsoleContext& context;

private:
    void refreshIfShown();

    TableView* lastUsed_ = nullptr;
    QLineEdit* filter_ = nullptr;
};

inline const QStringList buildMenu{"showBuild", "approve",     "moveToFront", "startNow",     "cancel",
                                   "retry",     "releaseSlot", "showSite",    "followCommit", "openCommit",
                                   "rollBack",  "capSite",     "pauseSite",   "resumeSite"};
inline const QStringList siteMenu{"showSite",     "showSiteBuilds", "requestBuild", "rollBack",
                                  "startRollout", "capSite",        "pauseSite",    "resumeSite",
                                  "drainSite",    "editSite",       "removeSite"};

} // namespace headgate::ui
