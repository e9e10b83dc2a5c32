#pragma once

#include "models/core/base/result.h"

#include <string>

namespace headgate {

/// Where a repository is. Its ssh and https addresses give the same name.
struct RepositoryName {
    std::string host; ///< The host is in lower case, without a port. It is empty for a bare owner/name.
    std::string path; ///< It cannot climb out of a folder or an address, nor pass for an option.

    /// Takes owner/name, a URL, or git's user@host:path. A user and a password are dropped.
    static Result<RepositoryName> parse(std::string_view text);

    [[nodiscard]] std::string text() const { return host.empty() ? path : host + ':' + path; }
};

/// An address that RepositoryName takes, without its secrets; empty if it is no more than a name.
std::string cloneAddressIn(std::string_view text);

} // namespace headgate
