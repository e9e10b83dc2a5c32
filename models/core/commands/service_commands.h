#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/alert.h"
#include "models/core/records/cause.h"
#include "models/core/records/environment.h"
#include "models/core/records/report.h"
#include "models/core/records/sample.h"
#include "models/core/records/setting.h"

#include <map>

namespace headgate {

// Commands about tokens, and those that only Headgate's own parts send.

struct CreateToken {
    std::string name;
    Role role = Role::Viewer;
    std::string hash;
    Scope scope;
    bool readsLogs = false;
    bool retries = false;
};

Result<Outcome> handle(const Context& context, const CreateToken& command);

struct RevokeToken {
    std::string name;
    std::string reason;

    static constexpr About about{.verb = "token revoke",
                                 .route = "DELETE /v1/tokens/{name}",
                                 .help = "Refuse a token from now on",
                                 .rights = forAdmins};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The token").argument("NAME"), self.name);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RevokeToken& command);

/// Deployments on a platform that others started.
struct OutsideDeployments {
    struct Deployment {
        std::string reference;
        std::string site;
        std::string branch;
    };

    std::string backend;
    std::vector<Deployment> deployments;
};

Result<Outcome> handle(const Context& context, const OutsideDeployments& command);
void want(HistoryRequest& request, const State& state, const OutsideDeployments& command);

/// Audits a change that was made outside the core, such as to PostgreSQL's own roles.
struct Note {
    std::string action;
    std::string summary;
};

Result<Outcome> handle(const Context& context, const Note& command);

/// Succeeds for exactly one asker, who then sends the alert.
struct TakeAlert {
    Id<Alert> alert;
};

Result<Outcome> handle(const Context& context, const TakeAlert& command);

/// Something unforeseen went wrong with one build.
struct SetAside {
    BuildId build;
    std::string why;
};

Result<Outcome> handle(const Context& context, const SetAside& command);

/// What a new leader, or one whose configuration changed, has in its environment and its file.
struct Announce {
    struct Offered {
        std::string name;
        std::string kind;
        std::string fault;
        bool watching = false;
        bool retriesLost = false;
        bool publishes = false;
        bool isDefault = false;
        bool checksOut = false;
        int keeps = 0;
        std::vector<std::string> variables;

        bool operator==(const Offered&) const = default;
    };

    std::map<LimitKey, int> limits;
    std::vector<Offered> backends;
    std::string sealingKey; ///< This is the public half of its key for secrets, if it has one.
    std::string address;    ///< Others reach its HTTP server here, if it has one.

    bool operator==(const Announce&) const = default;
};

Result<Outcome> handle(const Context& context, const Announce& command);

Result<Outcome> handle(const Context& context, const Report& report);

/// Stores the invented past of the demo, in a database that has had no build.
struct AddPast {
    std::vector<Build> builds;
    std::vector<Request> requests;
    std::vector<Environment> environments;
    std::vector<Cause> causes;
    std::vector<Sample> samples;
    std::vector<Repository> repositories;
    std::vector<KnownCommit> commits;
    std::vector<Delivery> deliveries;
};

Result<Outcome> handle(const Context& context, const AddPast& command);

using ServiceCommands = std::variant<CreateToken, RevokeToken, OutsideDeployments, Note, TakeAlert, SetAside,
                                     Announce, Report, AddPast>;

} // namespace headgate
