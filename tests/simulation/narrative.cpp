#include "tests/simulation/narrative.h"

#include "models/core/base/text.h"

namespace headgate {

std::string narrativeOf(const Record& record) {
    std::multimap<Time, std::string> lines;
    const auto placeOf = [&](const Build& build) {
        return fmt::format("{} · {}", record.all<Site>().at(build.site).name, build.branch);
    };
    for (const auto& [id, delivery] : record.all<Delivery>()) {
        lines.emplace(delivery.at,
                      fmt::format("{} of {}, {:.7} to {:.7}: {}", delivery.polled ? "Look" : "Delivery",
                                  delivery.branch, delivery.before, delivery.after, delivery.result));
    }
    for (const auto& [id, entry] : record.all<AuditEntry>()) {
        lines.emplace(entry.at, fmt::format("{}: {}", entry.actor, entry.summary));
    }
    for (const auto& [id, request] : record.all<Request>()) {
        lines.emplace(request.at,
                      fmt::format("{}: request {} of {} ({}) for \"{:.7}\" gets {}",
                                  placeOf(record.all<Build>().at(request.build)), id.value, request.requester,
                                  nameOf(request.source), request.commit, label(request.build)));
    }
    for (const auto& [id, build] : record.all<Build>()) {
        const std::string name = fmt::format("{}: {} {} of \"{:.7}\"", placeOf(build), label(id),
                                             nameOf(build.action), build.commit);
        if (build.startedAt) {
            lines.emplace(*build.startedAt, name + " starts");
        }
        if (build.finishedAt) {
            lines.emplace(*build.finishedAt,
                          fmt::format("{} ends as {}, with \"{:.7}\". {}", name, nameOf(build.state),
                                      build.builtCommit.str(), build.message));
        }
    }
    for (const auto& [id, assessment] : record.all<Assessment>()) {
        const Environment& environment = record.all<Environment>().at(assessment.environment);
        lines.emplace(assessment.endedAt.value_or(assessment.dueAt),
                      fmt::format("{} · {}: {} is {}, at the stage {}",
                                  record.all<Site>().at(environment.site).name, environment.name,
                                  label(assessment.build), nameOf(assessment.verdict),
                                  nameOf(assessment.stage)));
    }
    std::string text;
    for (const auto& [time, line] : lines) {
        text += fmt::format("{} {}\n", formatTime(time).substr(11), line);
    }
    return text;
}

} // namespace headgate
