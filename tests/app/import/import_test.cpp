#include "app/import/import_file.h"
#include "app/os/text_file.h"
#include "tests/support/world.h"

#include <QTemporaryDir>

namespace headgate {

class ImportTest : public QObject {
    Q_OBJECT

    /// The rows in a line, or the refusal.
    static std::string read(const std::string& bytes) {
        const QTemporaryDir folder;
        const std::string file = folder.filePath("fleet.csv").toStdString();
        must(writeFile(file, bytes));
        const auto import = readImport(ImportKind::Instances, file);
        if (!import) {
            return import.error().message;
        }
        std::string text;
        for (const auto& row : std::get<ImportInstances>(import->rows).rows) {
            text += fmt::format("{} {} {} {};", row.name, row.app,
                                formatTime(row.lastDeployedAt.value_or(Time())).substr(0, 16),
                                row.trial.value_or(false));
        }
        return text;
    }

    static Command commandOf(ImportKind kind, std::string_view text) {
        return must(parseImport(kind, text)).command({});
    }

private Q_SLOTS:

    void aFileAsSpreadsheetsSaveItReadsLikeACleanOne() {
        const std::string clean = read(
            "name,app,last_deployed_at,trial\na,Shop,2026-02-03T14:05:00Z,true\nb,Shop,2026-02-25,false\n");
        QCOMPARE(clean, "a Shop 2026-02-03T14:05 true;b Shop 2026-02-25T00:00 false;");
        for (const char* saved :
             {"\xEF\xBB\xBFOur fleet;;;\r\n;;;\r\nName;App;Last deployed at;Trial\r\na;Shop;03.02.2026 "
              "14:05;TRUE\r\n;;;\r\nb;Shop;25.2.26;FALSE\r\n",
              "APP\tNAME\tlastDeployedAt\ttrial\tnotes\nShop\t a \t2/3/2026 2:05 "
              "PM\tyes\tx\nShop\tb\t2/25/2026\tno\t\n",
              "sep=,\n\"name\",\"app\",\"last_deployed_at\",\"trial\"\ra,Shop,03/02/2026 "
              "14:05,1\rb,Shop,25/02/2026,0",
              "name,app,last_deployed_at,trial\na,Shop,2026-02-03 15:05:00+01:00,Y\nb,Shop,\"Feb 25, "
              "2026\",\n"}) {
            QCOMPARE(read(saved), clean);
        }
    }

    void lagoonsListOfProjectsGivesSitesThatBuildOnlyProduction() {
        World world;
        world.run(must(parseImport(ImportKind::Sites,
                                   "ID,ProjectName,GitUrl,ProductionEnvironment,DevEnvironments\n"
                                   "1,maps,ssh://git@forge.test:2222/a/b/maps.git,live,0/5\n"))
                      .command({}));
        const Site& site = *world.state.siteNamed("maps");
        QCOMPARE(site.repository + ' ' + site.production + ' ' + listed(site.branches),
                 "forge.test:a/b/maps live live");
        world.run(must(parseImport(ImportKind::Sites, "repository,cap\norg/blog,3\n")).command({}));
        QCOMPARE(world.state.siteNamed("org/blog")->repository, "");
    }

    void whatIsAmbiguousOrWrongIsNamedWithItsLine() {
        const std::string header = "name,app,last_deployed_at,trial\n\n";
        VERIFY_HAS(read(header + "a,Shop,01/02/2026,"),
                   "Line 3, last_deployed_at: \"01/02/2026\" is ambiguous");
        VERIFY_HAS(read(header + "a,Shop,2026-02-30,"), "Line 3, last_deployed_at");
        VERIFY_HAS(read(header + "a,Shop,,\n,Shop,,maybe"), "Line 4, trial");
        VERIFY_HAS(read(header + "a,Shop,,,surplus"), "Line 3: it has more cells");
        VERIFY_HAS(read(header + "\"a,Shop,,\nb"), "never closed");
        VERIFY_HAS(read(header + "caf\xE9,Shop"), "not UTF-8");
        VERIFY_HAS(read("a,Shop\n"), "No header");
        VERIFY_HAS(read("name,app\na,Shop\nTotal,1\n"), "Line 3: \"Total\" looks like a row of totals");
        QCOMPARE(read("```csv\nname,app\na,Shop\n```\n"), read("name,app\na,Shop\n"));
    }

    void importingAgainUpdatesAndABadRowStopsAll() {
        World world;
        world.run(commandOf(ImportKind::Sites, "name,cap,nightly\na,3,yes\nb,,\n"));
        world.run(commandOf(ImportKind::Sites, "name,cap\nA,5\nb,\n"));
        QCOMPARE(world.state.all<Site>().size(), 2U);
        const Site& site = *world.state.siteNamed("a");
        QCOMPARE(siteCap(world.state, site), 5);
        QCOMPARE(site.nightly, Strings{"main"});
        VERIFY_HAS(refusalOf(world.attempt(commandOf(ImportKind::Sites, "name,cap\nc,1\nd,-1\n"))), "Line 3");
        QCOMPARE(world.state.all<Site>().size(), 2U);
    }
};

} // namespace headgate

HEADGATE_TEST(ImportTest)
#include "import_test.moc"
