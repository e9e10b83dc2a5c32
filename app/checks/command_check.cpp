#include "app/backends/build_variables.h"
#include "app/checks/probe.h"
#include "app/secrets/masking/masker.h"
#include "models/core/base/log_line.h"
#include "models/core/base/text.h"

#include <QProcess>
#include <QTimer>

#include <csignal>
#include <ranges>

#include <sysexits.h>
#include <unistd.h>

namespace headgate {

namespace {

/// One run of a check's command. Nothing that it has started outlives it.
class CheckProcess final : public QProcess {
public:
    CheckProcess(QObject* owner, Probe::Done done) : QProcess(owner), done_(std::move(done)) {
        setProcessChannelMode(MergedChannels);
        setStandardInputFile(nullDevice());
        setChildProcessModifier([] { ::setsid(); });
        connect(this, &QProcess::started, this, [this] { group_ = static_cast<pid_t>(processId()); });
        connect(this, &QProcess::readyRead, this, [this] { tail_ = (tail_ + readAll()).right(keptBytes); });
        connect(this, &QProcess::finished, this, [this](int code, ExitStatus status) {
            if (status == CrashExit) {
                end(Finding::Kind::Failed, "The command was killed.");
            } else {
                end(code == 0             ? Finding::Kind::Passed
                    : code == EX_TEMPFAIL ? Finding::Kind::NoData
                                          : Finding::Kind::Failed,
                    fmt::format("The command exited with status {}.", code));
            }
        });
        connect(this, &QProcess::errorOccurred, this, [this](ProcessError error) {
            if (error == FailedToStart) {
                end(Finding::Kind::NoData, fmt::format("{} cannot be run.", quote(program().toStdString())));
            }
        });
    }

    ~CheckProcess() override {
        disconnect();
        killGroup();
        waitForFinished();
    }

    void end(Finding::Kind kind, const std::string& words) {
        killGroup();
        if (const Probe::Done done = std::exchange(done_, {})) {
            deleteLater();
            done({kind, words + (kind == Finding::Kind::Passed ? "" : lastLine())});
        }
    }

private:
    static constexpr qsizetype keptBytes = 16 << 10;

    void killGroup() {
        if (group_ > 0) {
            ::kill(-std::exchange(group_, 0), SIGKILL);
        }
    }

    /// It is marked as a log's line, so that only those who may read logs see it.
    [[nodiscard]] std::string lastLine() const {
        const std::string output = plainLog(withoutSecrets(tail_.toStdString()));
        const std::string_view text = trimmed(output);
        const std::size_t lineBreak = text.rfind('\n');
        const bool cutShort =
            lineBreak == std::string::npos && tail_.size() == keptBytes; // It may begin within a secret.
        return text.empty() || cutShort
                   ? ""
                   : std::string(beforeLogLine) + plainLine(text.substr(lineBreak + 1), 200);
    }

    Probe::Done done_;
    pid_t group_ = 0;
    QByteArray tail_;
};

class CommandProbe final : public Probe {
public:
    explicit CommandProbe(const ProbeParts& parts)
        : words_(parts.config.words("run")),
          folder_(parts.secrets.folder / parts.config.text("directory")),
          timeout_(parts.timeout()),
          environment_(environmentWithout(parts.secretVariables)) {
        for (const QString& name : environment_.keys()) {
            if (const std::string value = environment_.value(name).toStdString();
                looksSecret(name.toStdString(), value)) {
                rememberSecret(value);
            }
        }
    }

    void run(const CheckSubject& subject, Done done) override {
        const Job job{.build = {.id = subject.build,
                                .branch = subject.branch,
                                .commit = subject.commit,
                                .source = subject.source},
                      .site = subject.site,
                      .app = subject.app,
                      .repository = subject.repository};
        QProcessEnvironment environment = environment_;
        for (const auto& [name, value] : variablesOf(job, "", "", "")) {
            environment.insert(QString::fromStdString(name), QString::fromStdString(value));
        }
        environment.insert("HEADGATE_SITE_URL", QString::fromStdString(subject.url));
        QStringList arguments;
        std::ranges::transform(words_ | std::views::drop(1), std::back_inserter(arguments),
                               &QString::fromStdString);

        auto* process = new CheckProcess(&owner_, std::move(done));
        process->setProcessEnvironment(environment);
        process->setWorkingDirectory(QString::fromStdString(folder_));
        QTimer::singleShot(timeout_, process, [process, this] {
            process->end(Finding::Kind::Failed,
                         fmt::format("The command did not end within {}.", describe(timeout_)));
        });
        const std::string& name = words_.front();
        process->start(
            QString::fromStdString(name.find('/') == std::string::npos ? name : (folder_ / name).string()),
            arguments);
    }

private:
    std::vector<std::string> words_;
    std::filesystem::path folder_;
    Duration timeout_;
    QProcessEnvironment environment_;
    QObject owner_;
};

} // namespace

CheckKind commandCheckKind() {
    using enum ConfigKey::Type;
    return {.form = {"command",
                     "A command on this machine",
                     {{"run", Command, "Command", "./smoke.sh", true}, {"directory", Folder, "Run in"}}},
            .makeProbe = [](const ProbeParts& parts) -> std::unique_ptr<Probe> {
                return std::make_unique<CommandProbe>(parts);
            }};
}

} // namespace headgate
