#include "app/config/fleet_file.h"
#include "app/import/import_file.h"
#include "app/operations/operation.h"
#include "models/core/fleet/fleet_settings.h"

namespace headgate::ops {

namespace {

struct ImportRows {
    ImportKind kind = ImportKind::Sites;
    std::optional<std::string> csv;
    std::string lagoon;
    std::string app;
    Import::Options options;

    static constexpr About about{
        .verb = "import",
        .route = "POST /v1/imports/{kind}",
        .help = "Add or update sites or instances from a CSV file or a Lagoon; a bad row stops all"};

    static void fields(auto& self, auto& form) {
        form(Field("kind", "What the file lists").argument("KIND"), self.kind);
        form(Field("csv", "The CSV file", Field::File).option("FILE"), self.csv);
        form(Field("lagoon", "Instead of a file, the projects of this back end"), self.lagoon);
        form(Field("app", "The app that those projects are instances of"), self.app);
        form(Field("add_apps", "Add the apps that are not known yet"), self.options.addApps);
        form(sheddingField, self.options.confirmShedding);
        form.require(self.csv.has_value() == self.lagoon.empty() &&
                         self.app.empty() != (!self.csv && self.kind == ImportKind::Instances),
                     "Give a CSV file or lagoon. With lagoon, instances need an app and sites take none.");
    }

    void serve(Call& call) const {
        const Import import = orRefuse(
            csv ? parseImport(kind, std::string_view(*csv).substr(csv->starts_with("\uFEFF") ? 3 : 0))
                : call.host.readProjects(lagoon, app));
        call.execute(import.command({options.addApps, options.confirmShedding || call.dryRun,
                                     call.host.localBackends()}),
                     [notes = import.notes](const Call& done, Receipt& receipt) {
                         receipt.notes.insert(receipt.notes.end(), notes.begin(), notes.end());
                         return present(about, done, receipt);
                     });
    }
};

struct Export {
    static constexpr About about{
        .verb = "export",
        .route = "GET /v1/export",
        .help = "Print the sites, apps, limits, windows, schedules and plain variables as TOML, for apply",
        .rights = forViewers,
        .answer = "application/toml"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        call.inspect(Excerpt::withoutBacklog(), [](Call& self, const State& state, Time) {
            self.read(
                [settings = fleetSettingsOf(state)](Call& writing, History&) {
                    writing.answer({"application/toml", writeFleetFile(settings)}, "toml");
                },
                Host::Pace::Slow);
        });
    }
};

struct ApplyFile {
    std::string toml;
    Apply command;

    static constexpr About about{
        .verb = "apply",
        .route = "POST /v1/apply",
        .help = "Make the fleet match a file that export wrote, all or nothing, and say what differed"};

    static void fields(auto& self, auto& form) {
        form(Field("toml", "The file", Field::File).argument("FILE"), self.toml);
        form(Field(
                 "prune",
                 "Also remove the sites, apps, limits, windows, schedules and plain variables that it lacks"),
             self.command.prune);
        form(Field("confirm", "Confirm what drops a protection, frees held builds or sheds instances")
                 .option("--yes"),
             self.command.confirmed);
        form(reasonField, self.command.reason);
    }

    void serve(Call& call) const {
        Apply apply = command;
        apply.wanted = orRefuse(parseFleetFile(toml));
        apply.confirmed = apply.confirmed || call.dryRun; // A dry run lists the risks.
        executeCommand(std::move(apply), about, call);
    }
};

} // namespace

std::vector<Operation> fileOperations() {
    return {declare<ImportRows>(), declare<Export>(), declare<ApplyFile>()};
}

} // namespace headgate::ops
