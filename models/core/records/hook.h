#pragma once

#include "models/core/base/ids.h"
#include "models/core/base/time.h"

#include <optional>
#include <string>

namespace headgate {

/// A secret address that rebuilds one environment. Only the hash of its secret is kept.
struct Hook {
    Id<Hook> id;
    SiteId site;
    std::string branch;
    std::string hash;
    std::string createdBy;
    Time createdAt;
    std::optional<Time> revokedAt;

    [[nodiscard]] bool live() const { return !revokedAt; }

    bool operator==(const Hook&) const = default;
};

} // namespace headgate
