#include "app/cli/operation_verb.h"
#include "app/cli/verbs.h"
#include "app/service/backend_setup.h"

namespace headgate::cli {

namespace {

/// Gives the site a command back end, and adds that to headgate.toml.
void provideBackend(OperationVerb& verb, CommandSetup setup) {
    setup.folder = std::filesystem::current_path();
    DatabaseClient& database = verb.shell.database("--run");
    database.config();
    const Home& home = database.installation().home;
    const ServiceConfig backend =
        orRefuse(backendForCommand(home, setup, verb.values["name"].get<std::string>()));
    database.expectBackend(backend);
    verb.values["backend"] = backend.name;
    if (verb.isDryRun()) {
        return;
    }
    // The change is tried first, so that a site that would be refused leaves the file alone.
    orRefuse(database.identity().mayOperate());
    const std::string dryRun(ops::dryRunField.name);
    verb.values[dryRun] = true;
    verb.call();
    verb.values.erase(dryRun);
    orRefuse(saveBackend(home, backend));
}

} // namespace

void addRunOptions(OperationVerb& verb) {
    auto& setup = verb.shell.make<CommandSetup>();
    verb.app
        .add_option("--run", setup.run,
                    "Build it with this command, in this folder; adds a back end to headgate.toml")
        ->excludes("--backend");
    verb.app
        .add_option("--publish", setup.publish,
                    "After --run, publish with this; a branch's builds then overlap, and publish in order")
        ->needs("--run");
    verb.app.add_option("--output", setup.output, "The folder that --run makes, such as public")
        ->needs("--run");
    verb.app
        .add_option("--publish-to", setup.publishTo,
                    "Run in a checkout, and publish --output below this folder")
        ->needs("--output")
        ->excludes("--publish");
    verb.action = [&] {
        if (!setup.run.empty()) {
            provideBackend(verb, setup);
        }
        verb.shell.print(verb.call());
    };
}

} // namespace headgate::cli
