#include "app/masking/masker.h"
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
        QCOMPARE(masker.add("Fetching https://example.org/x 50 %"), "Fetching https://example.org/x 50 %");
        QCOMPARE(masker.add("://" + std::string(100'000, 'x')).size(), 100'003U);
    }
};

} // namespace headgate

HEADGATE_TEST(MaskerTest)
#include "masker_test.moc"
