#include "app/backends/build_variables.h"
#include "app/secrets/masking/masker.h"
#include "tests/support/disguises.h"
#include "tests/support/test.h"

namespace headgate {

class MaskerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void theResultIsTheSameHoweverTheTextIsCut() {
        const std::string text =
            "git clone https://ana:p@ss@git.example.org/a@b sesame, open sesame-street ses\nssh://host: x://";
        for (std::size_t size = 1; size <= text.size(); ++size) {
            Masker masker({"sesame", "open sesame-street", "a"});
            std::string shown;
            for (std::size_t at = 0; at < text.size(); at += size) {
                shown += masker.add(text.substr(at, size));
            }
            QCOMPARE(shown + masker.finish(),
                     "git clone https://***@git.example.org/a@b ***, *** ses\nssh://host: x://");
        }
    }

    void ordinaryOutputIsNotHeldBack() {
        Masker masker({"sesame"});
        QCOMPARE(masker.add("Fetching https://example.org/x 50 %\n"),
                 "Fetching https://example.org/x 50 %\n");
        QCOMPARE(masker.add("://" + std::string(100'000, 'x')).size(), 100'003U);
    }

    void aPasswordMayHoldASlash() {
        QCOMPARE(withoutSecrets("https://bob:pa/ss@host/a@b http://host:80/a@b"),
                 "https://***@host/a@b http://host:80/a@b");
    }

    void secretsAreKnownByTheNamesThatPeopleGiveThem() {
        for (const char* name : {"GH_PAT", "DB_PWD", "SLACK_WEBHOOK_URL", "SENTRY_DSN", "npm_token"}) {
            QVERIFY2(looksSecret(name, "value"), name);
        }
        for (const char* name : {"PATH", "PWD", "OLDPWD", "TOKEN_FILE", "PATTERN"}) {
            QVERIFY2(!looksSecret(name, "value"), name);
        }
    }

    void noDisguiseGetsASecretThrough() {
        for (unsigned seed = 1; seed <= 600; ++seed) {
            Disguises disguises(seed);
            Strings secrets(seed % 40 == 0 ? 200 : 3);
            std::ranges::generate(secrets, [&] { return disguises.inventSecret(); });
            const std::string text = "before\n" + disguises.disguise(secrets.front()) + "\nbetween\n" +
                                     disguises.disguise(secrets.back()) + "\nafter\n";
            QVERIFY(Disguises::reveals(text, secrets.front()) && Disguises::reveals(text, secrets.back()));

            Masker masker(secrets);
            std::string shown;
            for (const std::string& piece : disguises.cut(text)) {
                shown += masker.add(piece);
            }
            shown += masker.finish();
            QVERIFY2(!Disguises::reveals(shown, secrets.front()) &&
                         !Disguises::reveals(shown, secrets.back()) && shown.starts_with("before\n") &&
                         shown.find("between\n") != std::string::npos,
                     fmt::format("Seed {}: {}", seed, shown).c_str());
        }
    }
};

} // namespace headgate

HEADGATE_TEST(MaskerTest)
#include "masker_test.moc"
