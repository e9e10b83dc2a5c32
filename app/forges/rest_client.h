#pragma once

#include "app/forges/forge_client.h"
#include "app/formats/json.h"
#include "app/net/client/bearer_client.h"

namespace headgate {

/// The APIs of GitHub, GitLab and Gitea, which differ only in their spelling.
class RestClient final : public ForgeClient {
public:
    RestClient(const ServiceConfig& config, const SecretReader& secrets, const std::string& token);

    void readHeads(const std::string& path, bool withDefaultBranch, Done<Heads> done) override;
    void hasBranch(const std::string& path, const std::string& branch, Done<bool> done) override;
    void postStatus(const std::string& path, const CommitStatus& status, Done<void> done) override;
    void check(Done<std::string> done) override;

private:
    /// Follows the redirect of a renamed repository, but never out of the API. With a body it is a POST.
    void send(const std::string& url, const QByteArray& body, const WebClient::Done& done, int redirects = 2);
    void readPage(const std::string& path, int page, Heads heads, const Done<Heads>& done);
    void sendStatus(const std::string& path, const std::string& commit, const Json& body,
                    const Done<void>& done);
    [[nodiscard]] std::string repositoryUrl(const std::string& path) const;
    [[nodiscard]] std::string branchesUrl(const std::string& path) const;

    bool isGitLab_;
    bool hasToken_;
    std::string api_;
    std::map<std::string, std::string> movedProjects_; ///< GitLab's ids, by the paths that they had.
    BearerClient bearer_;
};

} // namespace headgate
