#pragma once

#include "models/core/commands/declaration.h"

namespace headgate {

struct Submit {
    std::string site;
    std::string branch;
    std::string commit;
    Source source = Source::Manual;
    std::string key; ///< A repeat with the same key returns the same build, and records nothing.

    static constexpr About about{.verb = "submit",
                                 .route = "POST /v1/builds",
                                 .help = "Request a build, or join the waiting one of its branch",
                                 .rights = {.role = Role::Submitter, .confined = true},
                                 .answer = "Build",
                                 .status = 202};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("site", "The site", Granted).argument("SITE"), self.site);
        form(Field("branch", "The branch", Granted).argument("BRANCH"), self.branch);
        form(Field("commit", "A hash or tag; by default the branch's head", Granted | Nullable), self.commit);
        form(Field("source", "What asks for it; by default manual, and in the API api", Granted)
                 .forApiByDefault("api"),
             self.source);
    }
};

Result<Outcome> handle(const Context& context, const Submit& command);
void want(HistoryRequest& request, const State& state, const Submit& command);
Result<> permit(const Context& context, const Submit& command);

/// Requests the same branch of several sites.
struct SubmitMany {
    static constexpr std::size_t mostSites = 100;

    std::vector<std::string> sites;
    std::string branch;
    std::string commit;
};

Result<Outcome> handle(const Context& context, const SubmitMany& command);

/// Chooses builds by what they are, instead of by id.
struct BuildCriteria {
    std::optional<std::string> site;
    std::optional<std::string> state; ///< A state, or a group of states such as "waiting".
    std::optional<Source> source;
    std::optional<std::string> team;
    /// This chooses only the builds that serve nothing but this token's requests.
    std::optional<Id<Token>> submitter;

    [[nodiscard]] bool given() const { return site || state || source || team; }

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        form(Field("site", "Only builds of this site", Granted), self.site);
        form(Field("team", "Only builds of this team's sites", Granted), self.team);
        form(Field("state",
                   "Only builds in this state, or waiting, in-progress, unfinished, finished, ran or slow",
                   Granted),
             self.state);
        form(Field("source", "Only builds from this source", Granted), self.source);
    }
};

/// Declares the fields of an operation on some builds.
void declareSelection(auto& self, auto& form, const Field& reason) {
    form(Field("ids", "The builds; or choose them by site, team, state and source", Field::Granted)
             .option("ID"),
         self.builds);
    BuildCriteria::fields(self.criteria, form);
    form(reason, self.reason);
    form.require(self.builds.empty() == self.criteria.given(),
                 "Give either ids of builds, or any of site, team, state and source.");
}

struct MoveToFront {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;

    static constexpr About about{.verb = "promote",
                                 .route = "POST /v1/builds/move-to-front",
                                 .help = "Move builds to the front",
                                 .rights = forTeamOperators,
                                 .routeForOne = "POST /v1/builds/{id}/move-to-front"};

    static void fields(auto& self, auto& form) { declareSelection(self, form, reasonField); }
};

Result<Outcome> handle(const Context& context, const MoveToFront& command);
void want(HistoryRequest& request, const State& state, const MoveToFront& command);
Result<> permit(const Context& context, const MoveToFront& command);

struct StartNow {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;

    static constexpr About about{.verb = "promote",
                                 .route = "POST /v1/builds/start-now",
                                 .help = "Start builds now, over caps, gates and pauses; needs a reason",
                                 .rights = forOperators,
                                 .flag = "--now",
                                 .routeForOne = "POST /v1/builds/{id}/start-now"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        declareSelection(self, form, reasonField.with(Field::Required));
    }
};

Result<Outcome> handle(const Context& context, const StartNow& command);
void want(HistoryRequest& request, const State& state, const StartNow& command);

struct Cancel {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;

    static constexpr About about{.verb = "cancel",
                                 .route = "POST /v1/builds/cancel",
                                 .help = "Cancel builds; with a filter, by default the waiting ones",
                                 .rights = {.confined = true, .submitters = true},
                                 .routeForOne = "POST /v1/builds/{id}/cancel"};

    static void fields(auto& self, auto& form) { declareSelection(self, form, reasonField); }
};

Result<Outcome> handle(const Context& context, const Cancel& command);
void want(HistoryRequest& request, const State& state, const Cancel& command);
Result<> permit(const Context& context, const Cancel& command);

struct Retry {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;

    static constexpr About about{.verb = "retry",
                                 .route = "POST /v1/builds/retry",
                                 .help =
                                     "Retry builds; with a filter, by default the latest 1000 that failed",
                                 .rights = {.confined = true, .submitters = true, .retriers = true},
                                 .routeForOne = "POST /v1/builds/{id}/retry"};

    static void fields(auto& self, auto& form) { declareSelection(self, form, reasonField); }
};

Result<Outcome> handle(const Context& context, const Retry& command);
void want(HistoryRequest& request, const State& state, const Retry& command);
Result<> permit(const Context& context, const Retry& command);

struct ReleaseSlot {
    std::vector<BuildId> builds;
    std::string reason;
    BuildCriteria criteria;

    static constexpr About about{.verb = "release",
                                 .route = "POST /v1/builds/release",
                                 .help = "End, as an error, a build whose back end cannot confirm its fate",
                                 .rights = forOperators,
                                 .routeForOne = "POST /v1/builds/{id}/release"};

    static void fields(auto& self, auto& form) {
        using enum Field::Trait;
        declareSelection(self, form, reasonField.with(Field::Required));
    }
};

Result<Outcome> handle(const Context& context, const ReleaseSlot& command);
void want(HistoryRequest& request, const State& state, const ReleaseSlot& command);

using BuildCommands = std::variant<Submit, SubmitMany, MoveToFront, StartNow, Cancel, Retry, ReleaseSlot>;

} // namespace headgate
