#include "app/formats/incident_json.h"

namespace headgate {

namespace {

std::optional<double> inSeconds(std::optional<Duration> span) {
    return span ? std::optional(std::chrono::duration<double>(*span).count()) : std::nullopt;
}

void writeSums(JsonWriter& out, const TrendStep& step) {
    out("builds", step.builds);
    out("failed", step.failed);
    out("deploys", step.deploys, "Those that succeeded");
    out("mean_duration_s", inSeconds(step.meanDuration()));
    out("mean_push_to_live_s", inSeconds(step.meanUntilLive()));
}

} // namespace

void write(JsonWriter& out, const CauseView& view) {
    const EndedBuild none;
    const EndedBuild& latest = view.builds.empty() ? none : *view.builds.back();
    out("id", view.id);
    out("line", view.line, "Of its latest failure. Only those who may read logs get a line of the log");
    out("pattern", view.pattern, "The line, with … wherever its failures differ");
    out("builds", view.builds.size());
    out("sites", view.sites);
    out("teams", view.teams);
    out("failing", view.failing, "The sites that still fail by it");
    out("first_at", (view.builds.empty() ? none : *view.builds.front()).finishedAt);
    out("last_at", latest.finishedAt);
    out("last_build", latest.id);
    out("new", view.isNew, "Whether the week before did not see it");
    out.list("shared", view.shared, [](JsonWriter& inner, const SharedTrait& trait) {
        inner("kind", trait.kind);
        inner("value", OrNull{trait.value});
        inner("text", trait.text);
    });
    out("evidence", OrNull{view.evidence});
    out("retried_first", view.retry.trial, "The others are retried if this build succeeds");
}

void write(JsonWriter& out, const TroubleView& view) {
    const Alert alert = view.alert.value_or(Alert{});
    out("id", view.alert ? std::optional(alert.id) : std::nullopt,
        "Null until a scheduler has noticed it, which takes seconds");
    out("code", view.trouble);
    out("subject", OrNull{view.subject});
    out("text", view.text);
    out("severe", view.severe());
    out("since", view.alert ? std::optional(alert.since) : std::nullopt);
    out("cause", view.cause == Id<Cause>{} ? std::nullopt : std::optional(view.cause));
    out("taken_by", OrNull{alert.takenBy});
    out("care", OrNull{view.care}, "Who has taken or snoozed it, in words");
    out("snoozed_until", view.snoozed ? alert.snoozedUntil : std::nullopt);
    out("snooze_reason", OrNull{view.snoozed ? std::string_view(alert.snoozeReason) : ""});
}

void write(JsonWriter& out, const CommitWays& found) {
    out("commit", found.commit);
    out("subject", OrNull{found.facts.subject});
    out("author", OrNull{found.facts.author});
    out("link", OrNull{found.facts.link});
    out.list("ways", found.ways, [](JsonWriter& inner, const CommitWay& way) {
        inner("site", OrNull{way.site}, "Null for a push that no site looked at, such as a late one");
        inner("branch", way.branch);
        inner("stage", way.stage);
        inner("text", way.text);
        inner("build", way.build);
        inner("verdict", way.verdict);
        inner.list("steps", way.steps, [](JsonWriter& each, const CommitWay::Step& step) {
            each("at", step.at);
            each("text", step.text);
        });
    });
    out("remarks", found.remarks);
}

void write(JsonWriter& out, const Handover& handover, const std::string& installation) {
    out.list("items", handover.items, [](JsonWriter& inner, const HandoverItem& item) {
        inner("part", item.part);
        inner("text", item.text);
        inner("who", OrNull{item.who});
        inner("at", item.at, "When it began or, for what lapses, when it does");
        inner("why", OrNull{item.why});
        inner("control", item.control);
    });
    out("markdown", handover.markdown(installation));
}

void write(JsonWriter& out, const std::vector<TrendStep>& steps, const ReleaseFigures& releases) {
    writeSums(out, sumOf(steps));
    out("releases", releases.releases,
        "The commits that went live in production, of each environment's last 20");
    out("bad_releases", releases.bad, "Those that failed their checks, or were rolled back");
    out("median_recovery_s", inSeconds(releases.medianRecovery));
    out.list("steps", steps, [](JsonWriter& inner, const TrendStep& step) {
        inner("at", step.at);
        writeSums(inner, step);
    });
}

} // namespace headgate
