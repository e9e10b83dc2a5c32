#include "app/import/env_file.h"
#include "tests/support/test.h"

namespace headgate {

class EnvFileTest : public QObject {
    Q_OBJECT

    static std::string read(const std::string& text) {
        const auto items = parseEnvFile(text);
        std::string all;
        for (const auto& [name, value] : items.value_or(std::vector<SetVariables::Item>())) {
            all += fmt::format("{}<{}>", name, value);
        }
        return items ? all : items.error().message;
    }

private Q_SLOTS:

    void itIsReadAsPeopleWriteIt() {
        for (const auto& [text, wanted] : std::vector<std::pair<std::string, std::string>>{
                 {"# Title\n\n  export A = one two  # why\r\nB=\r\n", "A<one two>B<>"},
                 {"A=https://example.org/?a=b#top", "A<https://example.org/?a=b#top>"},
                 {"A: 1\nA=2", "A<2>"},
                 {"A=\"x\\ny \\\"z\\\" # kept\"\nB='\\n${A}'", "A<x\ny \"z\" # kept>B<\\n${A}>"},
                 {"KEY=\"-----BEGIN\r\nabc\r\n-----END\"\r\n", "KEY<-----BEGIN\nabc\n-----END>"},
                 {"HOST=example.org\nURL=https://${HOST}/", "HOST<example.org>URL<https://example.org/>"},
                 {"PASS=pa$$word", "PASS<pa$$word>"}}) {
            QCOMPARE(read(text), wanted);
        }
    }

    void aRefusalNamesTheLineAndNoValue() {
        for (const char* line : {"hunter2", "A=\"hunter2", "A='hunter2' x", "A=${OTHER}hunter2",
                                 "B=$FINE hunter2", "A=“hunter2”", "my hunter2=1"}) {
            const std::string said = read(std::string("FINE=1\n\n") + line);
            VERIFY_HAS(said, "ine 3");
            QVERIFY2(said.find("hunter2") == std::string::npos, said.c_str());
        }
        VERIFY_HAS(read("# nothing\n"), "sets no variable");
    }

    void referencesCannotMakeItGrowWithoutBound() {
        std::string text = "A=0123456789\n";
        for (int i = 0; i < 60; ++i) {
            text += "A=${A}${A}\n";
        }
        VERIFY_HAS(read(text), "64 KiB");
    }
};

} // namespace headgate

HEADGATE_TEST(EnvFileTest)
#include "env_file_test.moc"
