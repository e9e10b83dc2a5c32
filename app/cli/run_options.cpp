#include "app/cli/operation_verb.h"
#include "app/cli/verbs.h"
#include "app/service/backend_setup.h"

namespace headgate::cli {

namespace {

/// Gives the site a command back end, and adds that to headgate.toml.
void provideBackend(OperationVerb& verb, const std::string& run, const std::string& publish) {
    DatabaseClient& database = verb.shell.database("--run");
    database.config();
    const Home& home = database.installation().home;
    const ServiceConfig backend = orRefuse(backendForCommand(
        home, run, publish, verb.values["name"].get<std::string>(), std::filesystem::current_path()));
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
    auto& run = verb.shell.make<std::string>();
    auto& publish = verb.shell.make<std::string>();
    verb.app
        .add_option("--run", run,
                    "Build it with this command, in this folder; adds a back end to headgate.toml")
        ->excludes("--backend");
    verb.app
        .add_option("--publish", publish,
                    "After --run, publish with this; a branch's builds then overlap, and publish in order")
        ->needs("--run");
    verb.action = [&] {
        if (!run.empty()) {
            provideBackend(verb, run, publish);
        }
        verb.shell.print(verb.call());
    };
}

} // namespace headgate::cli
