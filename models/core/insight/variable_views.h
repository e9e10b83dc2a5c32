#pragma once

#include "models/core/commands/variable_commands.h"
#include "models/core/state/state.h"

namespace headgate {

/// A variable as anyone may see it: a secret has no value here.
struct VariableView {
    std::string name;
    std::string value;
    bool secret = false;
    VariableScope scope;
    std::string setBy;
    Time setAt;
    std::string remark; ///< This says why builds do not get it, if they do not.

    [[nodiscard]] std::string valueInWords() const;
    [[nodiscard]] std::string ownerInWords() const;
    [[nodiscard]] std::string branchesInWords() const;
};

/// Returns views ordered by name, the strongest first. With a site, the remarks are about that site's builds.
std::vector<VariableView> viewsOf(const State& state, std::vector<const Variable*> variables,
                                  const Site* site);

} // namespace headgate
