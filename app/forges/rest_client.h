#pragma once

#include "app/forges/forge_client.h"
#include "app/formats/json.h"
#include "app/net/client/bearer_client.h"

namespace headgate {

/// The APIs of GitHub, GitLab and Gitea, which differ only in their spelling.
class RestClient final : public ForgeClient {
public:
    RestClient(const ServiceConfig& config, const SecretReader& secrets, const std::string& token);

    void readHeads(const std::string& path, bool withPulls, Done<Heads> done) override;
    void readPull(const std::string& path, int number, Done<std::optional<PullRequest>> done) override;
    void readCommits(const std::string& path, const std::string& commit,
                     Done<std::vector<ListedCommit>> done) override;
    void hasBranch(const std::string& path, const std::string& branch, Done<bool> done) override;
    void postStatus(const std::string& path, const CommitStatus& status, Done<void> done) override;
    void readCi(const std::string& path, const std::string& commit,
                const Done<std::vector<CiResult>>& done) override;
    void contains(const std::string& path, const std::string& head, const std::string& commit,
                  const Done<bool>& done) override;
    void check(Done<std::string> done) override;

    void forget(const std::string& path) override { pages_.erase(path); }

private:
    /// What one answer adds to a listing.
    struct Page {
        ForgeListing part;
        bool more = false;
        QByteArray etag;
    };

    using ReadPart = std::function<ForgeAnswer<ForgeListing>(const WebReply&)>;

    /// Follows the redirect of a renamed repository, but never out of the API. With a body it is a POST.
    void send(const std::string& url, const QByteArray& body, const WebClient::Done& done,
              const QByteArray& etag = {}, int redirects = 2);
    /// Asks with the ETag of the last answer, so that an unchanged page is neither sent nor paid for.
    void readPage(const std::string& path, const std::string& url, const ReadPart& read,
                  const Done<Page>& done);
    /// Adds a list's pages to a listing, from this number on. `url` ends where a parameter can follow.
    void readPages(const std::string& path, const std::string& url, int number, const ReadPart& read,
                   Heads heads, const Done<Heads>& done);
    /// Gathers the items of a list, which is the answer itself or its member `key`, from this page on.
    void readItems(const std::string& url, const char* key, int page, std::vector<JsonValue> items,
                   const Done<std::vector<JsonValue>>& done);
    void addPulls(const std::string& path, const Heads& heads, const Done<Heads>& done);
    [[nodiscard]] PullRequest pullFrom(const JsonValue& json) const;
    [[nodiscard]] std::string pullsUrl(const std::string& path) const;

    [[nodiscard]] bool isGitea() const { return api_.ends_with("/api/v1"); }

    void sendStatus(const std::string& path, const std::string& commit, const Json& body,
                    const Done<void>& done);
    [[nodiscard]] std::string repositoryUrl(const std::string& path) const;
    [[nodiscard]] std::string branchesUrl(const std::string& path) const;

    bool isGitLab_;
    bool hasToken_;
    std::string api_;
    std::map<std::string, std::string> movedProjects_;         ///< GitLab's ids, by the paths that they had.
    std::map<std::string, std::map<std::string, Page>> pages_; ///< By repository, and then by address.
    BearerClient bearer_;
};

} // namespace headgate
