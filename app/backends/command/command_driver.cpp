#include "app/backends/command/command_driver.h"

#include "app/backends/build_variables.h"
#include "app/backends/ending.h"
#include "app/os/descriptor.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/support/log_lines.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

#include <fmt/format.h>

#include <cstring>

#include <sys/mman.h>

namespace headgate {
namespace fs = std::filesystem;

namespace {

constexpr Duration pollPeriod = 40ms;
constexpr Duration launchPatience = 30s;

fs::path runnerProgram() {
    return fs::read_symlink("/proc/self/exe").parent_path() / "headgate-runner";
}

Report lostBuild(const Job& job, const std::string& message) {
    Report report = reportOn(job, Report::Kind::Failed, message);
    report.lost = true;
    return report;
}

Report reportOf(const Job& job, const HandOffFolder& handOff, const HandOffFolder::Result& result) {
    if (result.end == HandOffFolder::End::Succeeded) {
        Report report = reportOn(job, Report::Kind::Succeeded);
        report.commit = isHash(handOff.builtCommit()) ? handOff.builtCommit() : "";
        report.url = withoutSecrets(handOff.reportedUrl());
        return report;
    }
    // A stop that we did not ask for, such as a shutdown of the machine, is a failure rather than a
    // cancellation.
    if (result.end == HandOffFolder::End::Stopped && job.build.stop == Stop::None) {
        return lostBuild(job, "The build was stopped by a signal from outside Headgate.");
    }
    return reportOn(job, Report::Kind::Failed, result.message + quoteFrom(handOff.log()));
}

Result<fs::path> findIn(const fs::path& directory, const std::string& name) {
    if (name.find('/') == std::string::npos) {
        const QString found = QStandardPaths::findExecutable(QString::fromStdString(name));
        if (found.isEmpty()) {
            return fail(Fault::NotFound,
                        "the program {} is not on the PATH. Install it, or give its full path", quote(name));
        }
        return fs::path(found.toStdString());
    }
    fs::path program = (directory / name).lexically_normal();
    if (!QFileInfo(program).isFile()) {
        return fail(Fault::NotFound, "the program {} does not exist. Create it, or correct the command",
                    program.string());
    }
    if (!QFileInfo(program).isExecutable()) {
        return fail(Fault::Invalid, "the program {} is not executable. Run chmod +x on it", program.string());
    }
    return program;
}

} // namespace

Result<fs::path> findProgram(const Home& home, const ServiceConfig& config) {
    const fs::path directory = home.configFolder / config.text("directory");
    if (!config.text("directory").empty() && !QFileInfo(directory).isDir()) {
        return fail(Fault::NotFound,
                    "the folder {} does not exist. Create it, or change the back end's directory",
                    directory.string());
    }
    if (config.publishes()) {
        HEADGATE_TRY(findIn(directory, config.words("publish").front()));
    }
    return findIn(directory, config.words("run").front());
}

CommandDriver::CommandDriver(Home home, std::string node, const std::set<std::string>& secretVariables,
                             LogSink& logs, Sink sink)
    : home_(std::move(home)),
      node_(std::move(node)),
      secretVariables_(secretVariables),
      logs_(logs),
      sink_(std::move(sink)) {
    timer_.setInterval(pollPeriod);
    timer_.callOnTimeout([this] { poll(); });
}

void CommandDriver::configure(const ServiceConfig* config, const Config& /*whole*/) {
    config_ = config ? std::optional(*config) : std::nullopt;
    environment_ = environmentWithout(secretVariables_);
    for (const std::string& name : secretVariables_) {
        rememberSecret(trimmed(qgetenv(name.c_str()).toStdString()));
    }
    rememberSecret(qgetenv("PGPASSWORD").toStdString());
}

std::string CommandDriver::fault() const {
    if (!config_) {
        return "it is no longer in headgate.toml";
    }
    if (!QFileInfo(runnerProgram()).isExecutable()) {
        return fmt::format("{} is missing. Reinstall Headgate", runnerProgram().string());
    }
    // With no room for its log and its result, a build would run and nobody could tell how it went.
    constexpr std::uintmax_t leastRoom = std::uintmax_t{8} << 20U;
    if (std::error_code unknown; fs::space(home_.dataFolder, unknown).available < leastRoom) {
        return fmt::format("the disk of {} is full. Free some space", home_.dataFolder.string());
    }
    const auto program = findProgram(home_, *config_);
    return program ? "" : program.error().message;
}

void CommandDriver::follow(const Job& job) {
    if (job.build.node != node_) {
        return; // Its process is on another machine, whose own scheduler reports on it.
    }
    const auto [position, unseen] = followed_.try_emplace(
        job.build.id, Followed{job, HandOffFolder(home_.handOffFolderOf(job.database, job.build))});
    Followed& followed = position->second;
    followed.job = job;
    if (unseen) {
        logs_.follow(LogId::of(job.build), followed.handOff.log());
    }
    if (unseen && job.fresh && job.build.stop == Stop::None) {
        if (const auto launched = launch(job, followed.handOff)) {
            followed.claimBy.setRemainingTime(launchPatience);
            followed.launchFault = "Its runner did not start.";
        } else {
            followed.launchFault = launched.error().message;
            followed.neverLaunched = true;
        }
    }
    if (!timer_.isActive()) {
        timer_.start();
    }
}

void CommandDriver::drop(BuildId build) {
    if (const auto dropped = followed_.extract(build); dropped && !dropped.mapped().logFinished) {
        logs_.finish(LogId::of(dropped.mapped().job.build), dropped.mapped().handOff.log(), {});
    }
    if (followed_.empty()) {
        timer_.stop();
    }
}

Result<> CommandDriver::launch(const Job& job, const HandOffFolder& handOff) const {
    if (const std::string why = fault(); !why.empty()) {
        return fail(Fault::Unavailable, "{}.", capitalised(why));
    }
    const bool deploys = traitsOf(job.build.action).deploys;
    const auto publish = deploys ? config_->words("publish") : std::vector<std::string>();
    if (publish.empty() && job.build.publishing != Publishing::Unasked) {
        return fail(Fault::Unavailable, "The publish step has just been taken out of headgate.toml.");
    }
    if (const std::error_code problem = handOff.create()) {
        return fail(Fault::Unavailable, "Cannot create {}: {}.", handOff.folder().string(),
                    problem.message());
    }
    QProcessEnvironment environment = environment_;
    std::vector<std::string> hidden = knownSecrets();
    for (const QString& name : environment.keys()) {
        if (std::string value = environment.value(name).toStdString();
            looksSecret(name.toStdString(), value)) {
            hidden.push_back(std::move(value));
        }
    }
    for (const auto& [name, value] :
         variablesOf(job, handOff.workFolder(), handOff.commitFile(), handOff.urlFile())) {
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    }
    QStringList arguments{QString::fromStdString(handOff.folder())};
    for (const auto& step : {config_->words("run"), publish}) {
        std::ranges::transform(step, std::back_inserter(arguments), &QString::fromStdString);
    }
    environment.insert(publishWordsVariable, QString::number(publish.size()));

    const Descriptor secrets(::memfd_create("secrets", MFD_CLOEXEC));
    if (!secrets.writeAll(fmt::format("{}", fmt::join(hidden, std::string(1, '\0'))))) {
        return fail(Fault::Unavailable, "Cannot start a process: {}.", std::strerror(errno));
    }

    QProcess runner;
    runner.setProgram(QString::fromStdString(runnerProgram()));
    runner.setArguments(arguments);
    runner.setProcessEnvironment(environment);
    runner.setWorkingDirectory(QString::fromStdString(home_.configFolder / config_->text("directory")));
    runner.setStandardInputFile(QStringLiteral("/proc/self/fd/%1").arg(secrets.get()));
    runner.setStandardOutputFile(QProcess::nullDevice());
    runner.setStandardErrorFile(QProcess::nullDevice());
    if (!runner.startDetached()) {
        return fail(Fault::Unavailable, "Cannot start a process: {}.", runner.errorString().toStdString());
    }
    return {};
}

void CommandDriver::poll() {
    for (auto& [id, followed] : followed_) {
        if (const auto report = followed.over ? std::nullopt : look(followed)) {
            followed.over =
                report->kind != Report::Kind::Processing && report->kind != Report::Kind::ReadyToPublish;
            if (report->kind == Report::Kind::Succeeded || report->kind == Report::Kind::Failed) {
                followed.logFinished = true;
                reportEndAfterLog(logs_, followed.job.build, followed.handOff.log(), *report, sink_,
                                  [file = followed.handOff.log()] { removeTree(file); });
            } else {
                sink_(*report);
            }
        }
    }
}

std::optional<Report> CommandDriver::look(Followed& followed) {
    const Job& job = followed.job;
    const HandOffFolder& handOff = followed.handOff;
    const bool stopping = job.build.stop != Stop::None;
    const bool known = followed.seenRunning || job.build.heardAt;

    HandOffFolder::Claim claim = known ? HandOffFolder::Claim::Runner : handOff.standingClaim();
    if (claim == HandOffFolder::Claim::None && (stopping || followed.claimBy.hasExpired())) {
        // Voiding the hand-off fences out a runner that is still on its way, perhaps from a frozen leader.
        std::ignore = handOff.create();
        claim = handOff.claim(HandOffFolder::Claim::Void);
        if (claim == HandOffFolder::Claim::None && followed.neverLaunched) {
            claim = HandOffFolder::Claim::Void; // Nothing can be written here, but we know that nothing was
                                                // launched.
        }
    }
    if (claim == HandOffFolder::Claim::None) {
        return std::nullopt;
    }
    // In this order: a runner writes its result before it lets go of its lock.
    const bool alive = handOff.runnerAlive();
    const auto result = handOff.result();
    // The runner's own claim may have been deleted with the logs, so a void one counts only once none is
    // left.
    if (claim == HandOffFolder::Claim::Void && !alive && !result) {
        const bool refused = !stopping && !followed.launchFault.empty();
        return reportOn(job, refused ? Report::Kind::PlatformTrouble : Report::Kind::Absent,
                        followed.launchFault);
    }
    if (result && result->end != HandOffFolder::End::Stopped) {
        return reportOf(job, handOff, *result);
    }
    if (result || !alive) {
        if (handOff.killLeftovers()) {
            return std::nullopt;
        }
        removeTree(handOff.workFolder());
        return result ? reportOf(job, handOff, *result)
                      : lostBuild(job, "The build's process died without reporting a result.");
    }
    if (stopping) {
        handOff.requestStop();
    } else if (job.build.publishing == Publishing::Granted) {
        handOff.allowPublishing();
    } else if (!followed.seenAsking && handOff.asksToPublish()) {
        followed.seenAsking = followed.seenRunning = true;
        return reportOn(job, Report::Kind::ReadyToPublish);
    }
    return claim == HandOffFolder::Claim::Void || std::exchange(followed.seenRunning, true)
               ? std::nullopt
               : std::optional(reportOn(job, Report::Kind::Processing));
}

} // namespace headgate
