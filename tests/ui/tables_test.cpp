#include "models/qt/tables/tables.h"
#include "tests/ui/console_driver.h"

#include <QAbstractItemModelTester>

namespace headgate {

class TablesTest : public QObject {
    Q_OBJECT

    /// Under the model tester: waits for rows, reads every cell, and sorts by every column, both ways.
    template <class Row>
    static LiveModel<Row>* exercise(ConsoleDriver& driver, TableSpec<Row> spec,
                                    const std::vector<Row>& past = {}) {
        auto* model =
            new LiveModel<Row>(driver.console.context().figures, std::move(spec), driver.console.window());
        new QAbstractItemModelTester(model, model);
        model->setActive(true);
        model->addPast(past);
        waitUntil([&] { return model->rowCount() >= 2; });
        for (int column = 0; column < model->columnCount(); ++column) {
            for (int row = 0; row < model->rowCount(); ++row) {
                (void)model->data(model->index(row, column), TableModel::cellRole);
            }
            for (const auto order : {Qt::DescendingOrder, Qt::AscendingOrder}) {
                if (model->sortable(column) &&
                    (column != model->sortColumn() || order != model->sortOrder())) {
                    bool sorted = false;
                    const QObject listener;
                    QObject::connect(model, &TableModel::reshaped, &listener, [&] { sorted = true; });
                    model->sort(column, order);
                    waitUntil([&] { return sorted; });
                }
            }
        }
        return model;
    }

private Q_SLOTS:

    void everyTableKeepsQtsRulesWhileItsRowsComeAndGo() {
        Sandbox box;
        box.run(Pause{{}, "test"});
        for (const std::string name : {"a", "b"}) {
            box.run(Together{
                {AddSite{{.name = name}}, Submit{name, "main"}, SaveApp{name, {}}, Claim{name},
                 CreateToken{name, Role::Viewer, name}, Pause{Scope::site(name), "test"},
                 Push{
                     .forge = "gitea", .key = name, .repository = name, .branch = "next", .after = "abc1234"},
                 AddWindow{.name = name, .from = "01:00", .until = "01:01", .reason = "test"},
                 RunPass{Pass::Nightly}}});
        }
        box.run(SaveApp{"shop"});
        box.run(ImportInstances{.rows = {{.name = "x", .app = "shop", .liveCommit = "aaa"},
                                         {.name = "y", .app = "shop", .liveCommit = "aaa"}}});
        box.run(Together{{StartRollout{.sites = {"x"}, .reason = "test"},
                          StartRollout{.sites = {"y"}, .reason = "test"}}});
        ConsoleDriver driver(box);
        const auto* builds = exercise(driver, buildTable());
        exercise(driver, waitingTable());
        const auto* sites = exercise(driver, siteTable());

        exercise(driver, siteHistoryTable());
        exercise(driver, branchTable());
        exercise(driver, environmentTable());
        exercise(driver, rolloutTable());
        exercise(driver, targetTable());
        exercise(driver, appTable());
        exercise(driver, instanceTable());
        exercise(driver, controlTable());
        exercise(driver, windowTable());
        const auto* tokens = exercise(driver, tokenTable());
        exercise(driver, auditTable(), box.history.audit({}));
        exercise(driver, passRunTable(), box.history.passRuns(true, 10));
        exercise(driver, deliveryTable(), box.history.deliveries({10}));

        const int before = builds->rowCount();
        box.run(Together{{RemoveSite{"a"}, RevokeToken{"a"}, Submit{"b", "third"}}});
        waitUntil([&] {
            return builds->rowCount() == before + 1 && sites->rowCount() == 5 && tokens->rowCount() == 1;
        });
        for (int row = 0; row < builds->rowCount(); ++row) {
            for (int column = 0; column < builds->columnCount(); ++column) {
                QVERIFY(builds->data(builds->index(row, column), TableModel::cellRole).isValid());
            }
        }
    }
};

} // namespace headgate

HEADGATE_TEST(TablesTest)
#include "tables_test.moc"
