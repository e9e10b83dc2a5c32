#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "app/store/administration.h"

namespace headgate::cli {

void addRoleVerbs(Shell& shell) {
    struct Options {
        std::string user;
        std::optional<Role> role;
        bool create = false;
        bool logs = false;
    };

    auto& options = shell.make<Options>();
    const auto apply = [&] {
        orRefuse(grantRole(shell.database().installation().database, options.user, options.role,
                           options.create, options.logs));
        const std::string summary =
            options.role ? fmt::format("{} now has the {} role{}", options.user, nameOf(*options.role),
                                       options.logs ? ", with logs" : "")
                         : options.user + " now has no role";
        shell.report(shell.database().execute(Note{"role", summary}));
    };
    CLI::App& grant = shell.verb("roles grant", "Make a PostgreSQL user a viewer or an operator", apply);
    CLI::App& revoke = shell.verb("roles revoke", "Take away a user's role", apply);
    for (CLI::App* verb : {&grant, &revoke}) {
        verb->add_option("USER", options.user, "The PostgreSQL user")->required();
    }
    addChoice(grant, "--role", options.role, "viewer or operator")->required();
    grant.add_flag("--logs", options.logs, "Let a viewer read logs too");
    grant.add_flag("--create", options.create,
                   "Create the user if need be; give it a password with psql's \\password");
    shell.verb("roles list", "List who has which role", [&] {
        ops::Listing listing{{"USER", "ROLE"}};
        for (const Grant& granted : listGrants(shell.database().installation().database)) {
            listing.add({{"user", granted.user}, {"role", granted.role}}, {granted.user, granted.role});
        }
        shell.print({.list = std::move(listing)});
    });
}

} // namespace headgate::cli
