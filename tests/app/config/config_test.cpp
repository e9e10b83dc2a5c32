#include "app/config/config_edit.h"
#include "app/config/config_file.h"
#include "models/support/command_line.h"
#include "tests/support/sandbox.h"

namespace headgate {

class ConfigTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aMistakeIsNamedWithItsLineAndItsFix() {
        const std::string local = "[backends.local]\nkind = \"command\"\n";
        VERIFY_HAS(refusalOf(parseConfig(local + "run = \"make\"", "f")),
                   "line 3: in [backends.local], run must be a list");
        VERIFY_HAS(refusalOf(parseConfig(local + "run = [\"make\"]\ncapp = 2", "f")),
                   "line 4: \"capp\" is not a key");
        VERIFY_HAS(refusalOf(parseConfig(local + "run = [\"make\"]\ncap = -1", "f")), "from 0 to");
        VERIFY_HAS(
            refusalOf(parseConfig("[backends.b]\nkind = \"http\"\nurl = \"http://ana:hush@host/\"", "f")),
            "without a user or password");
        VERIFY_HAS(refusalOf(parseConfig("[webhooks]\nsecret = \"hush\"", "f")), "secret_env");
    }

    void anEditKeepsCommentsAndLayout() {
        const Sandbox box;
        const auto file = box.write(
            "headgate.toml",
            "# Ours\n[backends.local]\nkind = \"command\"\nrun = [\n  \"make\",\n]\ncap = 2 # agreed\n");
        must(editConfig(file, [](Config& config) {
            config.backends[0].set("cap", std::optional(3));
            config.listen = "127.0.0.1:8470";
        }));
        QCOMPARE(contentOf(file), "# Ours\n[backends.local]\nkind = \"command\"\nrun = [\n  "
                                  "\"make\",\n]\ncap = 3 # agreed\n\n[http]\nlisten = \"127.0.0.1:8470\"\n");
        const std::string before = contentOf(file);
        QVERIFY(!editConfig(file, [](Config& config) { config.listen = "nowhere"; }));
        QCOMPARE(contentOf(file), before);
    }

    void anyCommandSurvivesBeingTypedAndSaved() {
        const Sandbox box;
        const Strings words{"sh", "-c", "echo \"$A\" 'b' \\ ü # c", ""};
        QCOMPARE(must(splitCommand(joinCommand(words))), words);
        VERIFY_HAS(refusalOf(splitCommand("make && deploy")), "needs a shell");
        must(editConfig(box.home.configFile(),
                        [&](Config& config) { config.backends = {{"a.b", "command", {{"run", words}}}}; }));
        QCOMPARE(must(readConfig(box.home.configFile())).backends.at(0).words("run"), words);
    }

    void aKeyOfEndlessDotsIsRefused() {
        VERIFY_HAS(refusalOf(parseConfig(QByteArray("a.").repeated(100'000).toStdString() + "a = 1", "f")),
                   "more than the limit");
    }
};

} // namespace headgate

HEADGATE_TEST(ConfigTest)
#include "config_test.moc"
