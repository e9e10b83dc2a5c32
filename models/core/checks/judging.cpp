#include "models/core/access/confinement.h"
#include "models/core/access/rights.h"
#include "models/core/base/text.h"
#include "models/core/checks/peers.h"
#include "models/core/checks/verdicts.h"
#include "models/core/commands/check_commands.h"
#include "models/core/environments/assessments.h"
#include "models/core/environments/live.h"
#include "models/core/environments/rejections.h"
#include "models/core/environments/wanted.h"

namespace headgate {

namespace {

/// Takes one assessment a step on, with the result of the look that it waited for.
class Judge {
public:
    Judge(const Context& context, const Assessment& assessment, const Environment& environment,
          CheckPace pace)
        : context_(context), assessment_(assessment), environment_(environment), pace_(pace) {}

    void take(const std::vector<Finding>& findings) {
        if ((assessment_.stage == Stage::Peers || assessment_.stage == Stage::Outage) &&
            !assessment_.peers.empty()) {
            takePeers(findings);
            return;
        }
        const Finding own{findings.at(0).kind, plainLine(findings.at(0).words, 500)};
        // A look that a new leader repeats may already see the new deploy.
        const bool counts =
            assessment_.stage != Stage::Before || assessment_.term == context_.state().lease.term;
        context_.draft.edit(environment_.id, [&](Environment& seen) {
            seen.well = counts ? own.kind == Kind::Passed : seen.well;
            seen.finding = assessment_.stage == Stage::Before || assessment_.verdict == CheckVerdict::Unknown
                               ? seen.finding
                               : CompactText::common(own.words);
        });
        if (assessment_.stage == Stage::Before) {
            edit([&](Assessment& told) {
                told.wasWell = counts && own.kind != Kind::NoData ? own.kind == Kind::Passed : told.wasWell;
            });
            wait(assessment_.deployed() ? Stage::After : Stage::Building, 0ms);
        } else if (assessment_.stage == Stage::Once) {
            takeOnce(own);
        } else {
            takeOwn(own);
        }
    }

private:
    using Kind = Finding::Kind;

    void edit(const std::function<void(Assessment&)>& change) {
        context_.draft.edit(assessment_.id, std::cref(change));
    }

    void wait(Stage stage, Duration span) {
        edit([&](Assessment& waiting) {
            waiting.stage = stage;
            waiting.dueAt = context_.now() + span;
            ++waiting.round;
        });
    }

    void conclude(CheckVerdict verdict, const std::string& why) {
        giveVerdict(context_, assessment_, verdict, why, true);
    }

    /// What kept it from being judged has ended, and the site gets its whole time again.
    void beginAfresh() {
        edit([&](Assessment& fresh) {
            fresh.deadline = context_.now() + pace_.within;
            fresh.passesLeft = pace_.passes;
            fresh.peers.clear();
        });
        wait(Stage::After, 0ms);
        giveVerdict(context_, assessment_, CheckVerdict::Checking, "", false);
    }

    /// A site that passes now is cleared of an earlier verdict. One that fails is not blamed for it.
    void takeOnce(const Finding& own) {
        const bool doubted =
            environment_.verdict() == CheckVerdict::Bad || environment_.verdict() == CheckVerdict::Unknown;
        if (own.kind == Kind::Passed && doubted &&
            assessmentsOf(context_.state(), environment_.id).size() == 1) {
            conclude(CheckVerdict::Good, own.words);
        } else {
            endAssessment(context_.draft, assessment_.id);
        }
    }

    void takeOwn(const Finding& own) {
        const bool inOutage = assessment_.stage == Stage::Outage;
        if (inOutage ? own.kind == Kind::Passed
                     : assessment_.verdict == CheckVerdict::Unknown && own.kind != Kind::NoData) {
            beginAfresh();
            return;
        }
        edit([&](Assessment& counted) {
            counted.passesLeft = own.kind == Kind::Passed ? counted.passesLeft - 1 : pace_.passes;
        });
        if (assessment_.passesLeft <= 0) {
            conclude(CheckVerdict::Good, own.words);
        } else if (inOutage) {
            // It has no peers, so any site that has become well can show that the outage is over.
            edit([&](Assessment& alone) { alone.began = context_.now(); });
            askPeers(Stage::Outage, pace_.every);
        } else if (own.kind == Kind::Passed || context_.now() < assessment_.deadline || isBeingChanged()) {
            wait(Stage::After, pace_.every);
        } else if (own.kind == Kind::NoData) {
            awaitData(own);
        } else if (assessment_.stage == Stage::Confirm) {
            blame(own);
        } else {
            consultPeers(own);
        }
    }

    /// What is seen may then be the work of a newer deploy.
    [[nodiscard]] bool isBeingChanged() const {
        return std::ranges::any_of(
            unfinishedOn(context_.state(), environment_.site, environment_.name),
            [](const Build* build) { return build->inProgress() && mayHaveChangedTheSite(*build); });
    }

    /// It asks ever less often, and gives up after a day.
    void awaitData(const Finding& own) {
        const Duration waited = context_.now() - assessment_.deadline;
        wait(Stage::After, std::max(pace_.every, waited / 10));
        giveVerdict(context_, assessment_, CheckVerdict::Unknown, own.words, waited > 24h);
    }

    void askPeers(Stage stage, Duration span) {
        auto peers = choosePeers(context_.state(), assessment_);
        edit([&](Assessment& asking) { asking.peers = std::move(peers); });
        wait(stage, span);
    }

    void consultPeers(const Finding& own) {
        askPeers(Stage::Peers, 0ms);
        if (!assessment_.peers.empty()) {
            return;
        }
        if (failsWithItsWholeBackend(context_.state(), assessment_)) {
            wait(Stage::Outage, pace_.every);
            giveVerdict(context_, assessment_, CheckVerdict::Unknown,
                        "Every site of its back end fails. " + own.words, false);
        } else {
            blame(own);
        }
    }

    void takePeers(const std::vector<Finding>& findings) {
        const auto failed = std::ranges::count(findings, Kind::Failed, &Finding::kind);
        const auto passed = std::ranges::count(findings, Kind::Passed, &Finding::kind);
        if (failed > passed) {
            const std::string words =
                plainLine(std::ranges::find(findings, Kind::Failed, &Finding::kind)->words, 400);
            askPeers(Stage::Outage, pace_.every);
            giveVerdict(context_, assessment_, CheckVerdict::Unknown,
                        "Sites that were not deployed to fail too. " + words, false);
            return;
        }
        for (std::size_t i = 0; i < std::min(findings.size(), assessment_.peers.size()); ++i) {
            if (const Environment* peer = context_.state().find(assessment_.peers[i]);
                peer && findings[i].kind == Kind::Failed && assessment_.stage == Stage::Peers) {
                context_.draft.edit(peer->id, [](Environment& unwell) { unwell.well = false; });
            }
        }
        if (assessment_.stage == Stage::Outage) {
            beginAfresh();
        } else {
            wait(Stage::Confirm, 0ms);
        }
    }

    void blame(const Finding& own) {
        const char* excuse = !assessment_.wasWell ? "It was not known to be well before. "
                             : assessment_.epoch != context_.state().epoch()
                                 ? "The database has been restored since. "
                             : environment_.halfDeployed != BuildId{} ? "A later deploy has ended half-way. "
                                                                      : nullptr;
        conclude(excuse ? CheckVerdict::Unknown : CheckVerdict::Bad, (excuse ? excuse : "") + own.words);
    }

    const Context& context_;
    const Assessment& assessment_;
    const Environment& environment_;
    CheckPace pace_;
};

/// Ends an assessment to which no check applies any more.
void abandonAssessment(const Context& context, const Assessment& assessment) {
    const Environment* environment = context.state().find(assessment.environment);
    if (environment && environment->live() && !environment->deployments.empty() && assessment.deployed() &&
        assessment.stage != Stage::Once && assessment.verdict != CheckVerdict::Bad) {
        giveVerdict(context, assessment, CheckVerdict::Unchecked, "No check applies any more.", true);
        return;
    }
    if (const RolloutTarget* target = targetAwaiting(context.state(), assessment)) {
        context.draft.edit(target->id, [](RolloutTarget& gone) { gone.state = TargetState::Unproven; });
    }
    context.draft.edit(assessment.id, [&](Assessment& over) {
        over.judgedAt = over.deployed() ? std::optional(context.now()) : std::nullopt;
    });
    endAssessment(context.draft, assessment.id);
}

} // namespace

Result<Outcome> handle(const Context& context, const Observed& command) {
    const State& state = context.state();
    for (const auto& [id, round, findings] : command.looks) {
        const Assessment* assessment = state.find(id);
        if (!assessment || !assessment->looks() || assessment->round != round || findings.empty()) {
            continue;
        }
        const Environment* environment = state.find(assessment->environment);
        const bool there = environment && environment->live() &&
                           (!environment->deployments.empty() || !assessment->deployed() ||
                            assessment->stage == Stage::Once);
        if (const auto checks =
                there ? checksOf(state, environment->site, environment->name) : std::vector<const Check*>();
            checks.empty()) {
            abandonAssessment(context, *assessment);
        } else {
            Judge(context, *assessment, *environment, paceOf(checks)).take(findings);
        }
    }
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const AnnounceChecks& command) {
    const State& state = context.state();
    std::map<std::string, Check> all;
    for (const auto& [id, check] : state.all<Check>()) {
        (all[check.name] = check).configured = false;
    }
    for (Check check : command.checks) {
        check.id = all[check.name].id;
        all[check.name] = check;
    }
    for (const auto& [name, check] : all) {
        context.draft.update(check);
    }
    for (const auto& [environment, id] :
         command.checks.empty() ? state.releases().assessments : decltype(ReleaseIndex::assessments)()) {
        abandonAssessment(context, state.at(id));
    }
    return Outcome{};
}

Result<Outcome> handle(const Context& context, const CheckNow& command) {
    const State& state = context.state();
    const auto site = existingSite(state, command.site);
    HEADGATE_TRY(site);
    const std::string production = productionBranchOf(state, **site);
    const std::string branch = command.branch.value_or(production);
    const std::string name = fmt::format("{} · {}", (*site)->name, plainLine(branch));
    if (const Environment* known = environmentOf(state, (*site)->id, branch);
        known ? known->gone() : branch != production) {
        return fail(Fault::NotFound, "There is no environment {}. headgate environments lists them.", name);
    }
    if (!state.lease.alive(context.now())) {
        return fail(Fault::Conflict, "No scheduler is running, and it is the scheduler that runs checks.");
    }
    const Environment& environment = keepEnvironment(context.draft, (*site)->id, branch);
    if (std::ranges::count(assessmentsOf(state, environment.id), Stage::Once, &Assessment::stage) == 0 &&
        !assessAgain(context.draft, environment, Stage::Once)) {
        return fail(Fault::Conflict, "No check applies to {}. {}", name,
                    state.all<Check>().empty()                 ? "The scheduler's headgate.toml defines none."
                    : addressOf(state, **site, branch).empty() ? "It has no address: give the site a --url."
                                                               : "See the sites that each check lists.");
    }
    return Outcome{.summary = "Checking " + name};
}

Result<> permit(const Context& context, const CheckNow& command) {
    return checkOwnScope(context, Scope::site(command.site));
}

} // namespace headgate
