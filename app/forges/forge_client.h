#pragma once

#include "models/core/base/result.h"
#include "models/core/pushes/looks.h"
#include "models/core/records/repository.h"

#include <functional>

namespace headgate {

/// Why a forge did not do what was asked.
struct ForgeFault {
    enum class Kind {
        Refused, ///< Asking the same again will not help.
        Passing, ///< It concerns this request alone, which may be tried again.
        Failing, ///< The forge fails on this repository for now. Others may be well.
        Down,    ///< It concerns the whole forge, which needs a rest.
    };

    Kind kind = Kind::Down;
    std::string words;
    std::optional<Duration> retryAfter;
};

template <class T>
using ForgeAnswer = tl::expected<T, ForgeFault>;

struct Heads : ForgeListing {
    static constexpr std::size_t mostBranches = 10'000;
    static constexpr std::size_t mostPulls = 1'000;
    static constexpr int mostReplyBytes = 8 << 20;

    std::optional<ForgeFault> pullsFault; ///< Pull requests were asked for, and could not be listed.
};

struct ListedCommit {
    static constexpr int mostListed = 20;

    std::string hash;
    std::vector<std::string> parents;
    CommitFacts facts; ///< Its subject is its whole message.
};

/// Counts requests that read. A free one does not count against the forge's allowance.
struct Requests {
    int paid = 0;
    int free = 0;
};

/// Talks to one forge. No call blocks; each answers later on this thread, unless the client is destroyed
/// first. A path is one that RepositoryName has accepted.
class ForgeClient {
public:
    template <class T>
    using Done = std::function<void(ForgeAnswer<T>)>;

    virtual ~ForgeClient() = default;

    /// All of them, or a fault: never a part.
    virtual void readHeads(const std::string& path, bool withPulls, Done<Heads> done) = 0;
    /// Answers with none if there is no such pull request.
    virtual void readPull(const std::string& path, int number, Done<std::optional<PullRequest>> done) = 0;
    /// Lists a commit and its latest ancestors, newest first, as far as the forge tells them.
    virtual void readCommits(const std::string& path, const std::string& commit,
                             Done<std::vector<ListedCommit>> done) = 0;
    virtual void hasBranch(const std::string& path, const std::string& branch, Done<bool> done) = 0;
    virtual void postStatus(const std::string& path, const CommitStatus& status, Done<void> done) = 0;

    virtual void readCi(const std::string& /*path*/, const std::string& /*commit*/,
                        const Done<std::vector<CiResult>>& done) {
        done(tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "it has no CI"}));
    }

    /// Answers whether a commit is `head` or one of its ancestors.
    virtual void contains(const std::string& /*path*/, const std::string& /*head*/,
                          const std::string& /*commit*/, const Done<bool>& done) {
        done(tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, "it compares no commits"}));
    }

    /// Says what it found.
    virtual void check(Done<std::string> done) = 0;

    /// Drops what is remembered of a repository that is no longer followed.
    virtual void forget(const std::string& /*path*/) {}

    /// Returns the requests since the last call.
    Requests takeRequests() { return std::exchange(requests_, {}); }

protected:
    void countRequest(bool free) { ++(free ? requests_.free : requests_.paid); }

private:
    Requests requests_;
};

} // namespace headgate
