#include "app/formats/exports.h"

#include "app/import/sheet.h"
#include "models/core/base/text.h"
#include "models/core/state/limits.h"

#include <cmath>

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

constexpr std::size_t mostSitesListed = 15;

/// As the step that holds this moment ends.
LoadStep loadAt(const Timeline& timeline, Time at) {
    const auto after = std::ranges::upper_bound(timeline.load, at, {}, &LoadStep::at);
    return after == timeline.load.begin() ? LoadStep{} : *std::prev(after);
}

std::string causeOf(const Timeline& timeline) {
    std::string text = timeline.alerts.empty()
                           ? "No alert was raised in this time.\n"
                           : "| Began | Ended | Lasted | What was wrong |\n|---|---|--:|---|\n";
    for (const Alert& alert : timeline.alerts) {
        // An alert stays for some minutes after its trouble has gone.
        const auto gone = alert.clearSince ? alert.clearSince : alert.endedAt;
        const auto ended = gone <= timeline.to ? gone : std::nullopt;
        text += fmt::format("| {} | {} | {}{} | {} |\n", toTheSecond(alert.since),
                            ended ? toTheSecond(*ended) : "not yet", ended ? "" : "over ",
                            describe(ended.value_or(timeline.to) - alert.since), asMarkdownText(alert.text));
    }
    return text;
}

std::string chartOf(const Timeline& timeline) {
    constexpr int width = 60;
    constexpr auto bars = spelled(" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█");
    const Duration column =
        std::max<Duration>(1ms, (timeline.to - timeline.from + 1ms * (width - 1)) / width);
    std::string text = "```text\n";
    for (const auto& [title, peak, last] :
         {std::tuple{"In progress", &LoadStep::peakInProgress, &LoadStep::inProgress},
          {"Waiting", &LoadStep::peakWaiting, &LoadStep::waiting}}) {
        std::array<int, width> heights{};
        for (int i = 0; i < width; ++i) {
            heights.at(static_cast<std::size_t>(i)) =
                loadAt(timeline, timeline.from + column * i - 1ms).*last;
        }
        for (const LoadStep& step : timeline.load) {
            int& height = heights.at(static_cast<std::size_t>(
                std::min<std::int64_t>(width - 1, (step.at - timeline.from) / column)));
            height = std::max(height, step.*peak);
        }
        const int top = std::ranges::max(heights);
        text += fmt::format("{:<12}|", title);
        for (const int height : heights) {
            text += bars.at(top > 0 ? static_cast<std::size_t>(std::ceil(8.0 * height / top)) : 0);
        }
        text += fmt::format("| up to {}\n", top);
    }
    return text +
           fmt::format("{:13}{:<40}{}\n```\n", "", toTheSecond(timeline.from), toTheSecond(timeline.to));
}

template <class Row, class Line>
std::string tableOf(const std::vector<Row>& rows, std::string_view head, Line line) {
    std::string text(rows.empty() ? "Nobody.\n" : head);
    for (const Row& row : std::span(rows).first(std::min(rows.size(), mostSitesListed))) {
        text += line(row);
    }
    return text + (rows.size() > mostSitesListed
                       ? fmt::format("\nAnd {}.\n", counted(rows.size() - mostSitesListed, "more site"))
                       : "");
}

std::string followedBy(const Timeline& timeline, const AuditEntry& entry) {
    const Time later = std::min(timeline.to, entry.at + std::max<Duration>(5min, 2 * timeline.step));
    const LoadStep before = loadAt(timeline, entry.at - timeline.step);
    const LoadStep after = loadAt(timeline, later);
    return entry.via == Channel::Scheduler
               ? ""
               : fmt::format("Within {}: waiting {} to {}, in progress {} to {}", describe(later - entry.at),
                             before.waiting, after.waiting, before.inProgress, after.inProgress);
}

} // namespace

std::string usageAsCsv(const std::vector<UsageRow>& rows, UsageBy by) {
    std::string csv =
        std::string(byteOrderMark) + csvLine({std::string(nameOf(by)), "builds", "failed", "builder_s",
                                              "wait_s", "mean_wait_s", "longest_wait_s"});
    for (const UsageRow& row : rows) {
        csv += csvLine({row.name, std::to_string(row.builds), std::to_string(row.failed),
                        std::to_string(row.builderTime / 1s), std::to_string(row.waited / 1s),
                        std::to_string(row.meanWait() / 1s), std::to_string(row.longestWait / 1s)});
    }
    return csv;
}

std::string buildsAsCsv(const std::vector<BuildView>& builds) {
    std::string csv = std::string(byteOrderMark) +
                      csvLine({"id", "site", "branch", "commit", "action", "source", "state", "created_at",
                               "started_at", "finished_at", "duration_s", "why"});
    for (const auto& [build, site, reasons, commit] : builds) {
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
    Timeline timeline{.from = from, .to = to, .step = std::max<Duration>(1s, (to - from) / 14'400)};
    timeline.entries = history.audit({.from = from, .to = to, .limit = unlimited});
    std::ranges::reverse(timeline.entries);
    timeline.alerts = history.alerts(from, to);
    timeline.load = history.load(from, to, timeline.step);
    timeline.waits = history.waits(from, to);
    timeline.usage = sumUsage({}, history.usage(from, to), UsageBy::Site);
    for (const auto& [name, figure] : {std::pair{"Builds in progress", &LoadStep::peakInProgress},
                                       {"Builds waiting", &LoadStep::peakWaiting}}) {
        const LoadStep& peak = *std::ranges::max_element(timeline.load, {}, figure);
        timeline.peaks.push_back({name, peak.*figure, peak.at});
    }
    if (!timeline.waits.empty()) {
        const SiteWaits& worst = timeline.waits.front();
        timeline.peaks.push_back({"Longest wait outside bulk work, seconds",
                                  static_cast<int>(worst.longest / 1s), worst.longestSince + worst.longest});
    }
    return timeline;
}

std::string Timeline::markdown() const {
    std::string text = fmt::format("# Incident report\n\nFrom {} to {}.\n\n## Cause\n\n{}\n## Peaks\n\n{}\n| "
                                   "Figure | Peak | First reached |\n|---|--:|---|\n",
                                   toTheSecond(from), toTheSecond(to), causeOf(*this), chartOf(*this));
    for (const Peak& peak : peaks) {
        text += fmt::format("| {} | {} | {} |\n", peak.name, peak.value, toTheSecond(peak.at));
    }
    text += "\n## Who waited\n\nFor a second or more, bulk work aside.\n\n" +
            tableOf(waits, "| Site | Builds | Longest wait | From |\n|---|--:|--:|---|\n",
                    [](const SiteWaits& site) {
                        return fmt::format("| {} | {} | {} s | {} |\n", asMarkdownText(site.site),
                                           site.builds, site.longest / 1s, toTheSecond(site.longestSince));
                    });
    text += "\n## Who held the builders\n\nWith the builds that ended in this time.\n\n" +
            tableOf(usage, "| Site | Builds | Failed | Builder time |\n|---|--:|--:|--:|\n",
                    [](const UsageRow& site) {
                        return fmt::format("| {} | {} | {} | {} s |\n", asMarkdownText(site.name),
                                           site.builds, site.failed, site.builderTime / 1s);
                    });
    text += "\n## What happened\n\n";
    text += entries.empty()
                ? "Nothing was changed.\n"
                : "| Time | Who | Action | What | Why | What followed |\n|---|---|---|---|---|---|\n";
    for (const AuditEntry& entry : entries) {
        text += fmt::format("| {} | {} | {} | {} | {} | {} |\n", toTheSecond(entry.at),
                            asMarkdownText(whoOf(entry)), asMarkdownText(entry.action),
                            asMarkdownText(entry.summary), asMarkdownText(entry.reason),
                            followedBy(*this, entry));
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
