#include "app/api/build_page.h"

#include "models/core/base/commits.h"
#include "models/core/base/text.h"
#include "models/core/environments/live.h"
#include "models/core/insight/views.h"
#include "models/core/pushes/forges.h"
#include "models/core/scheduling/reasons.h"
#include "models/core/state/repositories.h"

#include <QString>

namespace headgate::http {

namespace {

constexpr const char* pageTemplate = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
{refresh}<title>{standing} · {site}</title>
<style>
:root {{ color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }}
body {{ max-width: 42rem; margin: 3rem auto; padding: 0 1rem; overflow-wrap: anywhere }}
h1 {{ font-size: 1.5rem; line-height: 1.3 }}
dl {{ display: grid; grid-template-columns: max-content 1fr; gap: .4rem 1.5rem }}
dt, footer {{ opacity: .65 }}
dd {{ margin: 0 }}
</style>
<h1>{standing}</h1>
<dl>
{rows}</dl>
<footer>{footer}</footer>
</html>
)";

std::string asHtml(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text)).toHtmlEscaped().toStdString();
}

std::string momentAndAge(Time time, Time now) {
    return fmt::format("{} UTC, {}", formatTime(time).substr(0, 16).replace(10, 1, " "),
                       describeRelative(time, now));
}

/// Says until when a build is held at the least. The text is empty if it only waits for its turn.
std::string heldUntil(const State& state, const std::vector<Reason>& reasons, Time now) {
    std::optional<Time> latest;
    for (const Reason& reason : reasons) {
        if (const Control* control =
                reason.unusual() && reason.control ? state.find(*reason.control) : nullptr) {
            if (!control->expiresAt) {
                return "an operator lets it go on";
            }
            latest = std::max(latest, control->expiresAt);
        }
    }
    return latest ? momentAndAge(*latest, now) : "";
}

} // namespace

Response buildPage(const State& state, const Build& build, Time now) {
    std::string rows;
    const auto addHtml = [&](std::string_view name, const std::string& html) {
        rows += html.empty() ? "" : fmt::format("<dt>{}</dt><dd>{}</dd>\n", name, html);
    };
    const auto add = [&](std::string_view name, std::string_view text) { addHtml(name, asHtml(text)); };
    const auto addTime = [&](std::string_view name, std::optional<Time> time) {
        add(name, time ? momentAndAge(*time, now) : "");
    };

    const std::vector<Reason> reasons = reasonsFor(state, build, now);
    std::set<std::string_view> told;
    for (const Reason& reason : reasons) {
        if (const std::string_view words = traitsOf(reason.code).publicWords; told.insert(words).second) {
            add(told.size() == 1 ? "Why" : "Also", capitalised(words));
        }
    }
    add("Until", heldUntil(state, reasons, now));

    const std::string commit = commitToShow(build);
    const CommitFacts& facts = factsOf(state, build.site, commit);
    const std::string hash = asHtml(shortCommit(commit, "The branch's head"));
    add("Site", state.siteNameOf(build));
    add("Branch", build.branch);
    addHtml("Commit", (facts.link.empty() ? hash
                                          : fmt::format(R"(<a href="{}" rel="noreferrer">{}</a>)",
                                                        asHtml(facts.link), hash)) +
                          ' ' + asHtml(facts.subject));
    add("Author", facts.author);
    addTime("Requested", build.requestedAt);
    addTime("Started", build.startedAt);
    addTime("Ended", build.finishedAt);
    if (const std::string live = liveCommitOf(state, build.site, build.branch); !live.empty()) {
        add("Live now", isSameCommit(live, commit) ? "This commit" : shortCommit(live));
    }

    const std::string standing = build.waiting() ? "Waiting" : publicStandingOf(state, build, now).second;
    return {
        200,
        fmt::format(
            fmt::runtime(pageTemplate),
            fmt::arg("refresh", build.live() ? "<meta http-equiv=\"refresh\" content=\"15\">\n" : ""),
            fmt::arg("standing", asHtml(standing)), fmt::arg("site", asHtml(state.siteNameOf(build))),
            fmt::arg("rows", rows),
            fmt::arg("footer",
                     fmt::format("Headgate, build {0}. With access, read its log with: headgate log {0}",
                                 build.id.value))),
        {{"Content-Type", "text/html; charset=utf-8"},
         {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"},
         {"Referrer-Policy", "no-referrer"},
         {"X-Content-Type-Options", "nosniff"},
         {"X-Robots-Tag", "noindex"},
         {"Cache-Control", "no-store"}}};
}

} // namespace headgate::http
