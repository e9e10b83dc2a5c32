#include "app/cli/options.h"
#include "app/cli/verbs.h"
#include "app/import/import_file.h"
#include "app/service/checks.h"
#include "models/core/fleet/apps.h"

#include <unistd.h>

namespace headgate::cli {
namespace {

struct AppOptions {
    SaveApp command;
    std::optional<std::string> backend;
    std::optional<std::string> branch;
    std::optional<bool> prewarm;
    std::optional<bool> pushes;
    std::optional<std::string> repository;

    struct Number {
        std::string name;
        std::string description;
        std::optional<int> AppPolicy::* field;
        std::optional<int> value;
        bool cleared = false;
    };

    std::array<Number, 4> numbers{
        {{"redeploy-days", "Days between an instance's redeploys", &AppPolicy::redeployDays},
         {"beta-days", "The same for beta instances", &AppPolicy::betaDays},
         {"pool", "Unclaimed instances to keep ready, for this app", &AppPolicy::pool},
         {"refresh-days", "Days after which an unclaimed instance is replaced", &AppPolicy::refreshDays}}};

    void addTo(CLI::App& verb, bool editing) {
        verb.add_option("NAME", command.name, "The app")->required();
        addText(verb, "--backend", backend, "The back end of its new instances");
        addText(verb, "--branch", branch, "The branch of its new instances; by default main");
        for (Number& number : numbers) {
            CLI::Option* option = addNumber(verb, "--" + number.name, number.value, number.description);
            if (editing) {
                verb.add_flag("--no-" + number.name, number.cleared, "Unset it")->excludes(option);
            }
        }
        addText(verb, "--repository", repository, "That of its instances");
        addSwitch(verb, "pushes", pushes, "Whether its instances build pushes; by default not");
        addSwitch(verb, "prewarm", prewarm, "Whether instances can be created ahead of a claim");
        verb.add_flag("--yes", command.confirmShedding,
                      "Confirm that instances above the pool's target may be destroyed");
    }

    void save(Shell& shell, bool editing) {
        if (editing) {
            command.seen = command.policy =
                orRefuse(existingApp(shell.state(Excerpt::withoutSites()), command.name))->policy;
        }
        AppPolicy& policy = command.policy;
        policy.backend = backend.value_or(policy.backend);
        policy.branch = branch.value_or(policy.branch);
        policy.prewarm = prewarm.value_or(policy.prewarm);
        policy.pushes = pushes.value_or(policy.pushes);
        policy.repository = repository.value_or(policy.repository);
        for (const Number& number : numbers) {
            policy.*number.field = number.value || number.cleared ? number.value : policy.*number.field;
        }
        command.localBackends = shell.config().backendNames();
        shell.report(shell.execute(command));
    }
};

void listApps(Shell& shell) {
    const State& state = shell.state(Excerpt::withoutBacklog());
    Listing listing = shell.listing({"APP", ">TARGET", ">READY", ">CREATING", ">STALE", ">FAILED", ">CLAIMED",
                                     ">FAILING", "LIVE", "POLICY"},
                                    "No apps yet. Add one: headgate app add NAME");
    auto releases = countReleases(state);
    for (const auto& [id, pool] : countPools(state, shell.now())) {
        if (const App& app = state.at(id); !app.retired) {
            listing.add(toJson(app, pool, releases[id]),
                        {app.name, figure(app.policy.pool), figure(pool.ready), figure(pool.creating),
                         figure(pool.stale), figure(pool.failed), figure(pool.claimed),
                         figure(releases[id].failing), releases[id].describe(), describe(app.policy)});
        }
    }
    listing.print();
}

void addInstances(Shell& shell) {
    auto& appName = shell.make<std::optional<std::string>>();
    auto& status = shell.make<std::optional<InstanceStatus>>();
    CLI::App& verb = shell.verb(shell.root(), "instances", "List the instances of apps", [&] {
        const State& state = shell.state(Excerpt::withoutBacklog());
        const App* app = appName ? orRefuse(existingApp(state, *appName, true)) : nullptr;
        Listing listing = shell.listing(
            {"INSTANCE", "APP", "STATUS", "BRANCH", ">CREATED", ">LAST DEPLOYED", ">NEXT REDEPLOY"},
            "No instances match.");
        std::map<Id<Instance>, InstanceView> all;
        for (const auto& [id, instance] : state.all<Instance>()) {
            all.emplace(id, viewOf(state, instance));
        }
        for (const InstanceView& view : shell.history().removedInstances()) {
            all.insert_or_assign(view.instance.id, view);
        }
        for (const auto& [id, view] : all) {
            if (const Instance& instance = view.instance;
                (!app || app->id == instance.app) && (!status || status == instance.status)) {
                listing.add(toJson(view), {view.name, view.app, std::string(nameOf(instance.status)),
                                           instance.branch, relative(instance.createdAt, shell.now()),
                                           relative(instance.lastDeployedAt, shell.now()),
                                           relative(instance.nextRedeployAt, shell.now())});
            }
        }
        listing.print();
    });
    addText(verb, "--app", appName, "Only this app's");
    addChoice(verb, "--status", status, "Only those with this status");
}

void addClaimAndRemove(Shell& shell) {
    auto& claim = shell.make<Claim>();
    CLI::App& verb =
        shell.verb(shell.root(), "claim", "Take an instance from an app's pool, or have one created", [&] {
            const Receipt receipt = shell.execute(claim);
            shell.report(receipt, toJson(*receipt.instance));
        });
    verb.add_option("APP", claim.app, "The app")->required();
    shell.addKeyOption(verb);

    auto& removal = shell.make<RemoveInstance>();
    CLI::App& remove =
        shell.verb(shell.group("instance", "Remove an instance"), "remove",
                   "Destroy an instance, with a remove build", [&] { shell.report(shell.execute(removal)); });
    remove.add_option("NAME", removal.name, "The instance")->required();
    remove.add_flag("--claimed", removal.evenIfClaimed, "Even though someone has claimed it");
    addReason(remove, removal.reason);
}

void showProgress(std::size_t done, std::size_t total) {
    constexpr std::size_t width = 40;
    fmt::print(stderr, "\r[{:<{}}] {} %", std::string(done * width / total, '#'), width, 100 * done / total);
}

struct ImportOptions {
    std::optional<ImportKind> kind;
    std::string file;
    std::string lagoon;
    std::string app;
    Import::Options options;
    bool dryRun = false;

    void run(Shell& shell) {
        const bool interactive = ::isatty(STDERR_FILENO) == 1;
        if (file.empty() == lagoon.empty() ||
            (!lagoon.empty() && app.empty() != (kind == ImportKind::Sites))) {
            throw CLI::ValidationError(
                "Give a FILE or --lagoon; with --lagoon, instances need --app and sites take none");
        }
        auto read = !lagoon.empty()
                        ? readProjects(shell.home(), shell.config(), {shell.home().configFolder}, lagoon, app)
                        : readImport(*kind, file, interactive ? Progress(showProgress) : Progress());
        fmt::print(stderr, "{}", interactive ? "\r\x1b[K" : "");
        const Import import = orRefuse(std::move(read));
        options.localBackends = shell.config().backendNames();
        options.confirmShedding = options.confirmShedding || dryRun;
        Receipt receipt = dryRun ? shell.preview(import.command(options))
                                 : shell.execute(import.command(options),
                                                 interactive ? Progress(showProgress) : Progress());
        fmt::print(stderr, "{}", interactive ? "\r\x1b[K" : "");
        receipt.summary = (dryRun ? "Dry run, nothing stored. " : "") + receipt.summary;
        receipt.notes.insert(receipt.notes.end(), import.notes.begin(), import.notes.end());
        shell.report(receipt);
    }
};

void addImport(Shell& shell) {
    auto& import = shell.make<ImportOptions>();
    CLI::App& verb =
        shell.verb(shell.root(), "import", "Add or update sites or instances from a CSV file or a Lagoon",
                   [&] { import.run(shell); });
    addChoice(verb, "KIND", import.kind, "What the file lists")->required();
    verb.add_option("FILE", import.file, "The CSV file");
    verb.add_option("--lagoon", import.lagoon, "Instead of a file, the projects of this back end");
    verb.add_option("--app", import.app, "The app that those projects are instances of")->needs("--lagoon");
    verb.add_flag("--dry-run", import.dryRun, "Only show what it would do");
    verb.add_flag("--add-apps", import.options.addApps, "Add the apps that are not known yet");
    verb.add_flag("--yes", import.options.confirmShedding,
                  "Confirm that instances above a pool's target may be destroyed");
}

} // namespace

void addFleetVerbs(Shell& shell) {
    shell.verb(shell.root(), "apps", "List apps and their pools", [&] { listApps(shell); });
    CLI::App& group = shell.group("app", "Add, edit or retire an app");
    auto& retirement = shell.make<RetireApp>();
    CLI::App& remove =
        shell.verb(group, "remove", "Retire an app: its instances are listed, and none is destroyed",
                   [&] { shell.report(shell.execute(retirement)); });
    remove.add_option("NAME", retirement.name, "The app")->required();
    addReason(remove, retirement.reason);
    auto& options = shell.make<AppOptions>();
    CLI::App& add = shell.verb(group, "add", "Add an app", [&] { options.save(shell, false); });
    options.addTo(add, false);
    shell.addKeyOption(add);
    options.addTo(shell.verb(group, "edit", "Change what is given, and keep the rest",
                             [&] { options.save(shell, true); }),
                  true);
    addInstances(shell);
    addClaimAndRemove(shell);
    addImport(shell);
}

} // namespace headgate::cli
