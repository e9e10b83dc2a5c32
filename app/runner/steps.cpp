#include "app/runner/steps.h"

#include "app/runner/checkout.h"
#include "app/runner/output.h"
#include "app/runner/shelf.h"

#include <fstream>

namespace headgate {
namespace fs = std::filesystem;

namespace {

class Steps {
public:
    using Result = HandOffFolder::Result;
    using enum HandOffFolder::End;

    Steps(const Plan& plan, const HandOffFolder& handOff)
        : plan_(plan), handOff_(handOff), supervisor_(handOff, plan.secrets), variables_(plan.variables) {}

    Result deploy() {
        Result result = plan_.checkout.url.empty() ? supervisor_.run({plan_.command, variables_}).result()
                                                   : buildInCheckout();
        if (!result.ok() || (plan_.publish.empty() && plan_.shelf.link.empty())) {
            return result;
        }
        const fs::path named = fs::path(plan_.checkout.root) / plan_.output;
        const auto built =
            plan_.output.empty() ? handOff_.workFolder() : folderWithin(handOff_.workFolder(), named);
        if (const std::string flaw = !built                 ? "the build made no such folder within its own"
                                     : plan_.output.empty() ? ""
                                                            : prepareOutput(*built);
            !flaw.empty()) {
            return {Failed, "The output " + named.string() + " is not published: " + flaw + "."};
        }
        result = awaitTurn();
        return !result.ok() ? result : plan_.shelf.link.empty() ? publishByCommand() : publishByLink(*built);
    }

    Result republish() {
        Shelf shelf(plan_.shelf);
        Result result = awaitTurn();
        result = result.ok() ? lock(shelf) : result;
        if (!result.ok() || !shelf.hasDeploy()) {
            return result.ok() ? Result{NotKept} : result;
        }
        supervisor_.say("publishing the kept deploy of build #" +
                        plan_.shelf.key.substr(0, plan_.shelf.key.find('-')) + ".");
        if (plan_.shelf.link.empty()) {
            handOff_.setPreparing(false);
            variables_["HEADGATE_WORK_DIR"] = shelf.deploy();
            result = asPublishing(supervisor_.run({plan_.publish, variables_}).result());
        }
        return result.ok() ? asPublishing(shelf.makeLive()) : result;
    }

    Result destroy() {
        if (Result result = plan_.command.empty() ? Result{Succeeded}
                                                  : supervisor_.run({plan_.command, variables_}).result();
            !result.ok()) {
            return result;
        }
        const fs::path site = fs::path(plan_.shelf.root) / plan_.shelf.site;
        std::error_code absent;
        for (const fs::directory_entry& entry :
             plan_.shelf.root.empty() ? fs::directory_iterator() : fs::directory_iterator(site, absent)) {
            ShelfPlan each = plan_.shelf;
            each.branch = entry.path().filename();
            if (entry.is_symlink(absent) ||
                (plan_.work == Plan::Work::TearDown && each.branch != plan_.shelf.branch)) {
                continue;
            }
            Shelf shelf(each);
            if (Result locked = lock(shelf); !locked.ok()) {
                return locked;
            }
            if (std::string fault = shelf.clear(); !fault.empty()) {
                return {Failed, fault};
            }
            supervisor_.say("deleted the deploys of " + each.branch + ".");
        }
        if (!plan_.shelf.root.empty() && plan_.work == Plan::Work::Remove) {
            removeTree(site);
        }
        if (!plan_.cache.empty()) {
            removeTree(plan_.cache);
        }
        return {Succeeded};
    }

private:
    Result buildInCheckout() {
        const fs::path work = handOff_.workFolder();
        const Checkout checkout = checkOut(supervisor_, plan_.checkout, work);
        if (!checkout.ok()) {
            return checkout.result();
        }
        if (!folderWithin(work, plan_.checkout.root)) {
            return {Failed,
                    "The site's root, " + plan_.checkout.root + ", is not a folder within the commit."};
        }
        handOff_.setPreparing(false);
        supervisor_.say("checked out " + checkout.commit + ".");
        variables_["HEADGATE_COMMIT"] = checkout.commit;
        const fs::path cache =
            plan_.cache.empty() ? handOff_.scratchFolder() / "cache" : fs::path(plan_.cache);
        std::error_code ignored;
        fs::create_directories(cache, ignored);
        fs::last_write_time(cache, fs::file_time_type::clock::now(),
                            ignored); // One that is not used is deleted.
        Step step{plan_.command, variables_, work / plan_.checkout.root};
        step.variables["HEADGATE_CACHE_DIR"] = cache;
        Result result = supervisor_.run(plan_.sandbox.empty() ? step : confined(checkout, cache)).result();
        // What a build has done to its .git must neither be served, nor run by a git outside the sandbox.
        if (!plan_.sandbox.empty() || !plan_.shelf.link.empty()) {
            removeTree(work / ".git");
        }
        std::ofstream(handOff_.commitFile()) << checkout.commit;
        return result;
    }

    Step confined(const Checkout& checkout, const fs::path& cache) {
        const fs::path temporary = handOff_.scratchFolder() / "tmp";
        std::error_code ignored;
        fs::create_directories(temporary, ignored);
        std::ofstream(handOff_.urlFile()).flush();
        std::ofstream(handOff_.workFolder() / ".git/objects/info/alternates") << sandboxObjects << '\n';
        std::vector options(plan_.sandbox.begin() + 1, plan_.sandbox.end());
        options.insert(options.end(),
                       {"--bind", handOff_.workFolder(), sandboxWork, "--bind", cache, sandboxCache, "--bind",
                        temporary, "/tmp", "--bind", handOff_.urlFile(), sandboxUrlFile, "--ro-bind",
                        checkout.objects, sandboxObjects, "--remount-ro", "/", "--chdir",
                        fs::path(sandboxWork) / plan_.checkout.root});
        for (const auto& [name, value] : variables_) {
            options.insert(options.end(), {"--setenv", name, value});
        }
        // The sandbox can read bubblewrap's own environment, as that of process 1. So that has only the
        // variable by which the leftovers of a build are found.
        Step step{.words = {plan_.sandbox.front(), "--args", "3", "--"},
                  .variables = {{"HEADGATE_WORK_DIR", handOff_.workFolder()}},
                  .inheritsVariables = false};
        step.words.insert(step.words.end(), plan_.command.begin(), plan_.command.end());
        for (const std::string& option : options) {
            step.options += option + '\0';
        }
        return step;
    }

    Result awaitTurn() {
        return supervisor_.waitFor("its turn to publish",
                                   [&] { return handOff_.askToPublish() && handOff_.mayPublish(); });
    }

    Result lock(Shelf& shelf) {
        return supervisor_.waitFor("another build's publishing", [&] { return shelf.tryLock(); });
    }

    static Result asPublishing(Result result) {
        result.message.insert(0, result.end == Failed ? "Publishing failed. " : "");
        return result;
    }

    static Result asPublishing(const std::string& fault) {
        return asPublishing(Result{fault.empty() ? Succeeded : Failed, fault});
    }

    Result publishByCommand() {
        supervisor_.say("publishing.");
        Result result = asPublishing(supervisor_.run({plan_.publish, variables_}).result());
        if (!result.ok() || plan_.shelf.root.empty()) {
            return result;
        }
        // The site is live by now, so a deploy that cannot be kept has not failed.
        if (Shelf shelf(plan_.shelf); lock(shelf).ok()) {
            if (const std::string fault = shelf.store(handOff_.workFolder()); !fault.empty()) {
                supervisor_.say("this deploy is not kept. " + fault);
            }
            shelf.tidy();
        }
        return result;
    }

    Result publishByLink(const fs::path& built) {
        Shelf shelf(plan_.shelf);
        if (Result locked = lock(shelf); !locked.ok()) {
            return locked;
        }
        std::string fault = shelf.objection();
        fault = fault.empty() ? shelf.store(built) : fault;
        fault = fault.empty() ? shelf.makeLive() : fault;
        if (fault.empty()) {
            supervisor_.say("published to " + plan_.shelf.link + ".");
            shelf.tidy();
        }
        return asPublishing(fault);
    }

    const Plan& plan_;
    const HandOffFolder& handOff_;
    Supervisor supervisor_;
    std::map<std::string, std::string> variables_;
};

} // namespace

HandOffFolder::Result carryOut(const Plan& plan, const HandOffFolder& handOff) {
    Steps steps(plan, handOff);
    return plan.work == Plan::Work::Build       ? steps.deploy()
           : plan.work == Plan::Work::Republish ? steps.republish()
                                                : steps.destroy();
}

} // namespace headgate
