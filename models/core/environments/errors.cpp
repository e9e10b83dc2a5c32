#include "models/core/environments/errors.h"

#include "models/core/base/text.h"
#include "models/core/environments/shapes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace headgate {

std::string describeErrors(const std::vector<SiteError>& errors) {
    std::map<std::string, std::size_t> counts;
    std::pair<std::size_t, const SiteError*> commonest;
    for (const SiteError& failure : errors) {
        if (const std::size_t count = ++counts[shapeOf(failure.site, failure.error)];
            count > commonest.first) {
            commonest = {count, &failure};
        }
    }
    if (errors.empty()) {
        return "";
    }
    const std::string who = errors.size() == 1 ? "It"
                            : commonest.first == errors.size()
                                ? fmt::format("All {}", errors.size())
                                : fmt::format("{} of {}", commonest.first, errors.size());
    return fmt::format("{} failed with: {}", who, plainLine(commonest.second->error, 300));
}

std::string describeFailures(const std::vector<SiteError>& errors) {
    std::vector<std::string> names;
    std::ranges::transform(errors, std::back_inserter(names), &SiteError::site);
    return fmt::format("{}. {}", listed(names), describeErrors(errors));
}

} // namespace headgate
