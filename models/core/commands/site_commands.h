#pragma once

#include "models/core/commands/declaration.h"
#include "models/core/records/site.h"

namespace headgate {

inline constexpr Field freeHeldField("free_held",
                                     "Even if that takes waiting builds out of a pause or a window");

void declareSite(auto& site, auto& form) {
    using enum Field::Trait;
    form(Field("name", "The site", Granted).argument("NAME"), site.name);
    form(Field("cap", "Builds queued or in progress at once"), site.cap);
    declareFields<Site>(site, form);
    form(Field("parallel_branches", "The same as the overlap parallel", Granted).excluding("--overlap"),
         site.parallelBranches);
    form(freeHeldField, site.freeHeld);
}

struct AddSite {
    SiteFields site;
    LocalBackends localBackends;

    static constexpr About about{.verb = "site add",
                                 .route = "POST /v1/sites",
                                 .help = "Add a site",
                                 .status = 201,
                                 .verbAnswer = "Site"};

    static void fields(auto& self, auto& form) { declareSite(self.site, form); }
};

Result<Outcome> handle(const Context& context, const AddSite& command);
void want(HistoryRequest& request, const State& state, const AddSite& command);

struct EditSite {
    SiteFields site;
    LocalBackends localBackends;

    static constexpr About about{.verb = "site edit",
                                 .route = "PATCH /v1/sites/{name}",
                                 .help = "Change what is given, and keep the rest",
                                 .rights = forTeamOperators,
                                 .verbAnswer = "Site"};

    static void fields(auto& self, auto& form) { declareSite(self.site, form); }
};

Result<Outcome> handle(const Context& context, const EditSite& command);
Result<> permit(const Context& context, const EditSite& command);

struct RenameSite {
    std::string name;
    std::string newName;
    std::string reason;
    bool freeHeld = false;

    static constexpr About about{.verb = "site rename",
                                 .route = "POST /v1/sites/{site}/rename",
                                 .help = "Rename a site; its history and its name on the platform stay"};

    static void fields(auto& self, auto& form) {
        form(Field("site", "The site").argument("OLD"), self.name);
        form(Field("name", "Its new name").argument("NEW"), self.newName);
        form(freeHeldField, self.freeHeld);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RenameSite& command);

struct RemoveSite {
    std::string name;
    std::string reason;

    static constexpr About about{.verb = "site remove",
                                 .route = "DELETE /v1/sites/{name}",
                                 .help = "Stop building a site; its history stays"};

    static void fields(auto& self, auto& form) {
        form(Field("name", "The site").argument("NAME"), self.name);
        form(reasonField, self.reason);
    }
};

Result<Outcome> handle(const Context& context, const RemoveSite& command);

struct ImportSites {
    struct Row {
        int line = 0;
        SiteFields site;
    };

    std::vector<Row> rows;
    LocalBackends localBackends;
    bool slice = false; ///< Part of an import that has been checked and audited as a whole.
};

Result<Outcome> handle(const Context& context, const ImportSites& command);
void want(HistoryRequest& request, const State& state, const ImportSites& command);

using SiteCommands = std::variant<AddSite, EditSite, RenameSite, RemoveSite, ImportSites>;

} // namespace headgate
