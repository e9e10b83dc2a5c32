#include "tests/support/served.h"

namespace headgate {

/// Real tools fail in real child processes, and the command line says why.
class CausesTest : public QObject {
    Q_OBJECT

    static constexpr const char* script = R"sh(
cd "$HEADGATE_WORK_DIR" || exit
file="part$HEADGATE_BUILD_ID"
echo "$(date +%T) building $HEADGATE_SITE"
echo "error: could not read the cache of 12 files, going on without it"
if [ "$HEADGATE_COMMIT" = 81d0c4e ]; then
    printf '%*s' $((HEADGATE_BUILD_ID % 7)) '' | tr ' ' '\n' >"$file.c"
    echo 'int main() { return basket_client; }' >>"$file.c"
    printf 'all:\n\tg++ -fsyntax-only %s\n' "$PWD/$file.c" >Makefile
    make || exit
elif [ "$1" = full ]; then
    ln -s /dev/full "$file.js"
    cp /etc/passwd "$PWD/$file.js" || { echo "Cleaning up"; exit 1; }
elif [ "$THEME" = gone ]; then
    git clone "$PWD/themes/$file" theme || exit
elif [ "$(dirname "$HEADGATE_SITE")" = labs ]; then
    echo "import json; json.load(open('$PWD/$file.json'))" >"$file.py"
    python3 -S "$file.py" || exit
fi
echo "Done in $((HEADGATE_BUILD_ID % 9)) s"
)sh";

    static void awaitIdle(const Sandbox& box) {
        waitUntil([&] { return box.sql("SELECT count(*) FROM builds WHERE finished_at IS NULL") == "0"; },
                  5min);
    }

    static std::string backendsOf(const Sandbox& box) {
        const std::string path = box.write("build.sh", script);
        return fmt::format(
            "[backends.one]\nkind = 'command'\nrun = ['sh', '{0}']\nsite_variables = ['THEME']\n"
            "[backends.two]\nkind = 'command'\nrun = ['sh', '{0}', 'full']\n",
            path);
    }

private Q_SLOTS:

    void fiveHundredFailuresOfFourCausesAreFourRows() {
        Sandbox box;
        box.write("headgate.toml", backendsOf(box));
        Served served(box);
        Together sites{{SetLimit{{LimitKind::GlobalCap}, 8}}};
        Together pushes;
        Together variables;
        for (int i = 0; i < 625; ++i) {
            const int kind = i % 5;
            const std::string site =
                kind == 3 ? fmt::format("labs/s{}", i) : fmt::format("team{}/s{}", i % 7, i);
            sites.commands.emplace_back(AddSite{{.name = site, .backend = kind == 1 ? "two" : "one"}});
            pushes.commands.emplace_back(
                Submit{site, "main", kind == 0 ? "81d0c4e" : fmt::format("a{:06}", i), Source::Push});
            if (kind == 2) {
                variables.commands.emplace_back(
                    SetVariables{.scope = {.site = site}, .items = {{"THEME", "gone"}}});
            }
        }
        box.run(sites);
        box.run(variables);
        box.run(pushes);
        awaitIdle(box);

        const Json causes = box.start({"causes", "--json"}).json();
        std::map<std::string, std::string> lines;
        for (const Json& cause : causes) {
            QVERIFY2(cause["builds"] == 125 && cause["sites"] == 125 && cause["failing"] == 125,
                     dump(causes).c_str());
            lines[fmt::format("{} {}", cause["shared"][0]["kind"].get<std::string>(),
                              cause["shared"][0].value("value", ""))] = cause["pattern"];
        }
        QCOMPARE(causes.size(), 4U);
        VERIFY_HAS(lines["commit 81d0c4e"], "basket_client");
        VERIFY_HAS(lines["backend two"], "No space left on device");
        VERIFY_HAS(lines["variable THEME"], "does not exist");
        VERIFY_HAS(lines["team labs"], "FileNotFoundError");
    }
};

HEADGATE_TEST(CausesTest)

} // namespace headgate

#include "causes_test.moc"
