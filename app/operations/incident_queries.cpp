#include "app/formats/incident_json.h"
#include "app/operations/operation.h"

namespace headgate::ops {

namespace {

struct ListCauses {
    Duration since = 24h;
    std::optional<std::string> search;

    static constexpr About about{
        .verb = "causes",
        .route = "GET /v1/causes",
        .help = "List why builds have failed: like errors together, and what their builds share",
        .rights = forTeamViewers,
        .answer = "Cause[]"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "How far back; by default 24h"), self.since);
        form(Field("search", "Only those whose line has this text"), self.search);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutSites(), [*this](Call& self, const State&, Time now) {
            self.read([*this, now](Call& reading, History& history) {
                const auto past = std::make_shared<const FailureHistory>(history.failures(now - since));
                reading.inspect(Excerpt::ofFailures(*past, now - since),
                                [*this, past](Call& last, const State& state, Time then) {
                                    last.answer({.list = list(last,
                                                              causesOf(state, *past, last.confinement(),
                                                                       last.asker.actor.readsLogs()),
                                                              then)});
                                });
            });
        });
    }

    [[nodiscard]] Listing list(const Call& call, const std::vector<CauseView>& causes, Time now) const {
        Listing listing{{">ID", ">BEGAN", ">BUILDS", ">SITES", ">STILL FAILING", "THEY SHARE", "CAUSE"},
                        search ? "No cause matches." : "No build has failed in that time."};
        for (const CauseView& view : causes) {
            if (containsFolded(view.line, foldCase(search.value_or("")))) {
                call.add(listing, jsonOf(view), [&] {
                    return Cells{std::to_string(view.id.value),
                                 relative(view.builds.front()->finishedAt, now),
                                 std::to_string(view.builds.size()),
                                 std::to_string(view.sites),
                                 std::to_string(view.failing),
                                 view.shared.front().text,
                                 view.pattern};
                });
            }
        }
        return listing;
    }
};

struct TraceCommit {
    std::string commit;

    static constexpr About about{
        .verb = "trace",
        .route = "GET /v1/commits/{commit}",
        .help = "Follow a commit on each site: received, ignored and why, waiting, built, judged",
        .rights = forTeamViewers,
        .answer = "CommitWays"};

    static void fields(auto& self, auto& form) {
        form(Field("commit", "Its hash, of at least 7 digits").argument("COMMIT"), self.commit);
    }

    void serve(Call& call) const {
        call.read([hash = orRefuse(parseHash(commit))](Call& reading, History& history) {
            const auto past = std::make_shared<const CommitHistory>(history.ofCommit(hash));
            reading.inspect(Excerpt::ofCommit(hash), [hash, past](Call& self, const State& state, Time now) {
                self.answer(show(self, waysOf(state, now, hash, *past, self.confinement())));
            });
        });
    }

    static Reply show(const Call& call, const CommitWays& found) {
        constexpr std::size_t mostInDetail = 10;
        Reply reply{.json = jsonOf(found)};
        if (!call.asker.isVerb) {
            return reply;
        }
        reply.lines = {fmt::format("{}  {}{}", found.commit, found.facts.subject,
                                   found.facts.author.empty() ? "" : ", by " + found.facts.author)};
        for (const CommitWay& way : found.ways) {
            reply.lines.push_back(fmt::format("{} · {}: {}. {}", way.site.empty() ? "No site" : way.site,
                                              way.branch, nameOf(way.stage), way.text));
            for (const CommitWay::Step& step : way.steps) {
                if (found.ways.size() <= mostInDetail) {
                    reply.lines.push_back(fmt::format("  {}  {}", toTheSecond(step.at),
                                                      step.text == way.text ? "As above" : step.text));
                }
            }
        }
        std::ranges::copy(found.remarks, std::back_inserter(reply.lines));
        return reply;
    }
};

struct ListTroubles {
    static constexpr About about{.verb = "troubles",
                                 .route = "GET /v1/troubles",
                                 .help = "List what is wrong now, the worst first",
                                 .rights = forViewers,
                                 .answer = "Trouble[]"};

    static void fields(auto& /*self*/, auto& /*form*/) {}

    static void serve(Call& call) {
        if (const auto fromLeader = call.host.statusFromLeader()) {
            show(call, Json::parse(*fromLeader).at("json").at("troubles"));
            return;
        }
        call.inspect(wholeState, [](Call& self, const State& state, Time now) {
            Json troubles = Json::array();
            std::ranges::transform(troublesOf(state, now), std::back_inserter(troubles),
                                   [](const TroubleView& view) { return jsonOf(view); });
            show(self, troubles);
        });
    }

    static void show(const Call& call, const Json& troubles) {
        Listing listing{{">ID", "LEVEL", "SINCE (UTC)", "TAKEN BY", "WHAT"}, "Nothing is wrong."};
        for (const Json& trouble : troubles) {
            const auto textOf = [&](const char* name) {
                return trouble.at(name).is_null() ? "-" : trouble.at(name).get<std::string>();
            };
            const bool snoozed = !trouble.at("snoozed_until").is_null();
            listing.add(trouble,
                        {trouble.at("id").is_null() ? "-" : dump(trouble.at("id")),
                         snoozed                        ? "snoozed"
                         : trouble.at("severe") == true ? "severe"
                                                        : "warning",
                         textOf("since").substr(0, 19), textOf("taken_by"),
                         snoozed ? fmt::format("{} ({})", textOf("text"), textOf("care")) : textOf("text")});
        }
        call.answer({.list = std::move(listing)});
    }
};

struct ShowHandover {
    Duration since = 12h;

    static constexpr About about{.verb = "handover",
                                 .route = "GET /v1/handover",
                                 .help = "Print what this shift leaves: notes, troubles, all that is not the "
                                         "default, what lapses soon and what changed",
                                 .rights = forViewers,
                                 .answer = "Handover"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "How far to look back, and ahead; by default 12h"), self.since);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutSites(), [span = since](Call& self, const State&, Time now) {
            self.read([span, now](Call& reading, History& history) {
                reading.inspect(wholeState,
                                [span, past = history.handover(now, span),
                                 name = reading.host.label()](Call& last, const State& state, Time then) {
                                    const Handover handover = Handover::of(state, then, span, past);
                                    last.answer({.json = jsonOf(handover, name),
                                                 .lines = {std::string(trimmed(handover.markdown(name)))}});
                                });
            });
        });
    }
};

struct ShowTrends {
    Duration since = std::chrono::days(7);

    static constexpr About about{
        .verb = "trends",
        .route = "GET /v1/trends",
        .help = "Show builds over time: deploys, mean duration, push to live, bad releases and recovery",
        .rights = forViewers,
        .answer = "Trends"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "How far back; by default 7d"), self.since);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutBacklog(), [span = since](Call& self, const State& state, Time now) {
            const auto read = [=, releases = ReleaseFigures::of(state, now - span, now)](Call& reading,
                                                                                         History& history) {
                reading.answer(show(history.trend(now - span, now, trendStepFor(span)), releases));
            };
            self.read(read, Host::Pace::Slow);
        });
    }

    static Reply show(const std::vector<TrendStep>& steps, const ReleaseFigures& releases) {
        Listing listing{{"FROM", ">BUILDS", ">FAILED", ">DEPLOYS", ">MEAN DURATION", ">PUSH TO LIVE"},
                        "No build ended in that time."};
        for (const TrendStep& step : steps) {
            listing.rows.push_back({toTheSecond(step.at), std::to_string(step.builds),
                                    std::to_string(step.failed), std::to_string(step.deploys),
                                    describe(step.meanDuration()),
                                    step.meanUntilLive() ? describe(*step.meanUntilLive()) : "-"});
        }
        return {.json = jsonOf(steps, releases),
                .lines = {fmt::format("{} of {} in production went bad{}.", releases.bad,
                                      counted(static_cast<std::size_t>(releases.releases), "release"),
                                      releases.medianRecovery ? ", and the median recovery took " +
                                                                    describe(*releases.medianRecovery)
                                                              : "")},
                .list = std::move(listing)};
    }
};

} // namespace

std::vector<Operation> incidentQueries() {
    return {declare<ListCauses>(), declare<TraceCommit>(), declare<ListTroubles>(), declare<ShowHandover>(),
            declare<ShowTrends>()};
}

} // namespace headgate::ops
