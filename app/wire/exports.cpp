#include "app/wire/exports.h"

#include "app/import/sheet.h"
#include "models/core/base/text.h"
#include "models/core/state/limits.h"

namespace headgate {
namespace {

/// Tells spreadsheets that the file is UTF-8.
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

std::string timeOrEmpty(std::optional<Time> time) {
    return time ? formatTime(*time) : "";
}

std::string toTheSecond(Time time) {
    return formatTime(time).substr(0, 19) + "Z";
}

std::string asMarkdownText(std::string_view text) {
    std::string escaped;
    for (const char c : plainLine(text, 4000)) {
        if (std::string_view("\\`*_[]<>|&~!@$#:").find(c) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

} // namespace

std::string buildsAsCsv(const std::vector<BuildView>& builds) {
    std::string csv = std::string(byteOrderMark) +
                      csvLine({"id", "site", "branch", "commit", "action", "source", "state", "created_at",
                               "started_at", "finished_at", "duration_s", "why"});
    for (const auto& [build, site, reasons] : builds) {
        std::string why = build.message;
        for (const Reason& reason : reasons) {
            why += (why.empty() ? "" : "; ") + reason.text;
        }
        csv += csvLine({std::to_string(build.id.value), site, build.branch, build.commit,
                        std::string(nameOf(build.action)), std::string(nameOf(build.source)),
                        std::string(nameOf(build.state)), formatTime(build.requestedAt),
                        timeOrEmpty(build.startedAt), timeOrEmpty(build.finishedAt),
                        build.startedAt && build.finishedAt
                            ? std::to_string((*build.finishedAt - *build.startedAt) / 1s)
                            : "",
                        why});
    }
    return csv;
}

Timeline Timeline::gather(History& history, Time from, Time to) {
    Timeline timeline{from, to};
    timeline.entries = history.audit({.from = from, .to = to, .limit = unlimited});
    std::ranges::reverse(timeline.entries);

    std::vector<Sample> samples = history.samples(std::nullopt, from, 1s);
    std::erase_if(samples, [&](const Sample& sample) { return sample.at > to; });
    if (samples.empty()) {
        return timeline;
    }
    for (const auto& [name, figure] : {std::pair{"Builds in progress", &Sample::inProgress},
                                       {"Builds queued", &Sample::queued},
                                       {"Builds pending", &Sample::pending},
                                       {"Longest wait, seconds", &Sample::waitSeconds}}) {
        const Sample& peak = *std::ranges::max_element(samples, {}, figure);
        timeline.peaks.push_back({name, peak.*figure, peak.at});
    }
    return timeline;
}

std::string Timeline::markdown() const {
    std::string text = fmt::format("# Incident timeline\n\nFrom {} to {}.\n\n## Peaks\n\n", toTheSecond(from),
                                   toTheSecond(to));
    text += peaks.empty() ? "No scheduler took samples in this time.\n"
                          : "From samples, taken every 5 s and for a growing wait each minute, so a brief "
                            "peak may be missed.\n\n"
                            "| Figure | Peak | First reached |\n|---|--:|---|\n";
    for (const Peak& peak : peaks) {
        text += fmt::format("| {} | {} | {} |\n", peak.name, peak.value, toTheSecond(peak.at));
    }
    text += "\n## What happened\n\n";
    text += entries.empty() ? "Nothing was changed, and no alert was raised.\n"
                            : "| Time | Who | Action | What | Why |\n|---|---|---|---|---|\n";
    for (const AuditEntry& entry : entries) {
        text += fmt::format("| {} | {} | {} | {} | {} |\n", toTheSecond(entry.at),
                            asMarkdownText(whoOf(entry)), asMarkdownText(entry.action),
                            asMarkdownText(entry.summary), asMarkdownText(entry.reason));
    }
    return text;
}

std::string Timeline::csv() const {
    std::multimap<Time, std::vector<std::string>> rows;
    for (const AuditEntry& entry : entries) {
        rows.emplace(entry.at, std::vector{formatTime(entry.at), whoOf(entry), entry.action, entry.summary,
                                           entry.reason});
    }
    for (const Peak& peak : peaks) {
        rows.emplace(peak.at, std::vector<std::string>{formatTime(peak.at), "", "peak",
                                                       fmt::format("{}: {}", peak.name, peak.value), ""});
    }
    std::string text = std::string(byteOrderMark) + csvLine({"time", "who", "action", "what", "why"});
    for (const auto& [time, cells] : rows) {
        text += csvLine(cells);
    }
    return text;
}

} // namespace headgate
