#include "tests/support/world.h"

#include "models/core/insight/diagnosis.h"
#include "models/support/zones.h"

namespace headgate {

World::World(const Strings& sites, Time start) : now(start) {
    run(Announce{.backends = {{"local", "command", ""}}});
    for (const std::string& name : sites) {
        run(AddSite{{.name = name}});
    }
}

std::vector<Result<Receipt>> World::cycle(const std::vector<Command>& commands, const std::string& who,
                                          const Scope& confinedTo) {
    state.lease = {1, {"test", "host", "node"}, now + leaseLength};
    HistoryRequest wanted;
    for (const Command& command : commands) {
        wanted.add(state, command);
    }
    const HistoryRows history = record().fetch(wanted);
    Cycle step(state, now, systemZoneOffset);
    std::vector<Result<Outcome>> outcomes;
    std::ranges::transform(commands, std::back_inserter(outcomes), [&](const Command& command) {
        return step.apply(command, {.name = who, .via = Channel::Console, .confinedTo = confinedTo}, history);
    });
    step.settle(duties);
    std::vector<Result<Receipt>> receipts;
    std::ranges::transform(outcomes, std::back_inserter(receipts), [&](const Result<Outcome>& outcome) {
        requireNoFaultOfOurs(outcome ? "" : outcome.error().message);
        return outcome ? Result<Receipt>(step.receiptFor(*outcome)) : fail(outcome.error());
    });

    const Changes changes = step.keep();
    for (const Build& build : changes.of<Build>()) {
        if (build.attempt > (record().all<Build>().contains(build.id) ? (*this)[build.id].attempt : 0)) {
            started.push_back(build);
        }
    }
    checker_.commit(changes, now);
    return receipts;
}

Result<Receipt> World::attempt(const Command& command, const std::string& who) {
    return cycle({command}, who).front();
}

Result<Receipt> World::attemptAs(const std::string& team, const Command& command) {
    return cycle({command}, "token " + team, Scope::team(team)).front();
}

Receipt World::run(const Command& command, const std::string& who, std::source_location where) {
    return must(attempt(command, who), where);
}

BuildId World::submit(const std::string& site, const std::string& branch, const std::string& commit,
                      Source source) {
    return run(Submit{site, branch, commit, source}).builds.front();
}

std::vector<BuildId> World::flood(const std::string& site, int count, Source source,
                                  const std::string& prefix) {
    Together all;
    for (int i = 0; i < count; ++i) {
        all.commands.emplace_back(Submit{site, prefix + std::to_string(i), {}, source});
    }
    return run(all).builds;
}

void World::report(BuildId id, Report::Kind kind, const std::string& message) {
    run(Report{id, (*this)[id].attempt, kind, message});
}

void World::advance(Duration span) {
    if (duties.passes && state.all<Schedule>().empty()) {
        cycle({}, "scheduler"); // As a leader's first cycle does, this sets the passes going.
    }
    for (const Time until = now + span; now < until;) {
        Time next = std::min(until, nextDeadline(state, now, duties).value_or(until));
        next = duties.alerts ? std::min(next, now + 5s) : next;
        for (const BuildId id : state.inProgress()) {
            next = buildsTake ? std::min(next, *state.at(id).startedAt + *buildsTake) : next;
        }
        now = std::max(now, next);
        std::vector<Command> ends;
        for (const BuildId id : state.inProgress()) {
            if (buildsTake && *state.at(id).startedAt + *buildsTake <= now) {
                ends.emplace_back(Report{id, state.at(id).attempt, Report::Kind::Succeeded});
            }
        }
        cycle(ends, "scheduler");
    }
}

void World::restart(Duration downtime) {
    state = {};
    state.apply(record().snapshot());
    now += downtime;
    cycle({}, "scheduler");
}

ControlId World::restore() {
    checker_.restore({state.epoch() + 1'000'000}, now);
    restart();
    return state.restoreHold()->id;
}

std::string World::troubles() const {
    std::vector<std::string_view> codes;
    for (const Diagnosis& diagnosis : diagnose(state, now)) {
        codes.push_back(nameOf(diagnosis.trouble));
    }
    return fmt::format("{}", fmt::join(codes, " "));
}

std::string World::reasons(BuildId id) const {
    std::vector<std::string_view> codes;
    for (const Reason& reason : reasonsFor(state, (*this)[id], now)) {
        codes.push_back(nameOf(reason.code));
    }
    return fmt::format("{}", fmt::join(codes, " "));
}

std::string World::startedSites(Action action) const {
    Strings names;
    for (const Build& build : started) {
        if (build.action == action) {
            names.push_back(record().all<Site>().at(build.site).name);
        }
    }
    return fmt::format("{}", fmt::join(names, " "));
}

int World::audited(const std::string& action) const {
    return static_cast<int>(std::ranges::count_if(
        record().all<AuditEntry>(), [&](const auto& entry) { return entry.second.action == action; }));
}

int World::busiest(Source source, Duration length) const {
    std::ptrdiff_t most = 0;
    for (const Build& first : started) {
        most = std::max(most, std::ranges::count_if(started, [&](const Build& b) {
                            return b.source == source && b.startedAt >= first.startedAt &&
                                   b.startedAt < *first.startedAt + length;
                        }));
    }
    return static_cast<int>(most);
}

const Instance& World::instance(const std::string& name) const {
    const auto& sites = record().all<Site>();
    const auto site = std::ranges::find(sites, name, [](const auto& entry) { return entry.second.name; });
    return record().all<Instance>().at(Instance::idOf(site == sites.end() ? SiteId{} : site->first));
}

} // namespace headgate
