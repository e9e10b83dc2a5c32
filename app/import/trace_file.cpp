#include "app/import/trace_file.h"

#include "app/import/json_value.h"
#include "app/import/row_reader.h"
#include "app/os/text_file.h"
#include "models/core/base/names.h"

#include <QUrl>

#include <set>

namespace headgate {

namespace {

/// One run, whatever the format.
struct Record {
    std::string site;
    std::string branch;
    Time at;
    std::optional<Duration> duration;
    Source source = Source::Push;
};

/// "owner/name" from the address of a run or a pipeline.
std::string siteInUrl(const QString& url) {
    return QUrl(url)
        .path()
        .section("/actions/runs/", 0, 0)
        .section("/-/pipelines/", 0, 0)
        .section("/pipelines/", 0, 0)
        .mid(1)
        .toStdString();
}

Result<std::optional<Duration>> asDuration(std::optional<double> seconds) {
    if (seconds && (*seconds < 0 || *seconds > static_cast<double>(longestDuration / 1s))) {
        return fail(Fault::Invalid, "a build's seconds must be from 0 to those of a year.");
    }
    return seconds ? std::optional(Duration(std::llround(*seconds * 1000))) : std::nullopt;
}

Result<std::vector<Record>> recordsOfCsv(std::string_view text) {
    static const std::vector<Heading> headings{{"created_at", true, {"gitlab_created_at", "requested_at"}},
                                               {"site", false, {"repository"}},
                                               {"web_url", false, {"url"}},
                                               {"branch", false, {"ref", "head_branch"}},
                                               {"duration_s", false, {"duration", "duration_seconds"}},
                                               {"source"}};
    const auto sheet = Sheet::parse(text, headings);
    HEADGATE_TRY(sheet);
    if (!sheet->has("site") && !sheet->has("web_url")) {
        return fail(Fault::Invalid,
                    "The file has no site column. A trace has site, branch, created_at and duration_s.");
    }
    std::vector<Record> records;
    records.reserve(sheet->rows().size());
    RowReader row(*sheet, {"created_at"});
    const auto read = row.forEachRow([&](int /*line*/) {
        const auto at = row.date("created_at");
        if (isBlank(row.cell("created_at"))) {
            row.complain("created_at", "it is empty.");
        }
        const std::string branch(row.cell("branch"));
        if (const auto valid = checkBranch(branch); !valid && !branch.empty()) {
            row.complain("branch", valid.error().message);
        }
        const Source source = parseEnum<Source>(foldCase(row.cell("source"))).value_or(Source::Push);
        records.push_back({sheet->has("site") ? row.required("site")
                                              : siteInUrl(QString::fromStdString(row.required("web_url"))),
                           branch, at.value_or(Time()),
                           row.value("duration_s",
                                     [](std::string_view cell) -> Result<std::optional<Duration>> {
                                         const auto seconds = readNumber(cell);
                                         HEADGATE_TRY(seconds);
                                         return asDuration(*seconds);
                                     }),
                           gateOf(source) ? source : Source::Push});
    });
    HEADGATE_TRY(read);
    return records;
}

std::string firstText(const JsonValue& run, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (std::string text = run[name].text(); !text.empty()) {
            return text;
        }
    }
    return {};
}

Result<Record> recordOf(const JsonValue& run) {
    const auto time = [&](std::initializer_list<const char*> names) {
        return DateReader().read(firstText(run, names));
    };
    const auto created = time({"created_at", "createdAt"});
    HEADGATE_TRY(created);
    if (!*created) {
        return fail(Fault::Invalid, "it has no created_at or createdAt. With gh, ask for --json "
                                    "createdAt,startedAt,updatedAt,status,headBranch,url.");
    }
    Record record{run["repository"]["full_name"].text(), firstText(run, {"head_branch", "headBranch", "ref"}),
                  **created};
    if (record.site.empty()) {
        record.site = siteInUrl(QString::fromStdString(firstText(run, {"web_url", "html_url", "url"})));
    }
    if (!record.branch.empty()) {
        HEADGATE_TRY(checkBranch(record.branch));
    }

    // GitLab's own figure leaves out the hours that a pipeline waits for someone to press a button.
    static const std::set<std::string> unfinished{"created", "requested", "waiting",
                                                  "pending", "queued",    "in_progress",
                                                  "running", "preparing", "scheduled"};
    const Time began =
        time({"run_started_at", "started_at", "startedAt"}).value_or(std::nullopt).value_or(record.at);
    const auto ended = time({"finished_at", "updated_at", "updatedAt"}).value_or(std::nullopt);
    if (run["duration"].number()) {
        const auto duration = asDuration(run["duration"].number());
        HEADGATE_TRY(duration);
        record.duration = *duration;
    } else if (ended && !unfinished.contains(run["status"].text())) {
        record.duration = std::clamp(*ended - std::max(began, record.at), 0ms, longestDuration);
    }
    return record;
}

Result<std::vector<Record>> recordsOfJson(std::string_view text) {
    const auto document = JsonValue::parse(text);
    if (!document) {
        return fail(Fault::Invalid,
                    "This cannot be read as one JSON document: {}. With gh api --paginate, add --slurp.",
                    document.error().message);
    }
    std::vector<Record> records;
    for (const JsonValue& page : document->isList() ? document->items() : std::vector{*document}) {
        const JsonValue runs = page.isList() ? page : page["workflow_runs"];
        for (const JsonValue& run : runs.isList() ? runs.items() : std::vector{page}) {
            auto record = recordOf(run);
            if (!record) {
                return fail(Fault::Invalid, "Run {}: {}", records.size() + 1, record.error().message);
            }
            records.push_back(std::move(*record));
        }
    }
    return records;
}

} // namespace

Result<Trace> parseTrace(std::string_view text, std::optional<Duration> duration) {
    const std::string_view start = trimmed(text.substr(0, 1000));
    auto records =
        start.starts_with('{') || start.starts_with('[') ? recordsOfJson(text) : recordsOfCsv(text);
    HEADGATE_TRY(records);

    Trace trace;
    std::size_t branchless = 0;
    for (Record& record : *records) {
        if (const auto length = record.duration ? record.duration : duration) {
            const std::string site = record.site.empty() ? "unnamed" : plainLine(record.site, 255);
            trace.add(site,
                      record.branch.empty() ? fmt::format("unknown-{}", ++branchless)
                                            : std::move(record.branch),
                      record.at, *length, record.source);
        }
    }
    if (trace.items().empty()) {
        return records->empty() ? fail(Fault::Invalid, "The file lists no runs.")
                                : fail(Fault::Invalid, "The file gives no durations. Say how long a build "
                                                       "takes (--duration 5m on the command line).");
    }
    if (const std::size_t leftOut = records->size() - trace.items().size(); leftOut > 0) {
        trace.notes.push_back(fmt::format("Left out {} with no duration; give a duration to count them.",
                                          counted(leftOut, "run")));
    }
    if (branchless > 0) {
        trace.notes.push_back(fmt::format("{} had no branch, so none of those was merged with another.",
                                          counted(branchless, "run")));
    }
    return trace;
}

Result<Trace> readTrace(const std::filesystem::path& file, std::optional<Duration> duration) {
    const auto text = readTextFile(file, 128);
    HEADGATE_TRY(text);
    return parseTrace(*text, duration);
}

} // namespace headgate
