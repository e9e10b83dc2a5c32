#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "app/store/administration.h"
#include "models/support/secrets.h"

namespace headgate::cli {

namespace {

void addTokens(Shell& shell) {
    shell.verb(shell.root(), "tokens", "List the API's tokens", [&] {
        Listing listing =
            shell.listing({"TOKEN", "ROLE", "FOR", "CREATED BY", ">CREATED"},
                          "No tokens yet. Make one: headgate token create NAME --role submitter");
        for (const auto& [id, token] : shell.state(Excerpt::withoutSites()).all<Token>()) {
            listing.add(toJson(token),
                        {token.name, std::string(nameOf(token.role)) + (token.readsLogs ? " with logs" : ""),
                         describe(token.scope), token.createdBy, relative(token.createdAt, shell.now())});
        }
        listing.print();
    });

    auto& revoke = shell.make<RevokeToken>();
    auto& role = shell.make<std::optional<Role>>();
    auto& scope = shell.make<ScopeOptions>();
    auto& logs = shell.make<bool>();
    CLI::App& group = shell.group("token", "Create or revoke a token of the API");
    CLI::App& creating = shell.verb(group, "create", "Print a new token, which cannot be shown again", [&] {
        const std::string token = newToken();
        shell.execute(CreateToken{revoke.name, *role, hashOfToken(token), scope.scope, logs});
        shell.report({{.summary = token}},
                     {{"name", revoke.name}, {"role", nameOf(*role)}, {"token", token}});
    });
    CLI::App& revoking = shell.verb(group, "revoke", "Refuse a token from now on",
                                    [&] { shell.report(shell.execute(revoke)); });
    for (CLI::App* verb : {&creating, &revoking}) {
        verb->add_option("NAME", revoke.name, "What the audit log calls it")->required();
    }
    addChoice(creating, "--role", role, "What it may do")->required();
    scope.addTo(creating, {ScopeKind::Site, ScopeKind::Team});
    creating.add_flag("--logs", logs, "Let a viewer read logs too");
    addReason(revoking, revoke.reason);
}

void addRoles(Shell& shell) {
    struct Options {
        std::string user;
        std::optional<Role> role;
        bool create = false;
        bool logs = false;
    };

    auto& options = shell.make<Options>();
    const auto apply = [&] {
        orRefuse(grantRole(shell.installation().database, options.user, options.role, options.create,
                           options.logs));
        const std::string summary =
            options.role ? fmt::format("{} now has the {} role{}", options.user, nameOf(*options.role),
                                       options.logs ? ", with logs" : "")
                         : options.user + " now has no role";
        shell.report(shell.execute(Note{"role", summary}));
    };
    CLI::App& group = shell.group("roles", "Say who may view or operate a shared database");
    CLI::App& grant = shell.verb(group, "grant", "Make a PostgreSQL user a viewer or an operator", apply);
    CLI::App& revoke = shell.verb(group, "revoke", "Take away a user's role", apply);
    for (CLI::App* verb : {&grant, &revoke}) {
        verb->add_option("USER", options.user, "The PostgreSQL user")->required();
    }
    addChoice(grant, "--role", options.role, "viewer or operator")->required();
    grant.add_flag("--logs", options.logs, "Let a viewer read logs too");
    grant.add_flag("--create", options.create,
                   "Create the user if need be; give it a password with psql's \\password");
    shell.verb(group, "list", "List who has which role", [&] {
        Listing listing = shell.listing({"USER", "ROLE"}, "");
        for (const Grant& granted : listGrants(shell.installation().database)) {
            listing.add({{"user", granted.user}, {"role", granted.role}}, {granted.user, granted.role});
        }
        listing.print();
    });
}

} // namespace

void addAccessVerbs(Shell& shell) {
    addTokens(shell);
    addRoles(shell);
}

} // namespace headgate::cli
