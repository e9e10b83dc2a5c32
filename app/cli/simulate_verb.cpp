#include "app/cli/options.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"
#include "app/import/trace_file.h"
#include "models/simulation/replay.h"
#include "models/support/zones.h"

namespace headgate::cli {

namespace {

double secondsOf(Duration span) {
    return std::chrono::duration<double>(span).count();
}

Json toJson(const Waits& waits) {
    return {{"mean", secondsOf(waits.mean)},
            {"p50", secondsOf(waits.p50)},
            {"p95", secondsOf(waits.p95)},
            {"max", secondsOf(waits.max)}};
}

Json toJson(const SimulationResult& simulated) {
    return {{"requests", simulated.requests},
            {"builds", simulated.builds},
            {"never_started", simulated.unserved},
            {"peak_in_progress", simulated.curve.peakInProgress()},
            {"peak_waiting", simulated.curve.peakWaiting()},
            {"clears_at", simulated.clearsAt ? Json(formatTime(*simulated.clearsAt)) : Json()},
            {"wait_s", toJson(simulated.waits)},
            {"wait_s_without_busiest_site", toJson(simulated.othersWaits)},
            {"to_live_s", toJson(*simulated.toLive)},
            {"to_live_s_without_busiest_site", toJson(*simulated.othersToLive)},
            {"stale_publishes", simulated.stalePublishes}};
}

std::vector<std::string> cellsOf(std::string name, std::size_t requests, const Waits& waits) {
    return {std::move(name),     std::to_string(requests), describe(waits.mean),
            describe(waits.p50), describe(waits.p95),      describe(waits.max)};
}

void printReplay(Shell& shell, const Trace& trace, const Replay& run) {
    if (shell.json()) {
        Json json = toJson(run);
        json["notes"] = trace.notes;
        for (const SimulationResult::OfSite& site : run.sites) {
            json["sites"].push_back(
                {{"name", site.name}, {"requests", site.requests}, {"wait_s", toJson(site.waits)}});
        }
        shell.report({}, json);
        return;
    }
    say(fmt::format("{} became {}. At most {} were in progress, and {} waiting.",
                    counted(run.requests, "request"), counted(run.builds, "build"),
                    run.curve.peakInProgress(), run.curve.peakWaiting()));
    say(fmt::format(
        "A request was live after {} on average, and 95 % within {}. {} published after a newer commit.",
        describe(run.toLive->mean), describe(run.toLive->p95), counted(run.stalePublishes, "build")));
    say(run.clearsAt ? fmt::format("The last started at {}, {} after the first request.\n",
                                   formatTime(*run.clearsAt), describe(*run.clearsAt - run.from))
                     : fmt::format("{} never started.\n", counted(run.unserved, "request")));
    if (run.builds == 0) {
        return;
    }
    constexpr std::size_t mostSites = 10;
    ops::Listing listing{{"WAITS OF", ">REQUESTS", ">MEAN", ">P50", ">P95", ">MAX"}};
    listing.add({}, cellsOf("All sites", run.requests, run.waits));
    listing.add({},
                cellsOf("All but the busiest", run.requests - run.sites.front().requests, run.othersWaits));
    if (const auto people = static_cast<std::size_t>(std::ranges::count_if(
            trace.items(), [](const Trace::Item& item) { return !gateOf(item.source); }));
        people < run.requests) {
        listing.add({}, cellsOf("All but bulk work", people, run.interactiveWaits));
    }
    for (const SimulationResult::OfSite& site :
         std::span(run.sites).first(std::min(run.sites.size(), mostSites))) {
        listing.add({}, cellsOf(site.name, site.requests, site.waits));
    }
    shell.print({.list = std::move(listing)});
    if (run.sites.size() > mostSites) {
        say(fmt::format("--json lists all {} sites.", run.sites.size()));
    }
}

void printRecommendation(Shell& shell, const Recommendation& recommendation) {
    ops::Listing listing{{">SITE CAP", ">KEEP FREE", "OVERLAP", ">TEAM CAP", ">MEAN SITE WAITS", ">TO LIVE",
                          ">OTHERS P95", ">BUSIEST P95", ""}};
    for (const Recommendation::Trial& trial : recommendation.trials) {
        const bool suggested = &trial == &recommendation.trials[recommendation.suggested];
        Json json{{"site_cap", trial.siteCap},
                  {"keep_free", trial.keepFree ? Json(*trial.keepFree) : Json()},
                  {"overlap", trial.overlap ? Json(nameOf(*trial.overlap)) : Json()},
                  {"team_cap", trial.teamCap ? Json(*trial.teamCap) : Json()},
                  {"suggested", suggested},
                  {"change_helps", recommendation.changeHelps},
                  {"mean_site_wait_s", secondsOf(trial.siteMean)}};
        json.update(toJson(trial.simulated));
        listing.add(json, {ops::figure(trial.siteCap), ops::figure(trial.keepFree),
                           trial.overlap ? std::string(nameOf(*trial.overlap)) : "-",
                           ops::figure(trial.teamCap), describe(trial.siteMean),
                           describe(trial.simulated.toLive->mean), describe(trial.simulated.othersWaits.p95),
                           describe(trial.simulated.sites.front().waits.p95),
                           !suggested                   ? ""
                           : recommendation.changeHelps ? "suggested"
                                                        : "as it is: no change helps"});
    }
    shell.print({.list = std::move(listing)});
}

void printBuilders(Shell& shell, const BuildersNeeded& needed) {
    const auto number = [](std::optional<int> builders) { return builders ? Json(*builders) : Json(); };
    shell.report({{.summary = describe(needed)}},
                 {{"p95_s", secondsOf(needed.p95)},
                  {"builders", number(needed.forAll)},
                  {"builders_without_busiest_site", number(needed.withoutBusiestSite)}});
}

struct Options {
    std::optional<std::string> file;
    std::optional<Duration> history;
    bool incident = false;
    std::optional<Duration> duration;
    std::map<LimitKey, std::optional<int>> limits;
    std::string policyName = "headgate";
    std::optional<Overlap> overlap;
    std::optional<Duration> wantedP95;
    bool sweep = false;

    [[nodiscard]] Trace trace(Shell& shell) const {
        if (int{file.has_value()} + int{history.has_value()} + int{incident} != 1) {
            throw CLI::ValidationError("Give one of FILE, --history and --incident");
        }
        if (!history) {
            return incident ? bulkFloodIncident() : orRefuse(readTrace(*file, duration));
        }
        const auto past = shell.database().history().pastRequests(shell.database().now() - *history);
        if (std::ranges::none_of(past,
                                 [](const PastRequest& request) { return request.duration.has_value(); })) {
            throw Refusal{{Fault::NotFound, "No build that was requested in that time has finished."}};
        }
        return traceOf(past);
    }

    void run(Shell& shell) const {
        const Trace requests = trace(shell);
        Policy policy = history
                            ? Policy::of(shell.database().state(Excerpt::withoutBacklog()), systemZoneOffset)
                            : Policy{};
        policy.fifo = policyName == "fifo";
        policy.overlap = overlap;
        for (const auto& [key, value] : limits) {
            if (value) {
                orRefuse(checkLimit(key, *value));
                policy.limits[key] = *value;
            }
        }
        if (wantedP95) {
            printBuilders(shell, buildersFor(requests, policy, *wantedP95));
        } else if (sweep) {
            printRecommendation(shell, recommend(requests, policy));
        } else {
            printReplay(shell, requests, replay(requests, policy));
        }
        std::fflush(stdout);
        for (const std::string& note : requests.notes) {
            say("headgate: " + note, stderr);
        }
    }
};

} // namespace

void addSimulateVerb(Shell& shell) {
    auto& options = shell.make<Options>();
    CLI::App& verb = shell.verb("simulate", "Replay past requests under any policy; changes nothing",
                                [&] { options.run(shell); });
    verb.add_option("FILE", options.file, "A CSV trace, or a JSON export of runs from GitHub or GitLab");
    addDuration(verb, "--history", options.history,
                "Replay this much of the database's past, such as 7d, from today's limits");
    verb.add_flag("--incident", options.incident, "Replay an invented bulk flood");
    addDuration(verb, "--duration", options.duration, "How long a build takes where the file does not say");
    addNumber(verb, "--global-cap", options.limits[{LimitKind::GlobalCap}], "The platform's capacity");
    addNumber(verb, "--site-cap", options.limits[{LimitKind::SiteCap}], "The default site cap");
    addNumber(verb, "--team-cap", options.limits[{LimitKind::TeamCap}], "The default team cap");
    addNumber(verb, "--keep-free", options.limits[{LimitKind::KeepFree}],
              "Lend builders while more than this many are idle");
    addNumber(verb, "--bulk-share", options.limits[{LimitKind::BulkShare}], "Percent of the global cap");
    for (const Gate gate : meteredGates) {
        addNumber(verb, fmt::format("--{}-rate", nameOf(gate)), options.limits[LimitKey::gateRate(gate)],
                  std::string(unitOf(LimitKey::gateRate(gate))));
    }
    addChoice(verb, "--overlap", options.overlap, "That of every site; publishing takes no time");
    verb.add_flag_callback(
            "--parallel-branches", [&] { options.overlap = Overlap::Parallel; },
            "The same as --overlap parallel")
        ->excludes("--overlap");
    addDuration(verb, "--builders-for", options.wantedP95,
                "Say how many builders give this p95 wait, such as 5m")
        ->excludes("--global-cap");
    verb.add_option("--policy", options.policyName, "fifo is the unthrottled baseline")
        ->transform(CLI::IsMember({"headgate", "fifo"}, CLI::ignore_case));
    verb.add_flag("--recommend", options.sweep,
                  "Sweep the site cap, lending, overlap and team cap, and suggest a setting")
        ->excludes("--builders-for")
        ->excludes("--site-cap")
        ->excludes("--keep-free")
        ->excludes("--policy");
}

} // namespace headgate::cli
