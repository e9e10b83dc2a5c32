#include "tests/support/sandbox.h"

#include "app/config/config_file.h"
#include "app/os/descriptor.h"
#include "app/os/text_file.h"
#include "app/runner/hand_off_folder.h"
#include "app/store/cluster.h"
#include "models/support/zones.h"

#include <QRegularExpression>
#include <QTcpServer>

#include <csignal>
#include <sstream>

namespace headgate {

namespace fs = std::filesystem;

namespace {

/// A cluster with no schema, made once for each build folder and version of PostgreSQL. Copying it is quicker
/// than initdb.
fs::path emptyCluster() {
    const fs::path folder = fs::path(HEADGATE_BIN).parent_path() /
                            ("empty-cluster-" + postgresPrograms("").parent_path().filename().string());
    const Descriptor turn(folder.string() + ".turn", O_RDONLY | O_CREAT);
    if (!turn.lock(LOCK_EX)) {
        abandon("The empty cluster could not be locked.");
    }
    if (!fs::exists(folder / "data") || fs::exists(folder / "data/postmaster.pid")) {
        Cluster(folder).ensureRunning(); // The server stops as its last user goes.
    }
    return folder;
}

} // namespace

Program::Program(const fs::path& home, const Strings& arguments, const Variables& variables) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("HEADGATE_HOME", home.c_str());
    for (const auto& [name, value] : variables) {
        environment.insert(name, value);
    }
    QStringList words;
    std::ranges::transform(arguments, std::back_inserter(words), &QString::fromStdString);
    process_.setProcessEnvironment(environment);
    process_.setWorkingDirectory(home.c_str());
    process_.setStandardOutputFile(groups_.filePath("out"));
    process_.setStandardErrorFile(groups_.filePath("err"));
    process_.start(HEADGATE_BIN "/headgate", words);
    process_.waitForStarted();
}

Program::~Program() {
    if (QTest::currentTestFailed()) {
        const std::string said = err();
        qInfo().noquote() << "headgate said:"
                          << said.substr(said.size() - std::min<std::size_t>(said.size(), 1500)).c_str();
    }
    process_.kill();
    process_.waitForFinished();
}

int Program::finish() {
    process_.closeWriteChannel();
    waitUntil([this] { return process_.state() == QProcess::NotRunning; }, 2min);
    return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
}

std::string Program::out() {
    return contentOf(groups_.filePath("out").toStdString());
}

std::string Program::err() {
    return contentOf(groups_.filePath("err").toStdString());
}

Json Program::json() {
    finish();
    return Json::parse(out());
}

std::string Program::address() {
    QRegularExpressionMatch found;
    waitUntil([&] {
        return (found = QRegularExpression("Listening on (\\S+)\n[^$]*Leading")
                            .match(QString::fromStdString(err())))
            .hasMatch();
    });
    return found.captured(1).toStdString();
}

void Program::signal(int number) const {
    if (pid() > 0) {
        ::kill(static_cast<pid_t>(pid()), number);
    }
}

Sandbox::Sandbox(const QString& parent)
    : folder_(parent + "/headgate-test-XXXXXX"), ledger_(store_, systemZoneOffset) {
    if (QProcess::execute("cp", {"--archive", emptyCluster().c_str(), home.cluster().c_str()}) != 0) {
        abandon("The empty cluster could not be copied.");
    }
}

Sandbox::~Sandbox() {
    std::vector<HandOffFolder> handOffs;
    std::error_code ignored;
    for (const fs::path& logs : {home.logs(), home.demo().logs()}) {
        for (const auto& stored : fs::directory_iterator(logs, ignored)) {
            for (const auto& folder : fs::directory_iterator(stored, ignored)) {
                handOffs.emplace_back(folder).requestStop();
            }
        }
    }
    (void)QTest::qWaitFor([&] { return std::ranges::none_of(handOffs, &HandOffFolder::runnerAlive); },
                          15'000);
}

fs::path Sandbox::write(const std::string& name, const std::string& content) const {
    must(writeFile(home.dataFolder / name, content));
    return home.dataFolder / name;
}

void Sandbox::buildWith(const std::string& script, const std::string& more) const {
    write("build.sh", script);
    write("headgate.toml", "[backends.local]\nkind = \"command\"\nrun = [\"sh\", \"build.sh\"]\n" + more);
}

Installation Sandbox::installation() const {
    return {home, must(readConfig(home.configFile())), database};
}

Result<Receipt> Sandbox::attempt(Command command, const std::string& who) {
    return ledger_.execute(std::move(command), {who, Channel::CommandLine});
}

Receipt Sandbox::run(Command command, std::source_location where) {
    return must(attempt(std::move(command)), where);
}

BuildId Sandbox::submit(const std::string& site, const std::string& branch, const std::string& commit) {
    return run(Submit{site, branch, commit}).builds.front();
}

const State& Sandbox::state() {
    try {
        ledger_.refresh();
    } catch (const StoreError&) { // The test has restarted the server.
        ledger_.reset();
        ledger_.refresh();
    }
    return ledger_.state();
}

Time Sandbox::now() {
    state();
    return ledger_.now();
}

Build Sandbox::await(BuildId id, BuildState wanted, std::source_location where) {
    Build seen;
    waitUntil([&] { return (seen = build(id)).state == wanted || !seen.live(); }, 40s, where);
    if (seen.state != wanted) {
        abandon(fmt::format("{} ended as {}: {}", label(id), nameOf(seen.state), seen.message), where);
    }
    return seen;
}

std::string Sandbox::sql(const std::string& statement) const {
    std::string value;
    Connection(database.connectionString())
        .script("SET search_path = headgate;" + statement,
                [&](auto fields) { value = fields[0].value_or(""); });
    return value;
}

void Sandbox::stopServer(int signal) const {
    const fs::path pidFile = home.cluster() / "data/postmaster.pid";
    const std::string before = contentOf(pidFile);
    ::kill(std::stoi(before), signal);
    waitUntil([&] { return !contentOf(pidFile).starts_with(before.substr(0, before.find('\n') + 1)); });
}

std::string markingScript(const std::string& work) {
    // Appends this small are atomic, so the order of the lines is the order of the events.
    return fmt::format(
        R"(mark() {{ echo "$1 $HEADGATE_BUILD_ID $HEADGATE_SITE $HEADGATE_BRANCH ${{HEADGATE_COMMIT:--}}" >> marks; }}
trap 'mark end; exit 1' TERM
mark start
{}
mark end
)",
        work);
}

Marks::Marks(const Sandbox& sandbox) {
    std::istringstream lines(contentOf(sandbox.home.dataFolder / "marks"));
    std::map<std::string, int> running;
    std::int64_t id = 0;
    for (std::string what, site, branch, commit; lines >> what >> id >> site >> branch >> commit;) {
        const int step = what == "start" ? 1 : -1;
        peak = std::max(peak, running[""] += step);
        peakOfASite = std::max(peakOfASite, running[site] += step);
        peakOfABranch = std::max(peakOfABranch, running[fmt::format("{} {}", site, branch)] += step);
        if (step > 0) {
            ++starts[id];
            commits.push_back(commit);
        } else {
            ++ends;
        }
    }
}

int freePort() {
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

} // namespace headgate
