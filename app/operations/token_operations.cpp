#include "app/operations/operation.h"
#include "models/support/secrets.h"

namespace headgate::ops {

namespace {

struct ListTokens {
    static constexpr About about{.verb = "tokens",
                                 .route = "GET /v1/tokens",
                                 .help = "List the API's tokens",
                                 .rights = forAdmins,
                                 .answer = "Token[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutSites(), [](Call& self, const State& state, Time now) {
            Listing listing{{"TOKEN", "ROLE", "FOR", "CREATED BY", ">CREATED"},
                            "No tokens yet. Make one: headgate token create NAME --role submitter"};
            for (const auto& entry : state.all<Token>()) {
                const Token& token = entry.second;
                self.add(listing, toJson(token), [&] {
                    return Cells{token.name,
                                 fmt::format("{}{}{}", nameOf(token.role),
                                             token.readsLogs ? " with logs" : "",
                                             token.retries ? " with retry" : ""),
                                 describe(token.scope), token.createdBy, relative(token.createdAt, now)};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

/// The core is deterministic, so the random token is made here.
struct NewToken {
    CreateToken command;

    static constexpr About about{.verb = "token create",
                                 .route = "POST /v1/tokens",
                                 .help = "Print a new token, which cannot be shown again",
                                 .rights = forAdmins,
                                 .answer = "NewToken",
                                 .status = 201};

    static void fields(auto& self, auto& form) {
        form(Field("name", "What the audit log calls it").argument("NAME"), self.command.name);
        form(Field("role", "What it may do", Field::Required), self.command.role);
        form(scopeField.with(Field::SiteOrTeam), self.command.scope);
        form(Field("logs", "Let a viewer read logs too"), self.command.readsLogs);
        form(Field("retry", "Let a viewer of one site or team retry its failed builds"),
             self.command.retries);
    }

    void serve(Call& call) const {
        const std::string token = newToken();
        CreateToken create = command;
        create.hash = hashOfToken(token);
        call.asker.key.clear(); // Only the hash is stored, so the answer cannot be given twice. A repeat
                                // finds the name taken.
        call.execute(create, [create, token](const Call& done, Receipt& receipt) {
            Reply reply = present(about, done, receipt);
            reply.json = toJson(create, done.dryRun ? "" : token);
            reply.lines = done.dryRun ? reply.lines : std::vector{token};
            return reply;
        });
    }
};

} // namespace

std::vector<Operation> tokenOperations() {
    return {declare<ListTokens>(), declare<NewToken>()};
}

} // namespace headgate::ops
