#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/commands/context.h"

namespace headgate {
namespace {

const Token* tokenNamed(const State& state, std::string_view name) {
    for (const auto& [id, token] : state.all<Token>()) {
        if (token.live() && token.name == name) {
            return &token;
        }
    }
    return nullptr;
}

} // namespace

Result<Outcome> handle(const Context& context, const CreateToken& command) {
    if (!checkBackendName(command.name)) {
        return fail(Fault::Invalid,
                    "{} is not a valid token name: use letters, digits, dots, dashes and underscores.",
                    quote(command.name));
    }
    if (tokenNamed(context.state(), command.name)) {
        return fail(Fault::Conflict, "There is already a token named {}. Revoke it, or choose another name.",
                    command.name);
    }
    const auto scope = existingScope(context.state(), command.scope);
    HEADGATE_TRY(scope);
    if (scope->kind == ScopeKind::Gate || scope->kind == ScopeKind::Backend ||
        (*scope != Scope::all() && command.role == Role::Admin)) {
        return fail(Fault::Invalid,
                    "A token can be confined to a site or a team, and an admin's cannot be confined.");
    }
    if (scope->kind == ScopeKind::Team && context.state().teamNamed(scope->name)->chosenBy == 0) {
        return fail(Fault::Conflict,
                    "No site has been given the team {}, and a name alone grants nothing. Run headgate site "
                    "edit NAME --team {} first.",
                    scope->name, scope->name);
    }
    if (command.readsLogs && command.role != Role::Viewer) {
        return fail(Fault::Invalid, "Only a viewer is given logs. An operator reads them all, and a "
                                    "submitter those of its own requests.");
    }
    if (command.retries && (command.role != Role::Viewer || *scope == Scope::all())) {
        return fail(Fault::Invalid,
                    "Only a viewer that is confined to a site or a team is given the right to retry.");
    }
    context.draft.put(Token{.name = command.name,
                            .role = command.role,
                            .hash = command.hash,
                            .createdBy = context.actor.name,
                            .createdAt = context.now(),
                            .scope = *scope,
                            .readsLogs = command.readsLogs,
                            .retries = command.retries});
    return context.audited(
        {.action = "token-create",
         .summary = fmt::format("Created the {} token {}{}{}{}", nameOf(command.role), command.name,
                                command.readsLogs ? ", which reads logs" : "",
                                command.retries ? ", which may retry" : "",
                                *scope == Scope::all() ? "" : ", confined to " + describe(*scope))});
}

Result<Outcome> handle(const Context& context, const Note& command) {
    return context.audited({.action = command.action, .summary = plainLine(command.summary)});
}

Result<Outcome> handle(const Context& context, const RevokeToken& command) {
    const Token* token = tokenNamed(context.state(), command.name);
    if (!token) {
        return fail(Fault::NotFound, "There is no token named {}.", quote(command.name));
    }
    context.draft.edit(token->id, [&](Token& revoked) { revoked.revokedAt = context.now(); });
    return context.audited(
        {.action = "token-revoke", .summary = "Revoked the token " + command.name, .reason = command.reason});
}

} // namespace headgate
