#include "app/forges/git_client.h"

#include "app/secrets/masking/masker.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"

#include <QProcess>
#include <QTimer>

#include <csignal>

#include <unistd.h>

namespace headgate {

namespace {

tl::unexpected<ForgeFault> gitFault(const std::string& words) {
    return tl::unexpected(ForgeFault{ForgeFault::Kind::Passing, plainLine(withoutSecrets(words), 300)});
}

/// With the helpers that git has started, such as ssh.
void killGroup(QProcess* git) {
    if (const auto pid = static_cast<pid_t>(git->processId()); pid > 0) {
        ::kill(-pid, SIGKILL);
        git->kill();
    }
}

} // namespace

GitClient::~GitClient() {
    for (QProcess* git : processes_.findChildren<QProcess*>()) {
        git->disconnect();
        killGroup(git);
        git->waitForFinished();
    }
}

void GitClient::run(const QStringList& arguments, const Done<QByteArray>& done) {
    auto* git = new QProcess(&processes_);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("GIT_TERMINAL_PROMPT", "0");
    git->setProcessEnvironment(environment);
    git->setWorkingDirectory(folder_.c_str());
    git->setStandardInputFile(QProcess::nullDevice());
    git->setChildProcessModifier([] { ::setsid(); }); // With no terminal, ssh cannot ask anything.
    QObject::connect(git, &QProcess::readyRead, git, [git] {
        if (git->bytesAvailable() > Heads::mostReplyBytes) {
            killGroup(git);
        }
    });
    const auto said = std::make_shared<QByteArray>();
    QObject::connect(git, &QProcess::readyReadStandardError, git,
                     [git, said] { *said = (*said + git->readAllStandardError()).left(2000); });
    QObject::connect(git, &QProcess::errorOccurred, git, [git, done](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            git->deleteLater();
            done(gitFault("git cannot be run; install it"));
        }
    });
    QObject::connect(git, &QProcess::finished, git, [git, said, done](int code, QProcess::ExitStatus status) {
        git->deleteLater();
        if (status != QProcess::NormalExit || git->bytesAvailable() > Heads::mostReplyBytes) {
            done(gitFault("git's answer was too slow or too large"));
        } else if (code != 0) {
            done(gitFault(said->split('\n').front().toStdString()));
        } else {
            done(git->readAll());
        }
    });
    QTimer::singleShot(30s, git, [git] { killGroup(git); });
    git->start("git", arguments);
}

QString GitClient::addressOf(const std::string& path) const {
    return QString::fromStdString(url_ + (url_.ends_with('/') || url_.ends_with(':') ? "" : "/") + path);
}

void GitClient::readHeads(const std::string& path, bool /*withPulls*/, Done<Heads> done) {
    countRequest(false);
    run({"ls-remote", "--symref", "--", addressOf(path), "HEAD", "refs/heads/*"},
        [done = std::move(done)](const ForgeAnswer<QByteArray>& listing) {
            if (!listing) {
                done(tl::unexpected(listing.error()));
                return;
            }
            const QByteArray branches = "refs/heads/";
            const QByteArray symbolic = "ref: " + branches;
            Heads heads;
            for (const QByteArray& line : listing->split('\n')) {
                const QList<QByteArray> words = line.split('\t');
                if (line.startsWith(symbolic)) {
                    heads.defaultBranch = words.value(1) == "HEAD"
                                              ? words[0].mid(symbolic.size()).toStdString()
                                              : heads.defaultBranch;
                } else if (words.value(1).startsWith(branches)) {
                    heads.heads[words[1].mid(branches.size()).toStdString()] = words[0].toStdString();
                }
            }
            if (heads.heads.size() > Heads::mostBranches) {
                done(gitFault("it has over 10,000 branches"));
            } else {
                done(std::move(heads));
            }
        });
}

void GitClient::hasBranch(const std::string& path, const std::string& branch, Done<bool> done) {
    readHeads(path, false, [branch, done = std::move(done)](const ForgeAnswer<Heads>& heads) {
        if (heads) {
            done(heads->heads.empty() || heads->heads.contains(branch));
        } else {
            done(tl::unexpected(heads.error()));
        }
    });
}

void GitClient::readPull(const std::string& /*path*/, int /*number*/, Done<std::optional<PullRequest>> done) {
    done(tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "plain git has no pull requests"}));
}

void GitClient::readCommits(const std::string& path, const std::string& commit,
                            Done<std::vector<ListedCommit>> done) {
    // Git cannot read a remote commit without fetching it, and that may bring the whole tree.
    if (!isLocal() || !isHash(commit)) {
        done({});
        return;
    }
    std::error_code ignored;
    const QString folder = addressOf(path);
    const bool asNamed = std::filesystem::is_directory(folder_ / folder.toStdString(), ignored);
    run({"-C", asNamed ? folder : folder + ".git", "rev-list", "--no-commit-header",
         QStringLiteral("--max-count=%1").arg(ListedCommit::mostListed), "--format=%H%n%P%n%an%n%B%x00",
         QString::fromStdString(commit), "--"},
        [done = std::move(done)](const ForgeAnswer<QByteArray>& log) {
            std::vector<ListedCommit> commits;
            for (const QByteArray& entry : log.value_or(QByteArray()).split('\0')) {
                if (const QList<QByteArray> lines = entry.trimmed().split('\n'); lines.size() >= 3) {
                    ListedCommit& listed = commits.emplace_back(
                        ListedCommit{lines[0].toStdString(),
                                     {},
                                     {lines.mid(3).join('\n').toStdString(), lines[2].toStdString()}});
                    std::ranges::transform(lines[1].split(' '), std::back_inserter(listed.parents),
                                           &QByteArray::toStdString);
                    std::erase(listed.parents, "");
                }
            }
            done(std::move(commits));
        });
}

void GitClient::postStatus(const std::string& /*path*/, const CommitStatus& /*status*/, Done<void> done) {
    done(tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "plain git has no commit statuses"}));
}

void GitClient::check(Done<std::string> done) {
    const bool local = isLocal();
    if (std::error_code ignored; local && !std::filesystem::is_directory(folder_ / url_, ignored)) {
        done(gitFault(url_ + " is not a folder"));
        return;
    }
    run({"--version"}, [local, done = std::move(done)](const ForgeAnswer<QByteArray>& version) {
        if (version) {
            done(local ? "git is installed, and the folder is there."
                       : "git is installed. The address is tried with a site's first look.");
        } else {
            done(tl::unexpected(version.error()));
        }
    });
}

} // namespace headgate
