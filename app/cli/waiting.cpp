#include "app/cli/operation_verb.h"
#include "app/cli/verbs.h"
#include "models/core/base/text.h"

namespace headgate::cli {

namespace {

/// Makes the calls of a verb that waits. What it waits for outlives an outage, and so must the verb.
class Waiter {
public:
    explicit Waiter(Client& client) : client_(client) {}

    ops::Reply ask(const ops::Operation& operation, const ops::Values& values) {
        for (;; client_.wait()) {
            try {
                return client_.call(operation, values, "");
            } catch (const Refusal& refusal) {
                if (refusal.error.fault != Fault::Unavailable) {
                    throw;
                }
                show(refusal.error.message);
            }
        }
    }

    /// Says it on standard error, unless it was the last thing said.
    void show(const std::string& news) {
        if (std::exchange(shown_, news) != news) {
            say(news, stderr);
        }
    }

private:
    Client& client_;
    std::string shown_;
};

void printLog(OperationVerb& verb) {
    Shell& shell = verb.shell;
    ops::Reply piece = verb.call();
    Waiter waiter(shell.client());
    for (std::string unsaid;;) {
        // A long log comes in several pieces, even if its build has ended.
        const bool more = !piece.progress.empty() || piece.document.value().text.size() > (1U << 20U);
        unsaid += piece.document.value().text;
        // Only whole lines are printed, as a piece may end within a colour's code.
        if (const std::size_t ready = more ? unsaid.rfind('\n') + 1 : unsaid.size(); !shell.json()) {
            fmt::print("{}", plainLog(std::string_view(unsaid).substr(0, ready)));
            std::fflush(stdout);
            unsaid.erase(0, ready);
        }
        if (!more) {
            shell.print({.json = {{"id", verb.values["id"].get<std::int64_t>()}, {"log", unsaid}}});
            return;
        }
        verb.values["offset"] = piece.next.at("offset").get<std::int64_t>();
        shell.client().wait();
        piece = waiter.ask(*verb.operation, verb.values);
    }
}

bool isOn(const Json& control, const Scope& scope) {
    const Json& its = control.at("scope");
    return its.at("kind") == nameOf(scope.kind) &&
           (scope == Scope::all() || foldCase(its.at("name").get<std::string>()) == foldCase(scope.name));
}

/// Returns once the newest drain of the verb's scope has reached idle.
void awaitIdle(const OperationVerb& verb) {
    Scope scope;
    ops::FormReader(verb.values, ops::FormReader::Naming::Verb)(scopeField, scope);
    Client& client = verb.shell.client();
    for (Waiter waiter(client);;) {
        client.wait();
        const ops::Reply controls = waiter.ask(operationAt("GET /v1/controls"), ops::Values::object());
        Json drain;
        for (const std::string& item : controls.list.value().items) {
            if (Json control = Json::parse(item);
                control.at("kind") == nameOf(ControlKind::Drain) && isOn(control, scope)) {
                drain = std::move(control);
            }
        }
        if (drain.is_null()) {
            throw Refusal{{Fault::Conflict, "The drain was ended before it reached idle."}};
        }
        if (!drain.at("drained_at").is_null()) {
            return;
        }
    }
}

/// Returns once the rollout has stopped, and fails unless it stopped as `wanted`.
void awaitRollout(Shell& shell, std::int64_t id, RolloutState wanted) {
    Waiter waiter(shell.client());
    for (;;) {
        shell.client().wait();
        const ops::Reply rollout = waiter.ask(operationAt("GET /v1/rollouts/{id}"), {{"id", id}});
        if (rollout.progress.empty()) {
            shell.print(rollout);
            if (rollout.json.at("state") != nameOf(wanted) ||
                !rollout.json.at("sites_not_reverted").empty()) {
                throw Silent{};
            }
            return;
        }
        waiter.show(rollout.progress);
    }
}

} // namespace

void addLogFollowing(OperationVerb& verb) {
    verb.action = [&] { printLog(verb); };
}

void addDrainWait(OperationVerb& verb) {
    const CLI::Option* wait = verb.app.add_flag("--wait")
                                  ->description("Return only once nothing is in progress")
                                  ->excludes("--backlog", "--dry-run");
    verb.action = [&verb, wait] {
        verb.shell.print(verb.call());
        if (wait->count() > 0) {
            awaitIdle(verb);
            if (!verb.shell.json()) {
                say("Drained: nothing is in progress.");
            }
        }
    };
}

void addRolloutWait(OperationVerb& verb) {
    const CLI::Option* wait =
        verb.app.add_flag("--wait")
            ->description("Show progress until it stops; exit with 1 unless it went through")
            ->excludes("--dry-run");
    verb.action = [&verb, wait] {
        const ops::Reply receipt = verb.call();
        if (wait->count() == 0 || !verb.shell.json()) {
            verb.shell.print(receipt);
        }
        if (wait->count() > 0) {
            awaitRollout(verb.shell, receipt.json.at("id").get<std::int64_t>(),
                         verb.app.get_name() == "revert" ? RolloutState::Reverted : RolloutState::Done);
        }
    };
}

void addCheckWait(OperationVerb& verb) {
    verb.action = [&verb] {
        const ops::Reply receipt = verb.call();
        if (verb.values.value("dry_run", false)) {
            verb.shell.print(receipt);
            return;
        }
        ops::Values which{{"site", verb.values.at("site")}};
        if (verb.values.contains("branch")) {
            which["branch"] = verb.values.at("branch");
        }
        for (Waiter waiter(verb.shell.client());;) {
            verb.shell.client().wait();
            const ops::Reply found = waiter.ask(operationAt("GET /v1/checks"), which);
            if (found.progress.empty()) {
                verb.shell.print(found);
                if (found.json.at("well") != true) {
                    throw Silent{};
                }
                return;
            }
        }
    };
}

} // namespace headgate::cli
