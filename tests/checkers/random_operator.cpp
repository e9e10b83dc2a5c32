#include "tests/checkers/random_operator.h"

namespace headgate {

namespace {

constexpr int siteCount = 5;

std::string anySite(Dice& dice) {
    return fmt::format("site-{}", dice.chance(40) ? 0 : dice.below(siteCount));
}

Scope anyScope(Dice& dice) {
    return std::array{Scope::all(), Scope::site(anySite(dice)),
                      Scope::gate(static_cast<Gate>(dice.below(meteredGates.size()))),
                      Scope::backend("local"), Scope::team(dice.chance(70) ? "red" : "app")}
        .at(static_cast<std::size_t>(dice.below(5)));
}

LimitKey anyLimit(Dice& dice) {
    const std::array keys{LimitKey{LimitKind::GlobalCap},
                          LimitKey{LimitKind::GlobalCap},
                          LimitKey{LimitKind::SiteCap},
                          LimitKey{LimitKind::KeepFree},
                          LimitKey::siteCap(anySite(dice)),
                          LimitKey::backendCap("local"),
                          LimitKey::teamCap("red"),
                          LimitKey{LimitKind::TeamCap},
                          LimitKey::gateRate(static_cast<Gate>(dice.below(meteredGates.size())))};
    return keys.at(static_cast<std::size_t>(dice.below(keys.size())));
}

std::optional<Duration> anySpan(Dice& dice) {
    return dice.chance(70) ? std::optional<Duration>(1s + 1s * dice.below(90)) : std::nullopt;
}

StartRollout anyRollout(Dice& dice) {
    StartRollout rollout{.app = dice.chance(30) ? "app" : "",
                         .commit = dice.chance(90) ? fmt::format("d{:03}", dice.below(1000)) : "",
                         .waves = "1,60%,100%",
                         .bake = 1s * dice.below(15),
                         .maxFailures = dice.below(2),
                         .rate = dice.chance(60) ? std::optional(3600) : std::nullopt,
                         .reason = "why not"};
    for (int i = dice.below(2); rollout.app.empty() && i < siteCount; ++i) {
        rollout.sites.push_back(fmt::format("site-{}", i));
    }
    return rollout;
}

} // namespace

AddWindow anyWindow(Dice& dice, const Record& record, const Scope& scope) {
    const Time from = record.all<AuditEntry>().rbegin()->second.at + 1min * dice.below(3);
    const auto clock = [](Time time) { return formatTime(time).substr(11, 5); };
    return {.name = fmt::format("w{}", dice.below(3)),
            .from = clock(from),
            .until = clock(from + 1min + 1min * dice.below(2)),
            .scope = scope,
            .productionOnly = dice.chance(40),
            .ramp = dice.chance(30) ? std::optional(2) : std::nullopt,
            .reason = "why not"};
}

Command smallFleet() {
    Together all{{SetLimit{{LimitKind::GlobalCap}, 4},
                  SaveApp{"app", {.backend = "local", .redeployDays = 1, .pool = 2, .refreshDays = 1}}}};
    for (int i = 0; i < siteCount; ++i) {
        all.commands.emplace_back(AddSite{{.name = fmt::format("site-{}", i),
                                           .backend = "local",
                                           .parallelBranches = i == 3,
                                           .nightly = std::vector<std::string>{"b0"},
                                           .production = "b0",
                                           .team = i < 3 ? "red" : ""}});
    }
    return all;
}

Command randomCommand(Dice& dice, const Record& record) {
    const std::vector builds{recentId<Build>(dice, record)};
    switch (dice.below(52)) {
    case 18:
        return !record.all<AuditEntry>().empty() && dice.chance(80)
                   ? Command(anyWindow(dice, record, anyScope(dice)))
                   : Command(RemoveWindow{"w0"});
    case 19:
        return EditSite{
            {.name = fmt::format("site-{}", dice.below(3)),
             .team = dice.chance(70) ? "red" : "blue",
             .overlap = dice.chance(50) ? std::nullopt : std::optional(static_cast<Overlap>(dice.below(3)))}};
    case 20:
    case 21:
    case 22:
    case 23:
    case 24:
        return Submit{"site-0", "b0", fmt::format("e{:03}", dice.below(1000)), Source::Push};
    case 14:
        return Rollback{anySite(dice), fmt::format("b{}", dice.below(2)),
                        dice.chance(30) ? std::optional(builds.front()) : std::nullopt, "why not"};
    case 15:
        return anyRollout(dice);
    case 16:
        return SteerRollout{recentId<Rollout>(dice, record, 2),
                            static_cast<RolloutAction>(dice.below(allOf<RolloutAction>().size()))};
    case 17:
        return Submit{anySite(dice), "b0", "", dice.chance(50) ? Source::Domain : Source::Nightly};
    case 0:
    case 1:
        return SetLimit{anyLimit(dice), dice.below(6), anySpan(dice)};
    case 2:
        return Pause{anyScope(dice), "why not", anySpan(dice), dice.chance(30)};
    case 3:
    case 4:
        return EndControl{recentId<Control>(dice, record, 3),
                          dice.chance(30) ? std::optional(1 + dice.below(3)) : std::nullopt, "",
                          dice.chance(20) ? std::optional(static_cast<RestoredInstances>(dice.below(2)))
                                          : std::nullopt};
    case 5:
        return DrainBacklog{anyScope(dice), 60 + dice.below(600), "why not", anySpan(dice)};
    case 6:
        return MoveToFront{builds};
    case 7:
        return StartNow{builds, "why not"};
    case 8:
        return Cancel{builds};
    case 9:
        return Retry{builds};
    case 10:
        return Undo{recentId<AuditEntry>(dice, record)};
    case 11:
        return RunPass{static_cast<Pass>(dice.below(4))};
    case 12:
        return Claim{"app"};
    case 13:
        return RemoveInstance{fmt::format("app-{}", 1 + dice.below(4)), {}, dice.chance(50)};
    default:
        return Submit{anySite(dice), fmt::format("b{}", dice.below(5)),
                      fmt::format("c{:03}", dice.below(1000)),
                      dice.chance(85)   ? Source::Push
                      : dice.chance(50) ? Source::Nightly
                                        : Source::Redeploy};
    }
}

std::vector<Command> clearingTheWay(const Record& record) {
    std::vector<Command> commands;
    for (const auto& [id, control] : record.all<Control>()) {
        if (control.live()) {
            commands.emplace_back(EndControl{.control = id,
                                             .instances = control.kind() == ControlKind::Restore
                                                              ? std::optional(RestoredInstances::ReturnToPool)
                                                              : std::nullopt,
                                             .tearDown = true});
        }
    }
    const bool controlled = !commands.empty();
    for (const auto& [id, build] : record.all<Build>()) {
        const auto hasRejections = [&place = build](const auto& entry) {
            return entry.second.site == place.site && entry.second.name == place.branch &&
                   !entry.second.rejected.empty();
        };
        if (build.waiting() && build.commit.empty() && !controlled &&
            (build.frozen || build.keepsLive ||
             std::ranges::any_of(record.all<Environment>(), hasRejections))) {
            commands.emplace_back(
                Cancel{{id}}); // It waits for a person, because the live commit is not known.
        }
    }
    for (const auto& [id, window] : record.all<Window>()) {
        if (window.live()) {
            commands.emplace_back(RemoveWindow{window.name});
        }
    }
    for (const auto& [id, rollout] : record.all<Rollout>()) {
        if (rollout.state == RolloutState::Paused) {
            commands.emplace_back(SteerRollout{id, RolloutAction::Cancel});
        }
    }
    for (const auto& [id, setting] : record.all<Setting>()) {
        if (setting.value && (setting.value == 0 || setting.limitKind == LimitKind::GateRate)) {
            commands.emplace_back(SetLimit{{setting.limitKind, setting.scope}});
        }
    }
    return commands;
}

} // namespace headgate
