#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "models/core/controls/windows.h"

namespace headgate::cli {

namespace {

void listTeams(Shell& shell) {
    Listing listing =
        shell.listing({"TEAM", ">SITES", ">IN PROGRESS", ">QUEUED", ">PENDING", ">CAP", ">OLDEST", "NOTE"},
                      "No sites yet, and so no teams.");
    for (const TeamView& view : teamViews(shell.state(), true)) {
        std::vector<std::string> notes(view.failing > 0 ? 1 : 0, fmt::format("{} failing", view.failing));
        for (const Control* control : shell.state().controlsOn(Scope::team(view.team.name))) {
            notes.push_back(describe(*control, shell.now()));
        }
        const Load& load = view.team.load;
        listing.add(toJson(view, shell.now()),
                    {view.team.name, figure(view.team.sites), figure(load.inProgress), figure(load.queued),
                     figure(load.pending), figure(view.cap.value), relative(view.waitingSince, shell.now()),
                     listed(notes)});
    }
    listing.print();
}

void listWindows(Shell& shell) {
    const State& state = shell.state(Excerpt::withoutSites());
    Listing listing =
        shell.listing({"WINDOW", "ON", "WHEN", "NOW", "BY", "WHY"},
                      "No windows. Plan one: headgate window add NAME --from WHEN --until WHEN --reason R");
    for (const auto& [id, window] : state.all<Window>()) {
        listing.add(toJson(state, window),
                    {window.name, describeScope(window), describeTimes(window, state),
                     standingOf(state, window, shell.now()), window.owner, window.reason});
    }
    listing.print();
}

void addWindowVerbs(Shell& shell) {
    auto& command = shell.make<AddWindow>();
    auto& scope = shell.make<ScopeOptions>();
    CLI::App& group = shell.group("window", "Plan or remove a freeze or a maintenance window");
    CLI::App& add = shell.verb(group, "add", "Pause builds at a planned time: once, daily or weekly", [&] {
        command.scope = scope.scope;
        shell.report(shell.execute(command));
    });
    CLI::App& remove = shell.verb(group, "remove", "Remove a window, and end it if it is open", [&] {
        shell.report(shell.execute(RemoveWindow{command.name, command.reason}));
    });
    for (CLI::App* verb : {&add, &remove}) {
        verb->add_option("NAME", command.name, "The window")->required();
        addReason(*verb, command.reason, verb == &add);
    }
    add.add_option("--from", command.from,
                   R"(2027-01-05T22:00:00Z for once, "22:00" for daily, or "Fri 17:00" for weekly)")
        ->required()
        ->type_name("WHEN");
    add.add_option("--until", command.until, "Its end, written in the same way")
        ->required()
        ->type_name("WHEN");
    add.add_option("--zone", command.zone, "Whose clocks count, such as Europe/Zurich; by default UTC");
    scope.addTo(add);
    add.add_flag("--production-only", command.productionOnly, "Let other branches build");
    addNumber(add, "--ramp", command.ramp,
              "Afterwards, at most this many starts a minute until nothing waits");
    shell.addKeyOption(add);
}

} // namespace

void addTeamVerbs(Shell& shell) {
    shell.verb(shell.root(), "teams", "List teams, with their builds against their caps",
               [&] { listTeams(shell); });
    shell.verb(shell.root(), "windows", "List the planned windows", [&] { listWindows(shell); });
    addWindowVerbs(shell);
}

} // namespace headgate::cli
