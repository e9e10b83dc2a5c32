#pragma once

#include "models/core/commands/context.h"

#include <set>

namespace headgate {

/// A phrase for each thing that an edit has changed, such as "the production branch from main to live".
std::vector<std::string> describeEdit(const Site& before, const Site& after);

/// The pauses and windows that hold a site's waiting builds before a change to the site. Its name, team, back
/// end and production branch decide which those are.
class HoldsOfSite {
public:
    HoldsOfSite(const Context& context, SiteId site) : context_(context), site_(site), before_(holds()) {}

    /// Call this after the change. If a build has been freed, the result completes "The change ...".
    [[nodiscard]] std::optional<std::string> freed() const;

    /// Refuses a change that has freed a build, unless that is `confirmed`.
    [[nodiscard]] Result<> checkStillInForce(bool confirmed) const;

private:
    [[nodiscard]] std::vector<BuildId> sampleOfWaiting() const;
    [[nodiscard]] std::set<std::pair<ControlId, BuildId>> holds() const;

    const Context& context_;
    SiteId site_;
    std::vector<BuildId> sample_ = sampleOfWaiting();
    std::set<std::pair<ControlId, BuildId>> before_;
};

} // namespace headgate
