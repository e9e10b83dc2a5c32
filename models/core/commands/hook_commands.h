#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/hook.h"

namespace headgate {

struct CreateHook {
    std::string site;
    std::string branch;
    std::string hash;

    static constexpr About about{.rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site", Field::Granted).argument("SITE"), self.site);
        form(Field("branch", "The branch to rebuild", Field::Granted).argument("BRANCH"), self.branch);
    }

    /// The core is deterministic, so the operation that makes the secret is declared in app/operations.
    static void forEachForm(auto /*add*/) {}
};

Result<Outcome> handle(const Context& context, const CreateHook& command);
Result<> permit(const Context& context, const CreateHook& command);

struct RevokeHook {
    Id<Hook> hook;
    std::string reason;

    static constexpr About about{.verb = "hook revoke",
                                 .route = "DELETE /v1/hooks/{id}",
                                 .help = "Make a hook's address useless",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("id", "The hook", Field::Granted).argument("ID"), self.hook);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RevokeHook& command);
Result<> permit(const Context& context, const RevokeHook& command);

/// Someone has posted to a hook's address.
struct CallHook {
    Id<Hook> hook;
    std::string hash; ///< A database that has gone back in time may have given the id to another hook.
};

Result<Outcome> handle(const Context& context, const CallHook& command);

using HookCommands = std::variant<CreateHook, RevokeHook, CallHook>;

} // namespace headgate
