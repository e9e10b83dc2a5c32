#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/variable.h"

namespace headgate {

/// Whom a variable is for, as people name them. Exactly one of the first three is given.
struct VariableScope {
    std::string site;
    std::string team;
    std::string app;
    std::string branches;

    static void ownerFields(auto& self, auto& form) {
        form(Field("site", "For this site", Field::Granted), self.site);
        form(Field("team", "For the sites that were given this team", Field::Granted), self.team);
        form(Field("app", "For the instances of this app"), self.app);
    }

    static void fields(auto& self, auto& form) {
        ownerFields(self, form);
        form(Field("branch", "Only on the branches that fit this pattern, such as pr-*", Field::Granted),
             self.branches);
    }

    bool operator==(const VariableScope&) const = default;
};

/// Sets some variables, all or none.
struct SetVariables {
    struct Item {
        std::string name;
        std::string value;
    };

    VariableScope scope;
    std::vector<Item> items;
    std::string reason;
    /// If this is set, the items are secrets, which have been sealed to this key for `sealedFor`.
    std::string sealedTo;
    VariableOwner sealedFor;
    LocalBackends localBackends;

    static constexpr About about{.rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        VariableScope::fields(self.scope, form);
        form(reasonField, self.reason);
    }

    /// A command may pass through the database, so a secret is sealed before it becomes one. The operations
    /// that do so are declared in app/operations.
    static void forEachForm(auto /*add*/) {}
};

Result<Outcome> handle(const Context& context, const SetVariables& command);
Result<> permit(const Context& context, const SetVariables& command);

struct UnsetVariable {
    std::string name;
    VariableScope scope;
    std::string reason;

    static constexpr About about{.verb = "var unset",
                                 .route = "DELETE /v1/variables/{name}",
                                 .help = "Remove a variable or a secret",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The variable", Field::Granted).argument("NAME"), self.name);
        VariableScope::fields(self.scope, form);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const UnsetVariable& command);
Result<> permit(const Context& context, const UnsetVariable& command);

using VariableCommands = std::variant<SetVariables, UnsetVariable>;

} // namespace headgate
