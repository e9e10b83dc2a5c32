
#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "app/host/backend_setup.h"
#include "models/core/base/text.h"

namespace headgate::cli {
namespace {

struct SiteOptions {
    SiteFields fields;
    std::optional<std::string> run;

    void addTo(CLI::App& verb) {
        verb.add_option("NAME", fields.name, "The site; for webhooks, the repository's full name")
            ->required();
        addNumber(verb, "--cap", fields.cap, "Builds queued or in progress at once");
        CLI::Option* backend = addText(verb, "--backend", fields.backend, "A back end of headgate.toml");
        addText(verb, "--run", run,
                "Build it with this command, in this folder; adds a back end to headgate.toml")
            ->excludes(backend);
        verb.add_flag_function(
            "--parallel-branches,!--no-parallel-branches",
            [this](std::int64_t count) { fields.parallelBranches = count > 0; },
            "Its builds publish nothing, so one branch may have several at once");
        addList(verb, "--nightly", fields.nightly, "Branches to build every night");
        addList(verb, "--branches", fields.branches,
                "Build only pushes to these branches, such as main,release/*");
        verb.add_flag_callback(
            "--all-branches", [this] { fields.branches.emplace(); }, "Build pushes to every branch");
        verb.add_flag_callback(
            "--no-nightly", [this] { fields.nightly.emplace(); }, "Build no branch at night");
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
    Kind command{options.fields, shell.config().backendNames()};
    const Installation& installation = shell.installation();
    if (options.run) {
        const ServiceConfig backend = orRefuse(backendForCommand(
            installation.home, *options.run, options.fields.name, std::filesystem::current_path()));
        command.site.backend = backend.name;
        command.localBackends.push_back(backend.name);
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

void listSites(Shell& shell) {
    const State& state = shell.state();
    Listing listing =
        shell.listing({"SITE", "BACK END", ">IN PROGRESS", ">QUEUED", ">PENDING", ">CAP", "NOTE"},
                      "No sites yet. Add one: headgate site add NAME --run COMMAND");
    for (const auto& [id, site] : state.all<Site>()) {
        if (site.removed) {
            continue;
        }
        std::vector<std::string> notes;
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

} // namespace

void addSiteVerbs(Shell& shell) {
    shell.verb(shell.root(), "sites", "List sites, with their builds against their caps",
               [&] { listSites(shell); });

    CLI::App& site = shell.group("site", "Add, edit or remove a site");
    auto& options = shell.make<SiteOptions>();
    CLI::App& add = shell.verb(site, "add", "Add a site", [&] { saveSite<AddSite>(shell, options); });
    options.addTo(add);
    shell.addKeyOption(add);
    options.addTo(shell.verb(site, "edit", "Change what is given, and keep the rest",
                             [&] { saveSite<EditSite>(shell, options); }));

    auto& removal = shell.make<RemoveSite>();
    CLI::App& remove = shell.verb(site, "remove", "Stop building a site; its history stays",
                                  [&] { shell.report(shell.execute(removal)); });
    remove.add_option("NAME", removal.name, "The site")->required();
    addReason(remove, removal.reason);
}

} // namespace headgate::cli
