#pragma once

#include "app/forges/forge_client.h"

#include <QObject>

#include <filesystem>

namespace headgate {

/// Reads heads with `git ls-remote`, which uses git's own credentials.
class GitClient final : public ForgeClient {
public:
    /// A relative `url` is taken to be in `folder`.
    GitClient(std::string url, std::filesystem::path folder)
        : url_(std::move(url)), folder_(std::move(folder)) {}

    ~GitClient() override;

    void readHeads(const std::string& path, bool withPulls, Done<Heads> done) override;
    void readPull(const std::string& path, int number, Done<std::optional<PullRequest>> done) override;
    void readCommits(const std::string& path, const std::string& commit,
                     Done<std::vector<ListedCommit>> done) override;
    void hasBranch(const std::string& path, const std::string& branch, Done<bool> done) override;
    void postStatus(const std::string& path, const CommitStatus& status, Done<void> done) override;
    void check(Done<std::string> done) override;

private:
    void run(const QStringList& arguments, const Done<QByteArray>& done);

    [[nodiscard]] QString addressOf(const std::string& path) const;

    [[nodiscard]] bool isLocal() const { return url_.find(':') == std::string::npos; }

    std::string url_;
    std::filesystem::path folder_;
    QObject processes_;
};

} // namespace headgate
