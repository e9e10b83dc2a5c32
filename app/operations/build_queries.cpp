#include "app/operations/operation.h"

#include <ranges>

namespace headgate::ops {

namespace {

Refusal noSuchBuild(BuildId id) {
    return {{Fault::NotFound, fmt::format("There is no build {}.", label(id))}};
}

/// A build as this caller may see it.
BuildView viewFor(const Call& call, const State& state, const Build& build, Time now) {
    // One that was read as unfinished may have ended since, and is then shown as it was.
    const Build* current = build.live() ? state.find(build.id) : nullptr;
    const BuildView view = current ? viewOf(state, *current, now) : BuildView{build, state.siteNameOf(build)};
    return call.asker.actor.confined() ? hidingOthers(view) : view;
}

Cells cellsOf(const BuildView& view, Time now) {
    const Build& build = view.build;
    std::string why = wasSlow(build) ? fmt::format("It took {}, and usually takes {}. {}",
                                                   describe(*build.finishedAt - *build.startedAt),
                                                   describe(Duration(build.usualMs)), build.message)
                                     : build.message.str();
    for (const Reason& reason : view.reasons) {
        why += (why.empty() ? "" : "; ") + reason.text;
    }
    return {std::to_string(build.id.value),
            view.site,
            describeWork(build),
            (builtAnotherCommit(build) ? build.builtCommit.str() : build.commit).substr(0, 10),
            std::string(nameOf(build.source)),
            std::string(nameOf(build.state)),
            describe(now - build.requestedAt),
            why};
}

/// Answers with the newest builds that match. The unfinished ones are read first, so one that ends meanwhile
/// is found among the finished, and not missed.
void answerPage(Call& call, const std::optional<Excerpt>& enough, const State& state,
                const BuildQuery& query) {
    Table<Build> found;
    visitUnfinished(state, query.filter, query.before, [&](const Build& build) {
        found.emplace(build.id, build);
        return std::ssize(found) < query.limit;
    });
    call.read([enough, query, found = std::move(found)](Call& reading, History& history) mutable {
        for (Build& build : history.finishedBuilds(query)) {
            found.insert_or_assign(build.id, std::move(build));
        }
        while (std::ssize(found) > query.limit) {
            found.erase(found.begin());
        }
        reading.inspect(enough, [query, builds = std::move(found)](Call& last, const State& all, Time now) {
            Listing listing{{">ID", "SITE", "BRANCH", "COMMIT", "SOURCE", "STATE", ">AGE", "WHY"},
                            query.filter.mayMatchFinished()
                                ? "No builds match."
                                : "No unfinished builds match. Add --all for finished ones."};
            for (const auto& [id, build] : builds | std::views::reverse) {
                const BuildView view = viewFor(last, all, build, now);
                last.add(listing, toJson(view), [&] { return cellsOf(view, now); });
            }
            last.answer({.list = std::move(listing),
                         .next = std::ssize(builds) == query.limit
                                     ? Json{{"before", builds.begin()->first.value}}
                                     : Json()});
        });
    });
}

struct ListBuilds {
    BuildCriteria criteria;
    std::string search;
    std::optional<BuildId> before;
    int limit = 100;

    static constexpr About about{
        .verb = "builds",
        .route = "GET /v1/builds",
        .help = "List builds, and why they wait; without --all the verb lists only unfinished ones",
        .rights = {.role = Role::Viewer, .confined = true, .submitters = true},
        .answer = "Build[]"};

    static void fields(auto& self, auto& form) {
        BuildCriteria::fields(self.criteria, form);
        form(Field("search", "Only those with this text in their site, branch or error, finished ones too"),
             self.search);
        form(beforeField, self.before);
        form(limitField, self.limit);
    }

    void serve(Call& call) const {
        call.checkPage(limit);
        call.read([asked = *this](Call& reading, History& history) {
            const auto removedSite =
                asked.criteria.site ? history.siteNamed(*asked.criteria.site) : std::nullopt;
            const std::optional<Excerpt> enough =
                asked.criteria.team ? wholeState
                                    : Excerpt::ofUnfinishedBuilds(asked.criteria.site.value_or(""));
            reading.inspect(enough, [=](Call& self, const State& state, Time) {
                BuildFilter filter =
                    orRefuse(visibleBuilds(state, self.confinement(), asked.criteria, removedSite));
                if (const Id<Token> submitter = self.asker.actor.submitter(); submitter != Id<Token>{}) {
                    filter.submitter = submitter;
                }
                filter.text = foldCase(trimmed(asked.search));
                filter.readsLogs = self.asker.actor.readsLogs();
                answerPage(self, enough, state, {std::move(filter), asked.before, asked.limit});
            });
        });
    }
};

struct ShowBuild {
    BuildId id;

    static constexpr About about{.route = "GET /v1/builds/{id}",
                                 .help = "Read a build",
                                 .rights = {.role = std::nullopt, .confined = true},
                                 .answer = "Build"};

    static void fields(auto& self, auto& form) { form(Field("id", "The build").argument("ID"), self.id); }

    void serve(Call& call) const {
        call.inspect(wholeState, [*this](Call& self, const State& state, Time now) {
            if (const Build* live = state.find(id)) {
                show(self, state, live, now);
                return;
            }
            self.read([*this](Call& reading, History& history) {
                reading.inspect(wholeState, [*this, build = history.build(id)](Call& last, const State& later,
                                                                               Time then) {
                    show(last, later, build ? &*build : nullptr, then);
                });
            });
        });
    }

    void show(Call& call, const State& state, const Build* build, Time now) const {
        if (!build || !isWithin(state, call.confinement(), build->site)) {
            throw noSuchBuild(id);
        }
        call.answer({.json = toJson(viewFor(call, state, *build, now))});
    }
};

struct ShowLog {
    BuildId id;
    std::int64_t offset = 0;
    bool follow = false;
    bool why = false;

    static constexpr About about{.verb = "log",
                                 .route = "GET /v1/builds/{id}/log",
                                 .help = "Print a build's log; a viewer needs the right to logs, and a "
                                         "submitter reads those of its own requests",
                                 .rights = {.role = std::nullopt, .confined = true},
                                 .answer = "text/plain"};

    static void fields(auto& self, auto& form) {
        form(Field("id", "The build").argument("ID"), self.id);
        form(Field("offset", "Where to go on, as the header Next-Offset of the last answer says",
                   Field::ApiOnly),
             self.offset);
        form(Field("follow",
                   "Keep printing until the build ends; in the API, answer with no text until it has a log")
                 .option("-f,--follow"),
             self.follow);
        form(Field("why", "Only the 15 lines around the one that tells why it failed").excluding("--follow"),
             self.why);
        form.require(self.offset >= 0, "\"offset\" must be a number of bytes.");
    }

    void serve(Call& call) const {
        if (const auto& token = call.asker.actor.token;
            token && token->role == Role::Viewer && !token->readsLogs) {
            throw Refusal{{Fault::Forbidden,
                           "Logs need the operator role, or a viewer's token that was made with --logs."}};
        }
        call.read([*this](Call& reading, History& history) {
            const auto build = history.build(id);
            if (!build) {
                throw noSuchBuild(id);
            }
            if (!reading.asker.actor.confined()) {
                show(reading, history, *build);
                return;
            }
            reading.inspect(wholeState, [*this, build](Call& self, const State& state, Time) {
                if (!isWithin(state, self.confinement(), build->site)) {
                    throw noSuchBuild(id);
                }
                self.read([*this, build](Call& last, History& again) { show(last, again, *build); });
            });
        });
    }

    void show(Call& call, History& history, const Build& build) const {
        const Actor& actor = call.asker.actor;
        // A token of the same name may have been someone else's before.
        const auto isOwn = [&](const Request& request) {
            return request.requester == actor.name && request.at >= actor.token->createdAt;
        };
        if (actor.submitter() != Id<Token>{} && std::ranges::none_of(history.requests(id), isOwn)) {
            throw Refusal{{Fault::Forbidden, "A submitter reads only the logs of its own requests."}};
        }
        if (why) {
            std::string text;
            for (const LogExcerpt::Line& line : orRefuse(call.host.readExcerpt(build)).lines) {
                text += fmt::format("{} {:>6}  {}\n", line.telling ? '>' : ' ', line.number, line.text);
            }
            call.answer({.document = Document{"text/plain", text}, .next = {{"offset", 0}}});
            return;
        }
        const bool more = follow && build.live();
        auto read = call.host.readLog(build, offset);
        const LogPiece piece = more && !read && read.error().fault == Fault::NotFound
                                   ? LogPiece{.next = offset}
                                   : orRefuse(std::move(read));
        // A verb takes the colours out itself, once it has a whole line.
        call.answer(
            {.document = Document{"text/plain", call.asker.isVerb ? piece.text : plainLog(piece.text)},
             .next = {{"offset", piece.next}},
             .progress = more ? std::string(nameOf(build.state)) : ""});
    }
};

} // namespace

std::vector<Operation> buildQueries() {
    return {declare<ListBuilds>(), declare<ShowBuild>(), declare<ShowLog>()};
}

} // namespace headgate::ops
