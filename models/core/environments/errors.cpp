#include "models/core/environments/errors.h"

#include "models/core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace headgate {

std::string shapeOf(const SiteError& failure) {
    const std::string text = replaced(failure.error, failure.site, "#");
    std::string shape;
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view word =
            rest.substr(0, std::max<std::size_t>(1, rest.find_first_of(" /:=,()[]\"'")));
        const bool varies =
            word.find_first_of("0123456789") != std::string_view::npos && !shape.ends_with("status ");
        shape += varies ? "#" : word;
        rest.remove_prefix(word.size());
    }
    return shape;
}

std::string describeErrors(const std::vector<SiteError>& errors) {
    std::map<std::string, std::size_t> counts;
    std::pair<std::size_t, const SiteError*> commonest;
    for (const SiteError& failure : errors) {
        if (const std::size_t count = ++counts[shapeOf(failure)]; count > commonest.first) {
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
