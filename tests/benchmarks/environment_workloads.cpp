#include "app/forges/kinds.h"
#include "app/secrets/reading/signing.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/web.h"

namespace headgate {

Measured environments(Rig& rig) {
    rig.seedFleet();
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const std::string address = serve.address();
    waitUntil([&] { return fetch("GET", address + "/readyz").status == 200; });
    const std::string token = newToken();
    rig.seed(1, [&](int) -> Command { return CreateToken{"operator", Role::Operator, hashOfToken(token)}; });
    const std::map<QByteArray, std::string> bearer{{"Authorization", "Bearer " + token}};
    waitUntil([&] { return fetch("GET", address + "/v1/controls", {}, bearer).status == 200; });

    Measured figures;
    const auto timeVerb = [&](const char* figure, const Strings& words) {
        const Stopwatch clock;
        rig.runCommand(words);
        figures[figure] = clock.ms();
    };
    const auto timeRoute = [&](const char* figure, const char* verb, const char* path,
                               const Json& body = {}) {
        const Stopwatch clock;
        const Answered answer = fetch(verb, address + path, body.is_null() ? "" : dump(body), bearer);
        figures[figure] = answer.status / 100 == 2 ? clock.ms() : throw std::runtime_error(answer.text);
    };
    timeVerb("behind_ms", {"environments", "--behind"});
    timeRoute("behind_api_ms", "GET", "/v1/environments?behind=true");
    timeVerb("deployments_ms", {"deployments", "f7", "main"});
    timeVerb("rollback_from_ms", {"rollback", "--from", Rig::commitOf(1), "--reason", "bad"});
    timeRoute("rollback_from_api_ms", "POST", "/v1/rollbacks",
              {{"from", Rig::commitOf(2)}, {"reason", "bad"}});
    figures["taken_back"] = std::stod(rig.valueOf("SELECT count(*) FROM rollout_targets"));
    return figures;
}

Measured allowance(Rig& /*rig*/) {
    // As GitHub, which does not count an answer of 304. The follower would spread these looks over 40
    // minutes.
    int spent = 0;
    FakeServer forge([&](const http::Request& request) {
        if (request.header("if-none-match") == "\"1\"") {
            return http::Response{304};
        }
        ++spent;
        const Json branch{{"name", "main"}, {"commit", {{"sha", Rig::commitOf(1)}}}};
        return http::Response{200,
                              dump(request.path().ends_with("/branches") ? Json::array({branch})
                                   : request.path().ends_with("/pulls")  ? Json::array()
                                                                         : Json{{"default_branch", "main"}}),
                              {{"ETag", "\"1\""}}};
    });
    const auto client = makeForgeClient({"f", "github", {{"url", forge.url()}}}, {}, "token");
    Measured figures;
    for (const char* round : {"spent_on_the_first_look", "spent_on_the_second"}) {
        for (int i = 0; i < 10'000; ++i) {
            const auto heads = waitFor<ForgeAnswer<Heads>>(
                [&](auto done) { client->readHeads(fmt::format("org/r{}", i), true, done); });
            if (heads.value().heads.size() != 1) {
                throw std::runtime_error("A look lost its branch.");
            }
        }
        figures[round] = forge.locked([&] { return std::exchange(spent, 0); });
    }
    return figures;
}

} // namespace headgate
