#pragma once

#include "app/operations/operation.h"

namespace headgate::cli {

using ops::orRefuse;
using ops::Refusal;

/// What a verb talks to: the database, or a server's API. Either gives the same replies.
class Client {
public:
    virtual ~Client() = default;

    /// Blocks, and throws a Refusal. `key` is an idempotency key, or empty.
    virtual ops::Reply call(const ops::Operation& operation, const ops::Values& values,
                            const std::string& key) = 0;

    /// Lets a moment pass, for a verb that waits. The next call sees what has changed since.
    virtual void wait() = 0;

    /// The most items that a page may have.
    [[nodiscard]] virtual int longestPage() const = 0;
};

} // namespace headgate::cli
