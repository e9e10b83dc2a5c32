#include "app/backends/command/log_files.h"
#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"

#include <thread>

namespace headgate::cli {
namespace {

struct FilterOptions : BuildCriteria {

    void addTo(CLI::App& verb) {
        addText(verb, "--site", site, "Only builds of this site");
        addText(verb, "--team", team, "Only builds of this team's sites");
        addText(verb, "--state", state,
                "Only builds in this state, or waiting, in-progress, finished or ran");
        addChoice(verb, "--source", source, "Only builds from this source");
    }
};

/// Visits the builds that match, oldest first; of the finished ones, the latest `limit`.
template <class Visit>
void forEachBuild(Shell& shell, const BuildFilter& filter, int limit, Visit visit) {
    Table<Build> builds;
    for (BuildQuery query{.filter = filter}; limit > 0; limit -= query.limit) {
        query.limit = std::min(limit, 10'000);
        std::vector<Build> page = shell.history().finishedBuilds(query);
        limit = std::ssize(page) < query.limit ? 0 : limit;
        for (Build& build : page) {
            query.before = build.id;
            builds.emplace(build.id, std::move(build));
        }
    }
    // A build that ended in between is simply not listed yet.
    shell.ledger().refresh();
    for (const auto& [id, build] : shell.state().all<Build>()) {
        if (filter.matches(shell.state(), build)) {
            builds.emplace(id, build);
        }
    }
    for (const auto& [id, build] : builds) {
        visit(build);
    }
}

void addList(Shell& shell) {
    struct Options {
        FilterOptions filter;
        bool all = false;
        std::optional<int> limit;
    };

    auto& options = shell.make<Options>();
    CLI::App& verb = shell.verb(shell.root(), "builds", "List unfinished builds, and why they wait", [&] {
        const BuildFilter filter = orRefuse(BuildFilter::of(
            shell.state(), options.filter, options.all ? "" : "unfinished",
            options.filter.site ? shell.history().siteNamed(*options.filter.site) : std::nullopt));
        Listing listing = shell.listing({">ID", "SITE", "BRANCH", "COMMIT", "SOURCE", "STATE", ">AGE", "WHY"},
                                        filter.mayMatchFinished()
                                            ? "No builds match."
                                            : "No unfinished builds match. Add --all for finished ones.");
        forEachBuild(shell, filter, options.limit.value_or(unlimited), [&](const Build& build) {
            const BuildView view = viewOf(shell.state(), build, shell.now());
            std::string why = build.message;
            for (const Reason& reason : view.reasons) {
                why += (why.empty() ? "" : "; ") + reason.text;
            }
            listing.add(toJson(view),
                        {std::to_string(build.id.value), view.site, describeWork(build),
                         (builtAnotherCommit(build) ? build.builtCommit.str() : build.commit).substr(0, 10),
                         std::string(nameOf(build.source)), std::string(nameOf(build.state)),
                         describe(shell.now() - build.requestedAt), why});
        });
        listing.print();
    });
    options.filter.addTo(verb);
    verb.add_flag("--all", options.all, "Finished builds too");
    addNumber(verb, "--limit", options.limit, "At most this many finished builds, the latest");
}

void addSubmit(Shell& shell) {
    auto& command = shell.make<Submit>();
    auto& source = shell.make<std::optional<Source>>();
    CLI::App& verb = shell.verb(shell.root(), "submit", "Request a build", [&] {
        command.source = source.value_or(Source::Manual);
        const Receipt receipt = shell.execute(command);
        shell.report(receipt, toJson(receipt.views.front()));
    });
    verb.add_option("SITE", command.site, "The site")->required();
    verb.add_option("BRANCH", command.branch, "The branch")->required();
    verb.add_option("--commit", command.commit, "A hash or tag; by default the branch's head");
    addChoice(verb, "--source", source, "What asks for it; by default manual");
    shell.addKeyOption(verb);
}

struct Selection {
    std::vector<std::string> ids;
    FilterOptions filter;
    std::string reason;

    void addTo(CLI::App& verb, bool reasonRequired = false) {
        verb.add_option("ID", ids, "The builds; or choose them with --site, --team, --state and --source");
        filter.addTo(verb);
        addReason(verb, reason, reasonRequired);
    }

    template <class Kind>
    [[nodiscard]] Kind command() const {
        if (ids.empty() != filter.given()) {
            throw CLI::ValidationError(
                "Give either the ids of builds, or --site, --team, --state or --source");
        }
        Kind chosen{.reason = reason, .criteria = static_cast<const BuildCriteria&>(filter)};
        for (const std::string& id : ids) {
            chosen.builds.push_back({parseId(id)});
        }
        return chosen;
    }
};

template <class Kind>
void addAction(Shell& shell, const std::string& name, const std::string& description) {
    auto& selection = shell.make<Selection>();
    CLI::App& verb = shell.verb(shell.root(), name, description,
                                [&] { shell.report(shell.execute(selection.command<Kind>())); });
    selection.addTo(verb, std::is_same_v<Kind, ReleaseSlot>);
    if (std::is_same_v<Kind, Retry>) {
        shell.addKeyOption(verb);
    }
}

void addPromote(Shell& shell) {
    auto& selection = shell.make<Selection>();
    auto& now = shell.make<bool>();
    CLI::App& verb = shell.verb(shell.root(), "promote", "Move builds to the front, or start them now", [&] {
        shell.report(shell.execute(now ? Command(selection.command<StartNow>())
                                       : Command(selection.command<MoveToFront>())));
    });
    selection.addTo(verb);
    verb.add_flag("--now", now, "Start over caps, gates and pauses")->needs("--reason");
}

void showLog(Shell& shell, BuildId id, bool follow) {
    std::string unsaid;
    for (std::int64_t offset = 0;; std::this_thread::sleep_for(200ms)) {
        const auto build = shell.history().build(id);
        if (!build) {
            throw Refusal{{Fault::NotFound, fmt::format("There is no build {}.", label(id))}};
        }
        const bool more = follow && build->live();
        auto piece = readLog(shell.history(), shell.installation().home, shell.identity().database, *build,
                             offset, 16 << 20);
        const LogPiece read = more && !piece && piece.error().fault == Fault::NotFound
                                  ? LogPiece{.next = offset}
                                  : orRefuse(std::move(piece));
        offset = read.next;
        unsaid += read.text;
        const std::size_t ready = more ? unsaid.rfind('\n') + 1 : unsaid.size();
        if (!shell.json() && ready > 0) {
            fmt::print("{}", plainLog(std::string_view(unsaid).substr(0, ready)));
            std::fflush(stdout);
            unsaid.erase(0, ready);
        }
        if (!more) {
            break;
        }
    }
    if (shell.json()) {
        shell.report({}, {{"id", id.value}, {"log", unsaid}});
    }
}

void addLog(Shell& shell) {
    auto& id = shell.make<std::string>();
    auto& follow = shell.make<bool>();
    CLI::App& verb = shell.verb(shell.root(), "log", "Print a build's log",
                                [&] { showLog(shell, {parseId(id)}, follow); });
    verb.add_option("ID", id, "The build")->required();
    verb.add_flag("-f,--follow", follow, "Keep printing until the build ends");
}

} // namespace

void addBuildVerbs(Shell& shell) {
    addSubmit(shell);
    addList(shell);
    addLog(shell);
    addPromote(shell);
    addAction<Cancel>(shell, "cancel", "Cancel builds; with a filter, by default the waiting ones");
    addAction<Retry>(shell, "retry", "Retry builds; with a filter, by default the latest 1000 that failed");
    addAction<ReleaseSlot>(shell, "release",
                           "End, as an error, a build whose back end cannot confirm its fate");
}

} // namespace headgate::cli
