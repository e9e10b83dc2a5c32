#pragma once

#include "app/os/text_file.h"
#include "tests/support/served.h"

namespace headgate {

inline Strings wordsOf(const QString& line) {
    Strings words;
    for (const QString& word : QProcess::splitCommand(line)) {
        words.push_back(word.toStdString());
    }
    return words;
}

/// Makes a test class run each of its tests twice. Call it from initTestCase_data().
inline void addBothClients() {
    QTest::addColumn<bool>("remote");
    QTest::newRow("database") << false;
    QTest::newRow("API") << true;
}

/// The command line beside a running scheduler. It uses the database, or else the API from a folder that has
/// no database, as the test's row says.
class Terminal {
public:
    explicit Terminal(const std::string& script = ":", const std::string& config = {}) {
        QFETCH_GLOBAL(bool, remote);
        box.buildWith(script, config);
        served.emplace(box);
        // The token is made in both cases, so that the audit log's ids are the same.
        const Variables throughApi = served->reachedWith({"admin", Role::Admin});
        variables_ = remote ? throughApi : Variables();
        folder = remote ? laptop_.path().toStdString() : box.home.dataFolder.string();
    }

    [[nodiscard]] Program start(const QString& line) const { return {folder, wordsOf(line), variables_}; }

    /// What a verb printed. It must succeed.
    std::string run(const QString& line) const { // NOLINT(modernize-use-nodiscard)
        Program verb = start(line);
        if (verb.finish() != 0) {
            abandon(line.toStdString() + ": " + verb.err());
        }
        return verb.out();
    }

    [[nodiscard]] Json ask(const QString& line) const { return Json::parse(run(line + " --json")); }

    /// Why a verb failed. It must exit with this status.
    [[nodiscard]] std::string refusal(const QString& line, int status = 1) const {
        Program verb = start(line);
        if (verb.finish() != status) {
            abandon(line.toStdString() + " ended with another status: " + verb.out() + verb.err());
        }
        return verb.err();
    }

    void write(const std::string& name, const std::string& content) const {
        must(writeFile(folder / name, content));
    }

    Sandbox box;
    std::optional<Served> served;
    std::filesystem::path folder;

private:
    QTemporaryDir laptop_;
    Variables variables_;
};

} // namespace headgate
