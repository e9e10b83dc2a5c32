#include "app/formats/exports.h"
#include "app/operations/operation.h"

namespace headgate::ops {

namespace {

struct ListAudit {
    std::optional<Duration> since;
    std::optional<AuditId> before;
    int limit = 100;

    static constexpr About about{.verb = "audit",
                                 .route = "GET /v1/audit",
                                 .help = "List who changed what, and why",
                                 .rights = forViewers,
                                 .answer = "AuditEntry[]"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "Only this far back, such as 2h"), self.since);
        form(beforeField, self.before);
        form(limitField, self.limit);
    }

    void serve(Call& call) const {
        call.checkPage(limit);
        if (!since) {
            list(call, std::nullopt);
            return;
        }
        call.inspect(Excerpt::withoutSites(),
                     [*this](Call& self, const State&, Time now) { list(self, now - *since); });
    }

    void list(Call& call, std::optional<Time> from) const {
        call.read([query = AuditQuery{.from = from, .before = before, .limit = limit}](Call& self,
                                                                                       History& history) {
            const std::vector<AuditEntry> entries = history.audit(query);
            Listing listing{{">ID", "TIME", "WHO", "VIA", "WHAT", "WHY"}, "Nothing has been changed yet."};
            for (const AuditEntry& entry : entries) {
                self.add(listing, toJson(entry), [&] {
                    return Cells{std::to_string(entry.id.value), toTheSecond(entry.at), whoOf(entry),
                                 std::string(nameOf(entry.via)), entry.summary,         entry.reason};
                });
            }
            self.answer({.list = std::move(listing),
                         .next = std::ssize(entries) == query.limit
                                     ? Json{{"before", entries.back().id.value}}
                                     : Json()});
        });
    }
};

struct ListPassRuns {
    bool all = false;
    int limit = 100;

    static constexpr About about{.verb = "pass list",
                                 .route = "GET /v1/passes",
                                 .help = "List the latest runs of passes, with what they chose and left",
                                 .rights = forViewers,
                                 .answer = "PassRun[]"};

    static void fields(auto& self, auto& form) {
        form(Field("all", "Runs that found nothing to do, too"), self.all);
        form(limitField, self.limit);
    }

    void serve(Call& call) const {
        call.checkPage(limit);
        call.read([*this](Call& self, History& history) {
            Listing listing{{"TIME", "PASS", "BY", "RESULT", "LEFT"}, "No pass has had anything to do yet."};
            for (const PassRun& run : history.passRuns(all, limit)) {
                self.add(listing, toJson(run), [&] {
                    return Cells{toTheSecond(run.at), std::string(nameOf(run.pass)), run.actor, run.summary,
                                 listed(run.left)};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

struct ListDeliveries {
    std::string search;
    int limit = 100;

    static constexpr About about{.verb = "deliveries",
                                 .route = "GET /v1/deliveries",
                                 .help = "List the latest webhooks, and what came of each",
                                 .rights = forViewers,
                                 .answer = "Delivery[]"};

    static void fields(auto& self, auto& form) {
        form(Field("search", "Only those with this text in their repository, branch, commit or result"),
             self.search);
        form(limitField, self.limit);
    }

    void serve(Call& call) const {
        call.checkPage(limit);
        call.read([*this](Call& self, History& history) {
            Listing listing{{"TIME", "FROM", "REPOSITORY", "BRANCH", "RESULT"},
                            search.empty() ? "No webhook has arrived." : "No webhook matches."};
            for (const Delivery& delivery : history.deliveries({.limit = limit, .text = search})) {
                self.add(listing, toJson(delivery), [&] {
                    return Cells{toTheSecond(delivery.at), delivery.forge, delivery.repository,
                                 delivery.branch, delivery.result};
                });
            }
            self.answer({.list = std::move(listing)});
        });
    }
};

enum class ReportFormat { Markdown, Csv };

constexpr auto enumNames(ReportFormat) {
    return spelled("markdown", "csv");
}

struct ShowTimeline {
    Duration since = 4h;
    std::optional<Duration> length;
    ReportFormat format = ReportFormat::Markdown;

    static constexpr About about{
        .verb = "timeline",
        .route = "GET /v1/timeline",
        .help = "Print an incident report: the cause, who waited, what was done and what followed",
        .rights = forViewers,
        .answer = "text/markdown"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "How far back; by default 4h"), self.since);
        form(Field("for", "How much from then on; by default until now"), self.length);
        form(Field("format", "The format; by default Markdown", Field::AsFlags), self.format);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutSites(), [*this](Call& self, const State&, Time now) {
            const auto report = [*this, from = now - since](Call& reading, History& history) {
                const Timeline timeline =
                    Timeline::gather(history, from, from + std::min(since, length.value_or(since)));
                if (format == ReportFormat::Csv) {
                    reading.answer({"text/csv", timeline.csv()}, "csv");
                } else {
                    reading.answer({"text/markdown", timeline.markdown()}, "markdown");
                }
            };
            self.read(report, Host::Pace::Slow);
        });
    }
};

struct ShowUsage {
    Duration since = std::chrono::days(7);
    UsageBy by = UsageBy::Team;
    bool csv = false;

    static constexpr About about{.verb = "usage",
                                 .route = "GET /v1/usage",
                                 .help =
                                     "Say who used the builders: builds, failures, builder time and waits",
                                 .rights = forViewers,
                                 .answer = "Usage[]"};

    static void fields(auto& self, auto& form) {
        form(Field("since", "How far back; by default 7d"), self.since);
        form(Field("by", "By default team"), self.by);
        form(Field("csv", "As CSV").excluding("--json"), self.csv);
    }

    void serve(Call& call) const {
        call.inspect(Excerpt::withoutSites(), [*this](Call& self, const State&, Time now) {
            const auto sum = [*this, now](Call& reading, History& history) {
                std::vector<UsageRow> rows = history.usage(now - since, now);
                std::set<SiteId> sites;
                std::ranges::transform(rows, std::inserter(sites, sites.end()), &UsageRow::site);
                reading.inspect(Excerpt::ofSites(sites),
                                [*this, rows = std::move(rows)](Call& last, const State& state, Time) {
                                    show(last, sumUsage(state, rows, by));
                                });
            };
            self.read(sum, Host::Pace::Slow);
        });
    }

    void show(Call& call, const std::vector<UsageRow>& rows) const {
        if (csv) {
            call.answer({"text/csv", usageAsCsv(rows, by)}, "csv");
            return;
        }
        Listing listing{{"NAME", ">BUILDS", ">FAILED", ">BUILDER TIME", ">MEAN WAIT", ">LONGEST WAIT"},
                        "No build ended in that time."};
        for (const UsageRow& row : rows) {
            call.add(listing, toJson(row), [&] {
                return Cells{row.name,
                             std::to_string(row.builds),
                             std::to_string(row.failed),
                             describe(row.builderTime),
                             describe(row.meanWait()),
                             describe(row.longestWait)};
            });
        }
        call.answer({.list = std::move(listing)});
    }
};

} // namespace

std::vector<Operation> historyQueries() {
    return {declare<ListAudit>(), declare<ListPassRuns>(), declare<ListDeliveries>(), declare<ShowTimeline>(),
            declare<ShowUsage>()};
}

} // namespace headgate::ops
