#include "app/api/call.h"
#include "models/support/secrets.h"

namespace headgate::http {

namespace {

void listTokens(Call& call) {
    call.inspect([](Call& self, const State& state, Time) {
        Json all = Json::array();
        for (const auto& [id, token] : state.all<Token>()) {
            all.push_back(toJson(token));
        }
        self.answer(all);
    });
}

void createToken(Call& call) {
    const std::string name = call.fields.required("name");
    const auto role = call.fields.choice<Role>("role");
    if (!role) {
        Fields::reject("role", "given");
    }
    const std::string token = newToken();
    call.ignoreKey(); // Only its hash is stored. A repeat is refused, because the name is taken.
    call.execute(CreateToken{name, *role, hashOfToken(token), call.fields.scope(),
                             call.fields.flag("logs").value_or(false)},
                 201, [=, shown = !call.dryRun()](const Receipt&) {
                     return Json{
                         {"name", name}, {"role", nameOf(*role)}, {"token", shown ? Json(token) : Json()}};
                 });
}

void revokeToken(Call& call) {
    call.execute(RevokeToken{call.argument, call.fields.reason()});
}

} // namespace

std::vector<Route> accessRoutes() {
    return {{"GET", "/v1/tokens", Role::Admin, listTokens},
            {"POST", "/v1/tokens", Role::Admin, createToken},
            {"DELETE", "/v1/tokens/*", Role::Admin, revokeToken}};
}

} // namespace headgate::http
