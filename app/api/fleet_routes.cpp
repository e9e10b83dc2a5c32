#include "app/api/call.h"
#include "app/import/import_file.h"
#include "models/core/fleet/imports.h"
#include "models/core/fleet/passes.h"
#include "models/core/fleet/pools.h"

#include <QTime>

namespace headgate::http {

namespace {

void listApps(Call& call) {
    call.inspect([](Call& self, const State& state, Time now) {
        Json all = Json::array();
        auto releases = countReleases(state);
        for (const auto& [id, pool] : countPools(state, now)) {
            if (!state.at(id).retired) {
                all.push_back(toJson(state.at(id), pool, releases[id]));
            }
        }
        self.answer(all);
    });
}

/// What the fields do to a policy. A null unsets a number.
std::function<AppPolicy(AppPolicy)> policyChange(Fields& fields) {
    std::vector<std::pair<std::optional<int> AppPolicy::*, std::optional<int>>> numbers;
    for (const auto& [name, member] : {std::pair{"redeploy_days", &AppPolicy::redeployDays},
                                       {"beta_days", &AppPolicy::betaDays},
                                       {"pool", &AppPolicy::pool},
                                       {"refresh_days", &AppPolicy::refreshDays}}) {
        if (const auto value = fields.allowingNull(name).number(name); fields.has(name)) {
            numbers.emplace_back(member, value);
        }
    }
    return [numbers, backend = fields.text("backend"), branch = fields.text("branch"),
            prewarm = fields.flag("prewarm"), repository = fields.text("repository"),
            pushes = fields.flag("pushes")](AppPolicy policy) {
        policy.repository = repository.value_or(policy.repository);
        policy.pushes = pushes.value_or(policy.pushes);
        policy.backend = backend.value_or(policy.backend);
        policy.branch = branch.value_or(policy.branch);
        policy.prewarm = prewarm.value_or(policy.prewarm);
        for (const auto& [member, value] : numbers) {
            policy.*member = value;
        }
        return policy;
    };
}

void addApp(Call& call) {
    call.execute(SaveApp{.name = call.fields.required("name"),
                         .policy = policyChange(call.fields)({}),
                         .localBackends = call.localBackends()},
                 201);
}

void editApp(Call& call) {
    const auto change = policyChange(call.fields);
    const bool confirmed = call.fields.flag("confirm_shedding").value_or(call.dryRun());
    call.inspect([=](Call& self, const State& state, Time) {
        const AppPolicy& seen = orReject(existingApp(state, self.argument))->policy;
        self.execute(SaveApp{self.argument, change(seen), seen, confirmed, self.localBackends()});
    });
}

void retireApp(Call& call) {
    call.execute(RetireApp{call.argument, call.fields.reason()});
}

void claim(Call& call) {
    call.execute(Claim{call.fields.required("app")}, 201,
                 [](const Receipt& receipt) { return toJson(*receipt.instance); });
}

void removeInstance(Call& call) {
    call.execute(
        RemoveInstance{call.argument, call.fields.reason(), call.fields.flag("claimed").value_or(false)});
}

void listGates(Call& call) {
    call.inspect([](Call& self, const State& state, Time now) {
        Json all = Json::array();
        for (const Gate gate : meteredGates) {
            all.push_back(toJson(state, figuresOf(state, gate, now)));
        }
        self.answer(all);
    });
}

void runPass(Call& call) {
    call.execute(RunPass{call.choice<Pass>("pass")});
}

void schedulePass(Call& call) {
    const auto pass = call.choice<Pass>("pass");
    const CadenceChange change{call.fields.span("every"), call.fields.text("at"), call.fields.text("zone")};
    const std::string reason = call.fields.reason();
    (void)call.dryRun();
    call.inspect([=](Call& self, const State& state, Time) {
        const Cadence seen = scheduleOf(state, pass).cadence;
        self.execute(SetSchedule{pass, orReject(change.appliedTo(pass, seen)), seen, reason});
    });
}

void listPassRuns(Call& call) {
    call.read([all = call.fields.flag("all").value_or(false), limit = pageSize(call.fields)](
                  Call& self, History& history) { self.answer(toJson(history.passRuns(all, limit))); });
}

void importRows(Call& call) {
    Fields& fields = call.fields;
    const auto kind = call.choice<ImportKind>("kind of import");
    const auto csv = fields.text("csv");
    const auto backend = fields.text("lagoon");
    const auto app = fields.text("app");
    const Import::Options options{fields.flag("add_apps").value_or(false),
                                  fields.flag("confirm_shedding").value_or(call.dryRun()),
                                  call.localBackends()};
    fields.finish();
    if (csv.has_value() == backend.has_value() ||
        app.has_value() != (backend && kind == ImportKind::Instances)) {
        throw Rejection{
            refusal(400, "Give csv or lagoon. With lagoon, instances need an app and sites take none.")};
    }
    const Import import = orReject(csv ? parseImport(kind, csv->substr(csv->starts_with("\uFEFF") ? 3 : 0))
                                       : call.machine().readProjects(*backend, app.value_or("")));
    const auto present = [notes = import.notes](Receipt receipt) {
        receipt.notes.insert(receipt.notes.end(), notes.begin(), notes.end());
        return toJson(receipt);
    };
    if (Command command = import.command(options); needsSlices(command)) {
        call.answer(present(orReject(call.machine().importInSlices(command, call.actor(), call.dryRun()))));
    } else {
        call.execute(std::move(command), 200, present);
    }
}

} // namespace

std::vector<Route> fleetRoutes() {
    using enum Role;
    return {{"GET", "/v1/apps", Viewer, listApps},
            {"POST", "/v1/apps", Operator, addApp},
            {"PATCH", "/v1/apps/*", Operator, editApp},
            {"DELETE", "/v1/apps/*", Operator, retireApp},
            {"POST", "/v1/claims", Submitter, claim},
            {"DELETE", "/v1/instances/*", Operator, removeInstance},
            {"GET", "/v1/gates", Viewer, listGates},
            {"GET", "/v1/passes", Viewer, listPassRuns},
            {"POST", "/v1/passes/*/run", Operator, runPass},
            {"POST", "/v1/passes/*/schedule", Operator, schedulePass},
            {"POST", "/v1/imports/*", Operator, importRows, Route::Reach::AllSites, true}};
}

} // namespace headgate::http
