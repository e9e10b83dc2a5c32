#include "app/service/demo_past.h"

#include "app/backends/explanations.h"
#include "models/core/commands/context.h"
#include "models/core/environments/live.h"
#include "models/core/insight/sampling.h"
#include "models/simulation/virtual_run.h"

#include <random>
#include <ranges>

namespace headgate {

namespace {

constexpr std::string_view brokenCommit = "81d0c4e";
constexpr std::string_view usualStart =
    "Fetching sources\nwarning: 3 packages are deprecated\nInstalling dependencies\n";
constexpr std::string_view usualEnd = "Rendering pages\nPacking\nDone\n";

class PastInventor {
public:
    PastInventor(State& state, Time now)
        : state_(state),
          now_(now),
          run_(state, now - 24h, VirtualRun::Mode::Invention,
               [](const Build& build) { return 8s + build.id.value * 7 % 13 * 1s; }) {
        for (const auto& [id, site] : state.all<Site>()) {
            sites_.push_back(site.name);
        }
        run_.failureOf = [this](const Build& build) { return failureOf(build); };
        run_.afterCycle = [this](Draft& draft) { record(draft); };
    }

    InventedPast run() {
        constexpr Duration sharedPushAgo = 100min;
        std::vector<std::string> unbroken;
        std::ranges::copy_if(sites_, std::back_inserter(unbroken),
                             [](const std::string& site) { return site.starts_with("uni/"); });
        for (Time at = run_.now(); at < now_ - 10s; at += pauseAt(at)) {
            const std::string& site = sites_.at(random_() % sites_.size());
            // The sites with the shared commit get no push after it, so they still fail.
            if (at < now_ - sharedPushAgo || !site.starts_with("uni/")) {
                push(at, site, fmt::format("{:07x}", random_() % 0x10000000));
            } else if (!unbroken.empty()) {
                push(at, unbroken.back(), std::string(brokenCommit));
                unbroken.pop_back();
            }
        }
        runUntil(now_);
        std::ranges::copy(state_.all<Environment>() | std::views::values,
                          std::back_inserter(past_.rows.environments));
        std::ranges::copy(state_.all<Cause>() | std::views::values, std::back_inserter(past_.rows.causes));
        std::ranges::copy(state_.all<Repository>() | std::views::values,
                          std::back_inserter(past_.rows.repositories));
        std::ranges::copy(state_.all<KnownCommit>() | std::views::values,
                          std::back_inserter(past_.rows.commits));
        return std::move(past_);
    }

private:
    /// Pushes come and go with the hours, and lately as fast as in the demo itself.
    Duration pauseAt(Time at) {
        const auto hour = (now_ - at) / 1h;
        const Duration longest = now_ - at < 20min ? 5s : 40s + 12s * std::abs(hour % 16 - 6);
        return 1ms + Duration(static_cast<std::int64_t>(random_()) % longest.count());
    }

    void runUntil(Time end) {
        for (auto next = run_.nextEvent(); next && *next <= end; next = run_.nextEvent()) {
            run_.step(*next);
        }
    }

    void push(Time at, const std::string& site, const std::string& commit) {
        runUntil(at);
        // A build that had not ended by now would have nobody to end it.
        if (at < now_ - 2min ||
            (at < now_ - 21s && state_.load().waiting() == 0 && state_.load().inProgress < 8 &&
             state_.queue(state_.siteNamed(site)->id).empty())) {
            run_.step(at, [&](const Context& context) {
                (void)handle(context, inventPush(state_, site, "main", commit,
                                                 commit == brokenCommit ? "Drop the old client" : ""));
            });
        }
    }

    [[nodiscard]] std::string errorOf(const Build& build) const {
        const std::string& site = state_.at(build.site).name;
        const Duration ago = now_ - run_.now();
        if (build.commit == brokenCommit) {
            return fmt::format("Rendering pages\nPHP Fatal error:  Uncaught Error: Class \"CourseClient\" "
                               "not found in /work/{}/src/Menu.php:{}\n"
                               "Stack trace:\n#0 {{main}}\n",
                               build.id.value, 40 + build.id.value % 9);
        }
        if (ago < 9h && ago > 9h - 15min) {
            return fmt::format("npm error code ETIMEDOUT\nnpm error network request to "
                               "https://registry.example.org/theme-{} failed, "
                               "reason: connect ETIMEDOUT 192.0.2.{}:443\n",
                               build.site.value, build.id.value % 200);
        }
        if (ago < 5h && ago > 4h && site.starts_with("news/")) {
            return fmt::format("Rendering pages\nerror during build:\nError: ENOSPC: no space left on "
                               "device, write '/work/{}/dist/map.js'\n"
                               "    at async open (node:internal/fs/promises:639:25)\n",
                               build.id.value);
        }
        return "";
    }

    std::string failureOf(const Build& build) {
        const std::string error = errorOf(build);
        if (error.empty()) {
            lastSuccess_[build.site] = LogId::of(build);
            return "";
        }
        const std::string successful = fmt::format("{}{}", usualStart, usualEnd);
        if (lastSuccess_.contains(build.site)) {
            past_.logs[lastSuccess_.at(build.site)] = successful;
        }
        const std::string& log = past_.logs[LogId::of(build)] =
            fmt::format("{}{}make: *** [Makefile:7: public] Error 1\n", usualStart, error);
        return "The command exited with status 2." + quoteFrom(log, successful);
    }

    void record(Draft& draft) {
        const auto knownSamples = state_.nextId<Sample>();
        takeSamples(draft);
        for (const Id<Sample> id : draft.written<Sample>()) {
            if (id >= knownSamples) {
                Sample& sample = past_.rows.samples.emplace_back(state_.at(id));
                sample.id = {};
                sample.open = false;
            }
        }
        for (const BuildId id : draft.written<Build>()) {
            if (!state_.at(id).live()) {
                past_.rows.builds.push_back(state_.at(id));
            }
        }
        for (const Id<Delivery> id : draft.written<Delivery>()) {
            past_.rows.deliveries.push_back(state_.at(id));
        }
        for (const Id<Request> id : draft.written<Request>()) {
            past_.rows.requests.push_back(state_.at(id));
        }
    }

    State& state_;
    Time now_;
    VirtualRun run_;
    std::vector<std::string> sites_;
    std::minstd_rand random_{std::random_device{}()};
    std::map<SiteId, LogId> lastSuccess_;
    InventedPast past_;
};

} // namespace

Push inventPush(const State& state, const std::string& site, const std::string& branch,
                const std::string& commit, std::string_view subject) {
    constexpr auto subjects =
        spelled("Winter opening hours", "Larger type in forms", "Add the north loop",
                "Mend the links in the footer", "Translate the front page", "Smaller pictures",
                "Update dependencies", "A page for volunteers", "Correct the price list");
    constexpr auto authors = spelled("Editors", "Web team", "Design team", "Translators");
    const std::size_t dice = std::hash<std::string>()(commit);
    const Environment* known =
        state.siteNamed(site) ? environmentOf(state, state.siteNamed(site)->id, branch) : nullptr;
    return {.forge = "gitea",
            .repository = site,
            .branch = branch,
            .before = known ? known->wantedCommit.str() : "",
            .after = commit,
            .commits = {{std::string(subject.empty() ? subjects.at(dice % subjects.size()) : subject),
                         std::string(authors.at(dice % authors.size()))}}};
}

InventedPast inventPast(State state, Time now) {
    return PastInventor(state, now).run();
}

} // namespace headgate
