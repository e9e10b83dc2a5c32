#pragma once

#include "models/core/base/result.h"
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

struct Heads {
    static constexpr std::size_t mostBranches = 10'000;
    static constexpr int mostReplyBytes = 8 << 20;

    std::map<std::string, std::string> commits; ///< By branch.
    std::string defaultBranch;
    int requests = 0; ///< How many it took.
};

/// Talks to one forge. No call blocks; each answers later on this thread, unless the client is destroyed
/// first. A path is one that RepositoryName has accepted.
class ForgeClient {
public:
    template <class T>
    using Done = std::function<void(ForgeAnswer<T>)>;

    virtual ~ForgeClient() = default;

    /// All of them, or a fault: never a part.
    virtual void readHeads(const std::string& path, bool withDefaultBranch, Done<Heads> done) = 0;
    virtual void hasBranch(const std::string& path, const std::string& branch, Done<bool> done) = 0;
    virtual void postStatus(const std::string& path, const CommitStatus& status, Done<void> done) = 0;
    /// Says what it found.
    virtual void check(Done<std::string> done) = 0;
};

} // namespace headgate
