
#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "app/service/backend_setup.h"
#include "models/core/base/commits.h"
#include "models/core/base/text.h"

namespace headgate::cli {
namespace {

struct SiteOptions {
    SiteFields fields;
    std::optional<std::string> run;
    std::string publish;

    void addTo(CLI::App& verb) {
        verb.add_option("NAME", fields.name, "The site")->required();
        addNumber(verb, "--cap", fields.cap, "Builds queued or in progress at once");
        CLI::Option* backend = addText(verb, "--backend", fields.backend, "A back end of headgate.toml");
        addText(verb, "--run", run,
                "Build it with this command, in this folder; adds a back end to headgate.toml")
            ->excludes(backend);
        verb.add_option(
                "--publish", publish,
                "After --run, publish with this; a branch's builds then overlap, and publish in order")
            ->needs("--run");
        addText(verb, "--team", fields.team, "By default its app, or its name up to the first /");
        verb.add_flag_callback(
                "--no-team", [this] { fields.team.emplace(); }, "Go back to that default")
            ->excludes("--team");
        verb.add_option_function<std::string>(
                "--overlap",
                [this](const std::string& word) { fields.overlap.emplace(parseEnum<Overlap>(word)); },
                "When a newer commit arrives while its branch builds")
            ->transform(
                CLI::IsMember({"wait", "replace", "ordered", "parallel", "default"}, CLI::ignore_case));
        addSwitch(verb, "parallel-branches", fields.parallelBranches, "The same as --overlap parallel")
            ->excludes("--overlap");
        addList(verb, "--nightly", fields.nightly, "Branches to build every night");
        addList(verb, "--branches", fields.branches,
                "Build only pushes to these branches, such as main,release/*");
        verb.add_flag_callback(
            "--all-branches", [this] { fields.branches.emplace(); }, "Build pushes to every branch");
        verb.add_flag_callback(
            "--no-nightly", [this] { fields.nightly.emplace(); }, "Build no branch at night");
        addText(verb, "--repository", fields.repository,
                "As owner/name, or its address; by default the site's name");
        addSwitch(verb, "follow", fields.follow,
                  "Look for pushes on its forge; the default with --repository");
        addSwitch(verb, "pushes", fields.pushes, "Whether pushes and pull requests build at all");
        addText(verb, "--production", fields.production,
                "Its production branch; by default the repository's default");
        addText(verb, "--standby", fields.standby, "Another branch that is never torn down");
        addSwitch(verb, "previews", fields.previews,
                  "Build pull requests as pr-N, and tear them down once closed");
        addText(verb, "--preview-titles", fields.previewTitles, "Only those whose title fits this pattern");
        addList(verb, "--teardown", fields.teardown,
                "Tear down deleted branches that fit these, such as feature/*");
        verb.add_flag_callback("--no-teardown", [this] { fields.teardown.emplace(); }, "Tear down no branch");
        addList(verb, "--skip-markers", fields.skipMarkers, "Besides [skip deploy], such as [skip ci]");
        verb.add_flag_callback(
            "--no-skip-markers", [this] { fields.skipMarkers.emplace(); }, "Only the usual markers");
    }
};

void warnIfUnrunnable(Shell& shell, const SiteView& view) {
    const Site& site = view.site;
    const Installation& installation = shell.installation();
    const ServiceConfig* backend = installation.config.backend(site.backend);
    if (backend) {
        if (const auto checked = checkLocally(installation.home, *backend); !checked) {
            say("headgate: its builds will wait. " + checked.error().message, stderr);
        }
    } else if (!view.backendConfigured) {
        say(fmt::format("headgate: its builds will wait until {} has [backends.{}]. Or use --run COMMAND.",
                        installation.home.configFile().string(), site.backend),
            stderr);
    }
}

template <class Kind>
void saveSite(Shell& shell, const SiteOptions& options) {
    Kind command{options.fields, shell.config().backendNames(), shell.config().publisherNames()};
    const Installation& installation = shell.installation();
    if (options.run) {
        const ServiceConfig backend =
            orRefuse(backendForCommand(installation.home, *options.run, options.publish, options.fields.name,
                                       std::filesystem::current_path()));
        command.site.backend = backend.name;
        command.commandOfNode = orRefuse(installation.home.node());
        command.localBackends.push_back(backend.name);
        if (backend.publishes()) {
            command.localPublishers.push_back(backend.name);
        }
        orRefuse(shell.identity().mayOperate());
        shell.preview(shell.keyed(command)); // So that a site that would be refused leaves the file alone.
        orRefuse(saveBackend(installation.home, backend));
    }
    const Receipt receipt = shell.execute(command);
    shell.report(receipt, toJson(*receipt.siteView));
    if (!options.run) {
        warnIfUnrunnable(shell, *receipt.siteView);
    }
}

void listSites(Shell& shell, const std::optional<std::string>& teamName) {
    const State& state = shell.state();
    const Team* team = teamName ? orRefuse(existingTeam(state, *teamName)) : nullptr;
    Listing listing =
        shell.listing({"SITE", "BACK END", ">IN PROGRESS", ">QUEUED", ">PENDING", ">CAP", "NOTE"},
                      "No sites yet. Add one: headgate site add NAME --run COMMAND");
    for (const auto& [id, site] : state.all<Site>()) {
        if (site.removed || (team && team != &state.teamOf(id))) {
            continue;
        }
        std::vector<std::string> notes(isFailing(state, site) ? 1 : 0, "failing");
        for (const Control* control : state.controlsOn(Scope::site(site.name))) {
            notes.push_back(describe(*control, shell.now()));
        }
        const Load load = state.load(id);
        listing.add(toJson(viewOf(state, site)),
                    {site.name, site.backend, figure(load.inProgress), figure(load.queued),
                     figure(load.pending), figure(siteCap(state, site)), listed(notes)});
    }
    listing.print();
}

void showSite(Shell& shell, const std::string& name) {
    const State& state = shell.state(Excerpt::ofSite(name));
    const Site& site = *orRefuse(existingSite(state, name));
    if (shell.json()) {
        shell.report({}, siteInFull(state, site));
        return;
    }
    say(fmt::format("{}: {}", site.name, factsOf(viewOf(state, site))));
    for (const Control* control : state.controlsOn(Scope::site(site.name))) {
        say(fmt::format("Control {}: {}", control->id.value, describe(*control, shell.now())));
    }
    Listing listing = shell.listing({"BRANCH", "LIVE", ">SINCE", "LAST BUILDS", "NOW"},
                                    "None of its deploys has ended yet.");
    for (const SiteBranch* branch : branchesOf(state, site.id)) {
        std::string results = branch->results;
        std::ranges::transform(results, results.begin(), [](char letter) {
            return letter == SiteBranch::success ? '+' : letter == SiteBranch::failure ? 'x' : '.';
        });
        listing.add({},
                    {branch->name + (branch->name == productionBranchOf(state, site) ? " (production)" : ""),
                     describeLive(*branch), relative(branch->liveSince, shell.now()), results,
                     activityOn(state, *branch)});
    }
    listing.print();
}

} // namespace

void addSiteVerbs(Shell& shell) {
    auto& team = shell.make<std::optional<std::string>>();
    addText(shell.verb(shell.root(), "sites", "List sites, with their builds against their caps",
                       [&] { listSites(shell, team); }),
            "--team", team, "Only this team's");

    CLI::App& site = shell.group("site", "Show, add, edit, rename or remove a site");
    auto& shown = shell.make<std::string>();
    shell
        .verb(site, "show", "Show what is live on each branch, its latest results, and its pins",
              [&] { showSite(shell, shown); })
        .add_option("NAME", shown, "The site")
        ->required();
    auto& options = shell.make<SiteOptions>();
    CLI::App& add = shell.verb(site, "add", "Add a site", [&] { saveSite<AddSite>(shell, options); });
    options.addTo(add);
    shell.addKeyOption(add);
    CLI::App& edit = shell.verb(site, "edit", "Change what is given, and keep the rest",
                                [&] { saveSite<EditSite>(shell, options); });
    options.addTo(edit);
    const std::string freeHeld = "Even if that takes its waiting builds out of a pause or a window";
    edit.add_flag("--free-held", options.fields.freeHeld, freeHeld);

    auto& renaming = shell.make<RenameSite>();
    CLI::App& rename =
        shell.verb(site, "rename", "Rename a site; its history and its name on the platform stay",
                   [&] { shell.report(shell.execute(renaming)); });
    rename.add_option("OLD", renaming.name, "The site")->required();
    rename.add_option("NEW", renaming.newName, "Its new name")->required();
    rename.add_flag("--free-held", renaming.freeHeld, freeHeld);
    addReason(rename, renaming.reason);

    auto& removal = shell.make<RemoveSite>();
    CLI::App& remove = shell.verb(site, "remove", "Stop building a site; its history stays",
                                  [&] { shell.report(shell.execute(removal)); });
    remove.add_option("NAME", removal.name, "The site")->required();
    addReason(remove, removal.reason);
}

} // namespace headgate::cli
