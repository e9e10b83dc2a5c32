#include "app/api/webhooks.h"
#include "app/backends/lagoon/lagoon_client.h"
#include "app/config/config_file.h"
#include "app/import/import_file.h"
#include "app/import/trace_file.h"
#include "app/secrets/reading/signing.h"
#include "models/simulation/replay.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/world.h"

namespace headgate {

/// Damages good inputs at random. A reader must not crash, and whatever it accepts must be fit for the core
/// and the database. HEADGATE_FUZZ_ROUNDS makes a longer run.
class FuzzTest : public QObject {
    Q_OBJECT

    static void damage(Dice& dice, std::string& text) {
        static const Strings pieces{"\"",
                                    ",",
                                    ";",
                                    "\n",
                                    "\r",
                                    "\\u0000",
                                    "\\ud800",
                                    "{",
                                    "[",
                                    "]",
                                    "null",
                                    "-",
                                    ".",
                                    "0",
                                    "1e999",
                                    "99999999999999999999",
                                    "\xFF",
                                    "ü",
                                    std::string(1, '\0'),
                                    " ",
                                    "/",
                                    ":"};
        const auto at = static_cast<std::size_t>(dice.below(std::ssize(text) + 1));
        const auto length = static_cast<std::size_t>(dice.below(dice.chance(80) ? 3 : 30));
        text.replace(at, dice.chance(50) ? length : 0,
                     dice.chance(70) ? pieces[static_cast<std::size_t>(dice.below(std::ssize(pieces)))]
                                     : text.substr(at / 2, length));
    }

    /// `read` returns whether it accepted the input.
    static void fuzz(const std::string& sample, const std::function<bool(const std::string&)>& read) {
        QVERIFY(read(sample));
        const int rounds = std::max(1500, qEnvironmentVariableIntValue("HEADGATE_FUZZ_ROUNDS"));
        int accepted = 0;
        for (int seed = 0; seed < rounds; ++seed) {
            Dice dice(static_cast<std::uint64_t>(seed));
            std::string text = sample;
            do {
                damage(dice, text);
            } while (dice.chance(50));
            accepted += int{read(text)};
            QVERIFY2(!QTest::currentTestFailed(), fmt::format("seed {}", seed).c_str());
        }
        QVERIFY(accepted > 0 && accepted < rounds);
    }

    static void checkStorable(const std::string& text) {
        QVERIFY2(QByteArrayView(text).isValidUtf8() && text.find('\0') == std::string::npos, text.c_str());
    }

private Q_SLOTS:

    void durations() {
        fuzz("1h 30.5 min", [](const std::string& text) {
            const auto span = parseDuration(text);
            if (span && (*span < 0ms || *span > longestDuration)) {
                abandon("out of range: " + text);
            }
            return span.has_value();
        });
    }

    void imports() {
        fuzz("Fleet\nname;app;status;created_at;Last deployed at;beta\na;shop;unclaimed;25/12/2025 3:04 "
             "pm;2026-01-02T03:04:05+01:00;yes\n\"b\";shop;;Jan 5, 2026;46000,5;0\n",
             [](const std::string& text) {
                 const auto import = parseImport(ImportKind::Instances, text);
                 World world;
                 const bool accepted = import && world.attempt(import->command({.addApps = true}));
                 for (const auto& [id, site] : world.state.all<Site>()) {
                     checkStorable(site.name + world.state.at(world.instance(site.name).app).name);
                 }
                 return accepted;
             });
    }

    void traces() {
        for (
            const char* sample :
            {"site,branch,created_at,duration_s\na,main,2026-01-05T09:00:00Z,12\nb,x,1767600000,7.5\n",
             R"({"workflow_runs":[{"created_at":"2026-01-05T09:00:00Z","updated_at":"2026-01-05T09:04:00Z","head_branch":"main","url":"/o/r/actions/runs/1","duration":3}]})"}) {
            fuzz(sample, [](const std::string& text) {
                const auto trace = parseTrace(text, {});
                if (trace && replay(*trace, {}).unserved > 0) {
                    abandon("a request was not served: " + text);
                }
                return trace.has_value();
            });
        }
    }

    void configurations() {
        fuzz("[backends.a]\nkind = \"lagoon\"\nurl = \"https://h/g\"\ntoken_command = [\"ssh\"]\ncap = "
             "3\n[http]\nlisten = \"[::1]:80\"\n",
             [](const std::string& text) { return parseConfig(text, "f").has_value(); });
    }

    void webhookBodies() {
        World world({"org/a"});
        fuzz(
            R"({"ref":"refs/heads/main","before":"000","after":"abc123","repository":{"full_name":"org/a"}})",
            [&](const std::string& body) {
                const auto push = http::readWebhook(
                    http::WebhookKind::Gitea,
                    {.headers = {{"x-gitea-event", "push"}, {"x-gitea-signature", signatureOf(body, "s")}},
                     .body = body},
                    "s");
                if (push) {
                    const Delivery stored = *world.run(*push).delivery;
                    checkStorable(stored.repository + stored.branch + stored.before + stored.after +
                                  stored.result + stored.head.value_or(""));
                }
                return push.has_value();
            });
    }

    void backEndReplies() {
        fuzz(R"({"status":"error","message":"aHR0cHM6Ly9hOmJAYy8A/w==","commit_sha":"abc"})",
             [](const std::string& body) {
                 const auto report = http::readStatusCallback({1}, {.body = body});
                 checkStorable(report ? report->message : "");
                 return report.has_value();
             });
        fuzz(
            R"({"errors":[{"message":"x"}],"data":{"result":[{"id":1,"name":"n","status":"new","created":"2026-01-02 03:04:05","environment":{"name":"e","project":{"name":"p"}}}]}})",
            [](const std::string& body) {
                const auto answer = lagoon::Answer::from({200, QByteArray::fromStdString(body)});
                const auto deployment = lagoon::Deployment::from(answer.result.at(0));
                World world;
                (void)world.attempt(
                    lagoon::importOf(answer.result, "local", "shop").command({.addApps = true}));
                checkStorable(answer.words + deployment.name + deployment.project + deployment.environment +
                              WebReply{500, QByteArray::fromStdString(body)}.words());
                return answer.hasData();
            });
    }
};

} // namespace headgate

HEADGATE_TEST(FuzzTest)
#include "fuzz_test.moc"
