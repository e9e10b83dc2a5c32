#include "app/cli/arguments.h"
#include "app/cli/shell.h"
#include "tests/support/sandbox.h"

namespace headgate {

class ArgumentsTest : public QObject {
    Q_OBJECT

    static std::string complaintAbout(const CLI::App& root, Strings words, const Strings& more) {
        words.insert(words.end(), more.begin(), more.end());
        std::vector<const char*> pointers;
        std::ranges::transform(words, std::back_inserter(pointers), &std::string::c_str);
        try {
            cli::checkArguments(root, pointers);
            return "(accepted)";
        } catch (const CLI::ParseError& error) {
            return error.what();
        }
    }

    static void walk(const CLI::App& root, const CLI::App& verb, const Strings& path, int& checked) {
        for (const CLI::App* inner :
             verb.get_subcommands([](const CLI::App* app) { return !app->get_group().empty(); })) {
            Strings longer = path;
            longer.push_back(inner->get_name());
            walk(root, *inner, longer, checked);
        }
        Strings earlierArguments = path;
        for (const CLI::Option* option :
             verb.get_options([](const CLI::Option* o) { return o->get_items_expected_max() > 0; })) {
            const std::string name = option->get_name();
            ++checked;
            if (option->get_positional()) {
                VERIFY_HAS(complaintAbout(root, earlierArguments, {""}), fmt::format("{} is empty", name));
                earlierArguments.emplace_back("x");
                continue;
            }
            for (const Strings& words :
                 {Strings{name, ""}, {name, " "}, {name + "="}, {name + "=", "--json"}}) {
                VERIFY_HAS(complaintAbout(root, path, words), fmt::format("{} is empty", name));
            }
            VERIFY_HAS(complaintAbout(root, path, {name, "--json"}), fmt::format("{} has no value", name));
            QCOMPARE(complaintAbout(root, path, {name + "=--json"}), "(accepted)");
        }
    }

private Q_SLOTS:

    void noOptionOfAnyVerbTakesAnEmptyValueOrTheNextOption() {
        cli::Shell shell;
        int checked = 0;
        walk(shell.root(), shell.root(), {}, checked);
        QVERIFY(checked > 140);
    }

    void anEmptyValueChangesNothing() {
        Sandbox box;
        box.run(AddSite{{.name = "a", .branches = Strings{"main"}}});
        box.submit("a");
        for (const Strings& words :
             std::vector<Strings>{{"cancel", "--state", ""},
                                  {"cancel", "--state=waiting", "--reason=", "--site=b"},
                                  {"cancel", "--state=waiting", "--reason", "--site=b"},
                                  {"site", "edit", "a", "--branches", ","},
                                  {"submit", "a", "other", "--commit", ""}}) {
            QCOMPARE(box.start(words).finish(), 2);
        }
        for (const char* name : {"HEADGATE_DATABASE_URL", "HEADGATE_HOME", "HEADGATE_GLOBAL_CAP"}) {
            Program serve = box.start({"serve"}, {{name, ""}});
            QCOMPARE(serve.finish(), 1);
            VERIFY_HAS(serve.err(), std::string(name) + " is empty");
        }
        QCOMPARE(box.state().load().waiting(), 1);
        QCOMPARE(box.history.audit({}).size(), 1U);
    }
};

} // namespace headgate

HEADGATE_TEST(ArgumentsTest)
#include "arguments_test.moc"
