#include "app/import/env_file.h"
#include "app/operations/operation.h"
#include "app/secrets/sealing/key_pair.h"
#include "models/core/environments/inputs.h"
#include "models/core/fleet/variable_edits.h"

namespace headgate::ops {

namespace {

inline constexpr Field secretField("secret", "Seal it, so that nobody can read it back, and hide it in logs");

Excerpt excerptFor(const VariableScope& scope) {
    return scope.site.empty() ? Excerpt::withoutSites() : Excerpt::ofSite(scope.site);
}

/// A secret is sealed here, so that it never reaches the database as it is, not even on its way to the
/// leader.
void setVariables(const SetVariables& command, bool secret, const About& about, Call& call) {
    if (!secret) {
        executeCommand(command, about, call);
        return;
    }
    call.asker.key.clear(); // A key is stored with a hash of the request. Setting a value twice does no harm.
    call.inspect(excerptFor(command.scope), [=, localKey = call.host.sealingKey()](
                                                Call& self, const State& state, Time now) {
        executeCommand(orRefuse(sealed(command, state, now, self.confinement(), localKey)), about, self);
    });
}

struct SetOneVariable {
    std::string name;
    std::optional<std::string> value;
    bool secret = false;
    SetVariables command;

    static constexpr About about{.verb = "var set",
                                 .route = "POST /v1/variables",
                                 .help = "Set a variable or a secret for a site, a team or an app",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The variable").argument("NAME"), self.name);
        form(Field("value", "Up to 64 KiB. Without it, the verb reads standard input").option("VALUE"),
             self.value);
        form(secretField, self.secret);
        SetVariables::fields(self.command, form);
        form.require(self.value.has_value(), "Give the variable's value.");
    }

    void serve(Call& call) const {
        SetVariables one = command;
        one.items = {{name, *value}};
        setVariables(one, secret, about, call);
    }
};

struct ImportVariables {
    std::string env;
    bool secret = false;
    SetVariables command;

    static constexpr About about{.verb = "var import",
                                 .route = "POST /v1/variables/import",
                                 .help = "Set every variable of a .env file; a bad line stops all",
                                 .rights = forTeamOperators};

    static void fields(auto& self, auto& form) {
        form(Field("env", "The .env file", Field::File).argument("FILE"), self.env);
        form(secretField, self.secret);
        SetVariables::fields(self.command, form);
    }

    void serve(Call& call) const {
        SetVariables all = command;
        all.items = orRefuse(parseEnvFile(env));
        setVariables(all, secret, about, call);
    }
};

struct ListVariables {
    VariableScope scope;

    static constexpr About about{
        .verb = "vars",
        .route = "GET /v1/variables",
        .help = "List variables; for a site, all that reach it and where each comes from",
        .rights = forTeamViewers,
        .answer = "Variable[]"};

    static void fields(auto& self, auto& form) { VariableScope::ownerFields(self.scope, form); }

    void serve(Call& call) const {
        call.inspect(scope.site.empty() ? Excerpt::withoutBacklog() : Excerpt::ofSite(scope.site),
                     [*this](Call& self, const State& state, Time now) {
                         Listing listing{{"NAME", "VALUE", "FOR", "BRANCHES", "SET BY", ">SET", "NOTE"},
                                         "No variables. Set one: headgate var set NAME VALUE --site SITE"};
                         for (const VariableView& view : chosen(state, self.confinement())) {
                             self.add(listing, toJson(view), [&] {
                                 return Cells{view.name,           view.valueInWords(),
                                              view.ownerInWords(), view.branchesInWords(),
                                              view.setBy,          relative(view.setAt, now),
                                              view.remark};
                             });
                         }
                         self.answer({.list = std::move(listing)});
                     });
    }

    [[nodiscard]] std::vector<VariableView> chosen(const State& state, const Scope& confinement) const {
        if (scope != VariableScope{}) {
            const VariableOwner owner = orRefuse(ownerOf(state, confinement, scope));
            const Site* site = scope.site.empty() ? nullptr : &state.at(SiteId{owner.id});
            return viewsOf(state, site ? variablesReaching(state, *site) : variablesOwnedBy(state, owner),
                           site);
        }
        std::vector<const Variable*> visible;
        for (const auto& [id, variable] : state.all<Variable>()) {
            if (variable.live() && ownerOf(state, confinement, scopeOf(state, variable))) {
                visible.push_back(&variable);
            }
        }
        return viewsOf(state, visible, nullptr);
    }
};

} // namespace

std::vector<Operation> variableOperations() {
    return {declare<SetOneVariable>(), declare<ImportVariables>(), declare<ListVariables>()};
}

} // namespace headgate::ops
