#include "app/operations/operation.h"
#include "models/support/secrets.h"

namespace headgate::ops {

namespace {

struct ListHooks {
    static constexpr About about{.verb = "hooks",
                                 .route = "GET /v1/hooks",
                                 .help = "List the hooks, without their addresses",
                                 .rights = forTeamViewers,
                                 .answer = "Hook[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::ofSitesNamedIn("hooks"), [](Call& self, const State& state, Time now) {
            Listing listing{{">HOOK", "SITE", "BRANCH", "CREATED BY", ">CREATED"},
                            "No hooks yet. Make one: headgate hook create SITE BRANCH"};
            for (const auto& entry : state.all<Hook>()) {
                const Hook& hook = entry.second;
                if (const Site& site = state.at(hook.site); isWithin(self.confinement(), site)) {
                    self.add(listing, toJson(hook, site.name), [&] {
                        return Cells{std::to_string(hook.id.value), site.name, hook.branch, hook.createdBy,
                                     relative(hook.createdAt, now)};
                    });
                }
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct NewHook {
    CreateHook command;

    static constexpr About about{
        .verb = "hook create",
        .route = "POST /v1/hooks",
        .help = "Print an address that rebuilds a branch on any POST; it cannot be shown again",
        .rights = forTeamOperators,
        .answer = "NewHook",
        .status = 201};

    static void fields(auto& self, auto& form) { CreateHook::fields(self.command, form); }

    void serve(Call& call) const {
        const std::string secret = randomSecret();
        CreateHook create = command;
        create.hash = hashOfToken(secret);
        call.asker.key.clear(); // Only the hash is stored, so the answer cannot be given twice.
        call.execute(create, [secret](const Call& done, Receipt& receipt) {
            Reply reply = present(about, done, receipt);
            const std::string url = done.dryRun ? "" : done.host.address() + pathOfHook(secret);
            reply.json = toJson(*receipt.hook, receipt.siteView->site.name, url);
            reply.lines = done.dryRun ? reply.lines : std::vector{url};
            if (url.starts_with('/')) {
                reply.asides.emplace_back(
                    "Put the server's address before it: headgate.toml has neither public_url nor listen.");
            }
            return reply;
        });
    }
};

} // namespace

std::vector<Operation> hookOperations() {
    return {declare<ListHooks>(), declare<NewHook>()};
}

} // namespace headgate::ops
