#pragma once

#include "app/engine/ledger.h"
#include "app/formats/json.h"
#include "app/service/installation.h"
#include "app/store/postgres_history.h"
#include "app/store/postgres_store.h"
#include "tests/support/test.h"

#include <QProcess>
#include <QTemporaryDir>

namespace headgate {

using Variables = std::map<QString, QString>;

/// Returns a port of loopback on which nothing listens.
int freePort();

/// The variables of a program that is to use this shared database.
inline Variables on(const std::string& url) {
    return {{"HEADGATE_DATABASE_URL", url.c_str()}};
}

/// The `headgate` program as a child process. It is killed if it outlives the test.
class Program {
public:
    Program(const std::filesystem::path& home, const Strings& arguments, const Variables& variables = {});
    ~Program();

    /// Waits for the end, and returns the exit status.
    int finish();
    /// Standard output, and standard error, so far.
    std::string out();
    std::string err();
    /// Waits for the end.
    Json json();
    /// Waits for `serve` to say where it listens.
    std::string address();

    void signal(int number) const;

    [[nodiscard]] qint64 pid() const { return process_.processId(); }

private:
    QProcess process_;
    QTemporaryDir groups_; ///< Files, because a full pipe would stall the program.
};

/// A data folder of its own with a real embedded PostgreSQL. No build or server outlives it.
class Sandbox {
    QTemporaryDir folder_;

public:
    explicit Sandbox(const QString& parent = QDir::tempPath());
    ~Sandbox();

    const Home home = Home::at(folder_.path().toStdString());
    const Database database = Database::embedded(home.cluster());
    PostgresHistory history{database};

    std::filesystem::path write(const std::string& name,
                                const std::string& content) const; // NOLINT(modernize-use-nodiscard)
    /// Makes the back end "local" run this script with sh, in the folder. `more` follows in headgate.toml.
    void buildWith(const std::string& script, const std::string& more = {}) const;
    [[nodiscard]] Installation installation() const;

    [[nodiscard]] Program start(const Strings& arguments, const Variables& variables = {}) const {
        return {home.dataFolder, arguments, variables};
    }

    Result<Receipt> attempt(Command command, const std::string& who = "tester");
    Receipt run(Command command, std::source_location where = std::source_location::current());
    BuildId submit(const std::string& site, const std::string& branch = "main",
                   const std::string& commit = {});
    /// As it is now.
    const State& state();
    Time now();

    Build build(BuildId id) { return history.build(id).value(); }

    Build await(BuildId id, BuildState wanted, std::source_location where = std::source_location::current());
    /// The first field of the last row.
    std::string sql(const std::string& statement) const; // NOLINT(modernize-use-nodiscard)
    /// Signals PostgreSQL's main process, and waits until it has gone.
    void stopServer(int signal) const;

private:
    PostgresStore store_{database};
    Ledger ledger_;
};

/// A build script that writes "start" and "end" lines to the file marks, around `work`.
std::string markingScript(const std::string& work);
/// As `work`: waits until there is a file named go, or go-ID.
inline const std::string untilReleased =
    R"(until [ -e go ] || [ -e "go-$HEADGATE_BUILD_ID" ]; do sleep 0.03; done)";

/// What the builds' own marks say.
struct Marks {
    explicit Marks(const Sandbox& sandbox);

    std::map<std::int64_t, int> starts; ///< By build.
    Strings commits;                    ///< In the order of their starts.
    int ends = 0;
    int peak = 0;
    int peakOfASite = 0;
    int peakOfABranch = 0;

    [[nodiscard]] bool eachOnce() const { return commits.size() == starts.size(); }
};

} // namespace headgate

// JSON converts to anything, which QCOMPARE's overloads cannot bear.
#define COMPARE_JSON(actual, expected)                                                                       \
    QCOMPARE(headgate::dump(actual), headgate::dump(headgate::Json(expected)))
