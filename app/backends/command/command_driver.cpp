#include "app/backends/command/command_driver.h"

#include "app/backends/build_variables.h"
#include "app/backends/command/planning.h"
#include "app/backends/command/sandbox.h"
#include "app/backends/ending.h"
#include "app/os/descriptor.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/support/log_lines.h"

#include <QFileInfo>
#include <QProcess>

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
    switch (result.end) {
    case HandOffFolder::End::Postponed:
        return reportOn(job, Report::Kind::Postponed, withoutSecrets(result.message));
    case HandOffFolder::End::NotKept:
        return reportOn(job, Report::Kind::NotKept);
    case HandOffFolder::End::Unchanged:
        return reportOn(job, Report::Kind::Unchanged);
    default:
        break;
    }
    if (result.ok()) {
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
    // Only a command's own end needs its log to explain it.
    const bool ofACommand = result.message.find("The command exited") != std::string::npos ||
                            result.message.find("The build's process") != std::string::npos ||
                            result.end == HandOffFolder::End::Stopped;
    Report failure = reportOn(job, Report::Kind::Failed, withoutSecrets(result.message));
    failure.toldByLog = ofACommand;
    return failure;
}

} // namespace

CommandDriver::CommandDriver(const DriverParts& parts)
    : home_(parts.home),
      node_(parts.node),
      secrets_(parts.secrets),
      secretVariables_(parts.secretVariables),
      logs_(parts.logs),
      sink_(parts.sink) {
    timer_.setInterval(pollPeriod);
    timer_.callOnTimeout([this] { poll(); });
}

void CommandDriver::configure(const ServiceConfig* config, const Config& whole) {
    whole_ = whole;
    trySandboxAt_ = {};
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
    if (const auto tools = checkTools(home_, *config_); !tools) {
        return tools.error().message;
    }
    if (trySandboxAt_.hasExpired()) {
        sandbox_ = isSandboxed(*config_) ? trySandbox(home_, *config_) : Result<>();
        trySandboxAt_.setRemainingTime(sandbox_ ? 1min : 5s);
    }
    return sandbox_ ? "" : sandbox_.error().message;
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
        followed.claimBy.setRemainingTime(launchPatience);
        followed.refusal = reportOn(job, Report::Kind::PlatformTrouble, "Its runner did not start.");
        launchWithToken(job);
    }
    if (!timer_.isActive()) {
        timer_.start();
    }
}

void CommandDriver::drop(BuildId build) {
    if (const auto dropped = followed_.extract(build); dropped && !dropped.mapped().logFinished) {
        const Followed& followed = dropped.mapped();
        // While a forge is down, a site's hand-offs come to nothing again and again.
        logs_.finish(LogId::of(followed.job.build), followed.handOff.log(),
                     followed.postponed ? [folder = followed.handOff.folder()] { removeTree(folder); }
                                        : std::function<void()>());
    }
    if (followed_.empty()) {
        timer_.stop();
    }
}

void CommandDriver::launchWithToken(const Job& job) {
    const auto go = [this, id = job.build.id, attempt = job.build.attempt](const Result<std::string>& token) {
        const auto found = followed_.find(id);
        if (found == followed_.end() || found->second.job.build.attempt != attempt) {
            return;
        }
        Followed& followed = found->second;
        if (auto refusal = token ? launch(followed.job, followed.handOff, *token)
                                 : reportOn(followed.job, Report::Kind::Postponed, token.error().message)) {
            followed.refusal = std::move(refusal);
            followed.neverLaunched = true;
            followed.claimBy = {};
        }
    };
    const auto forge = std::ranges::find(whole_.forges, job.forge, &ServiceConfig::name);
    if (!config_ || !config_->flag("checkout") || forge == whole_.forges.end() || job.build.republishes() ||
        !traitsOf(job.build.action).deploys) {
        go(std::string());
        return;
    }
    BearerClient& source = forgeTokens_.try_emplace(forge->name, secrets_).first->second;
    source.configure(forge->token(), forgeKey(forge->name));
    source.withToken(go);
}

std::optional<Report> CommandDriver::launch(const Job& job, const HandOffFolder& handOff,
                                            const std::string& token) const {
    const auto trouble = [&](const std::string& why) {
        return reportOn(job, Report::Kind::PlatformTrouble, why + '.');
    };
    if (const std::string why = fault(); !why.empty()) {
        return trouble(capitalised(why));
    }
    if (!config_->publishes() && job.build.publishing != Publishing::Unasked) {
        return trouble("The publish step has just been taken out of headgate.toml");
    }
    if (job.build.republishes() && config_->keeps() == 0) {
        return reportOn(job, Report::Kind::NotKept);
    }
    QProcessEnvironment environment = environment_;
    for (const auto& [name, value] :
         variablesOf(job, handOff.workFolder(), handOff.commitFile(), handOff.urlFile())) {
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    }
    const auto plan = planFor(job, home_, *config_, whole_, environment, token);
    if (!plan) {
        return reportOn(
            job, plan.error().fault == Fault::Invalid ? Report::Kind::BuildRefused : Report::Kind::Postponed,
            plan.error().message);
    }
    if (const std::error_code problem = handOff.create()) {
        return trouble(fmt::format("Cannot create {}: {}", handOff.folder().string(), problem.message()));
    }
    if (job.build.republishes() || !plan->checkout.url.empty()) {
        handOff.setPreparing(true);
    }
    if (job.build.publishing == Publishing::Granted) {
        handOff.allowPublishing();
    }
    const Descriptor input(::memfd_create("plan", MFD_CLOEXEC));
    if (!input.writeAll(plan->encode())) {
        return trouble(fmt::format("Cannot start a process: {}", std::strerror(errno)));
    }

    QProcess runner;
    runner.setProgram(QString::fromStdString(runnerProgram()));
    runner.setArguments({QString::fromStdString(handOff.folder()), QString::fromStdString(job.site)});
    runner.setProcessEnvironment(environment);
    runner.setWorkingDirectory(QString::fromStdString(home_.configFolder / config_->text("directory")));
    runner.setStandardInputFile(QStringLiteral("/proc/self/fd/%1").arg(input.get()));
    runner.setStandardOutputFile(QProcess::nullDevice());
    runner.setStandardErrorFile(QProcess::nullDevice());
    if (!runner.startDetached()) {
        return trouble("Cannot start a process: " + runner.errorString().toStdString());
    }
    return std::nullopt;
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
                followed.postponed = report->kind == Report::Kind::Postponed;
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
        return stopping || !followed.refusal ? reportOn(job, Report::Kind::Absent) : followed.refusal;
    }
    if (result && result->end != HandOffFolder::End::Stopped) {
        return reportOf(job, handOff, *result);
    }
    if (result || !alive) {
        if (handOff.killLeftovers()) {
            return std::nullopt;
        }
        handOff.removeWork();
        return result ? reportOf(job, handOff, *result)
                      : lostBuild(job, "The build's process died without reporting a result.");
    }
    if (stopping) {
        handOff.requestStop();
    } else if (job.build.publishing == Publishing::Granted) {
        handOff.allowPublishing();
    } else if (!followed.seenAsking && !job.build.republishes() && handOff.asksToPublish()) {
        followed.seenAsking = followed.seenRunning = true;
        return reportOn(job, Report::Kind::ReadyToPublish);
    }
    return claim == HandOffFolder::Claim::Void || (!followed.seenRunning && handOff.isPreparing()) ||
                   std::exchange(followed.seenRunning, true)
               ? std::nullopt
               : std::optional(reportOn(job, Report::Kind::Processing));
}

} // namespace headgate
