#pragma once

#include <compare>
#include <cstdint>

namespace headgate {

/// A row's identity. Ids of one kind rise with time, so a lower id is an older row.
template <class Row>
struct Id {
    std::int64_t value = 0;

    auto operator<=>(const Id&) const = default;
};

using AppId = Id<struct App>;
using AuditId = Id<struct AuditEntry>;
using BackendId = Id<struct Backend>;
using BuildId = Id<struct Build>;
using ControlId = Id<struct Control>;
using RolloutId = Id<struct Rollout>;
using SettingId = Id<struct Setting>;
using SiteId = Id<struct Site>;
using TargetId = Id<struct RolloutTarget>;

} // namespace headgate
