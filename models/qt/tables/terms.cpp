#include "models/qt/tables/terms.h"

#include "models/qt/tables/cell.h"

#include <QRegularExpression>

namespace headgate {

QStringList explainTermsIn(const QString& text) {
    struct Term {
        const char* word;
        const char* title;
        const char* meaning;
    };

    static constexpr auto terms = std::to_array<Term>({
        {"in progress", "In progress", "A back end has the build, and it holds a builder."},
        {"queued", "Queued", "The build has a slot of its site, and waits only for a free builder."},
        {"pending", "Pending", "The build waits for its site's cap, a gate, a pause or a pin."},
        {"cap", "Cap",
         "The most builds that may be in progress at once: in all, or for a site, a team or a back end."},
        {"gate", "Gate", "The limit on one kind of bulk work, such as ten redeploys an hour."},
        {"pass", "Pass",
         "A scheduled run that chooses bulk work. Its gate then decides when those builds start."},
        {"bulk", "Bulk work",
         "Redeploys, nightlies, pre-warming and rollouts. They get only a share of the builders."},
        {"pool", "Pool", "An app's instances that are built ahead, so that a claim gets one at once."},
        {"drain", "Drain",
         "A pause that says when nothing is left in progress, or extra starts until a backlog is gone."},
        {"pin", "Pin", "Keeps a branch on one commit after a rollback, until an operator ends it."},
        {"window", "Window", "A pause that is planned: once, daily or weekly."},
        {"cause", "Cause", "Errors that differ only in sites, paths, numbers and times."},
        {"wanted", "Wanted",
         "The commit of a branch's newest request. An environment is behind while another is live."},
        {"environment", "Environment", "One branch or preview of a site."},
        {"checks", "Checks",
         "What Headgate found when it tried the site after a deploy: good, bad or unknown."},
        {"rollout", "Rollout", "Takes one release to many sites in waves, and halts if too many fail."},
        {"took", "Took", "How long the build ran. It is slow at twice the usual time of its branch."},
        {"snooze", "Snooze", "Keeps a trouble out of the banner for a while. It alerts again if it lasts."},
        {"push to live", "Push to live", "The time from a push until its deploy has succeeded."},
        {"p95", "p95", "Nineteen in twenty took no longer than this."},
    });
    static const QRegularExpression otherThanWords("[^a-z0-9]+");
    const QString words = ' ' + text.toLower().replace(otherThanWords, " ") + ' ';
    QStringList lines;
    for (const Term& term : terms) {
        if (std::ranges::any_of(std::array{" ", "s ", "es "}, [&](const char* ending) {
                return words.contains(' ' + QString(term.word) + ending);
            })) {
            lines << QString(term.title) + ": " + term.meaning;
        }
    }
    return lines;
}

QString termsTip(const QString& text) {
    return plainTip(explainTermsIn(text).join('\n'));
}

} // namespace headgate
