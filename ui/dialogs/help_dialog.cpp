#include "models/qt/tables/terms.h"
#include "ui/context/actions.h"
#include "ui/dialogs/dialogs.h"
#include "ui/widgets/card.h"

#include <QPushButton>

namespace headgate::ui {

namespace {

QString explanationOf(const QString& page) {
    static const std::map<QString, const char*> texts{
        {"overview", "What is wrong, who holds the builders, and what waits. The banner offers the remedy "
                     "for the worst trouble. A tile leads to the builds behind its figure: in progress, "
                     "queued or pending. Builds that wait alike, for a cap or a gate, are one row."},
        {"fleet", "One square for the production of each site, and one row for each environment: what is "
                  "live there, what is wanted, and what its checks found. Paste a commit into the filter to "
                  "see who is on it. Roll back works on any selection, and leaves a pin."},
        {"sites", "Each site's builds in progress, queued and pending, against its cap. The Teams tab sums "
                  "them up by team."},
        {"approvals", "Commits that production takes only once an operator has approved them."},
        {"failures",
         "Failed builds by cause. A row says how many sites still fail by it, and what its builds share that "
         "the successful ones of that time do not. Below are its builds, and the log of one at the line that "
         "tells why. Once the cause is mended, retry one: the rest follow if it succeeds."},
        {"builds", "Every build, and why it is pending or queued. The filter also searches errors. Sort by "
                   "Took, or choose the state slow, to see what has become slower."},
        {"rollouts",
         "Each rollout with its waves. Select one to see its sites, and to pause, resume or revert it."},
        {"gates",
         "Bulk work starts no faster than its gate allows. A pass chooses that work, and its past runs say "
         "what they chose and why they left the rest. To catch up, drain a gate's backlog."},
        {"pools", "Apps and their instances. The pre-warm pass fills each pool, behind its gate."},
        {"summary", "What one shift leaves to the next: notes, troubles, every pause, pin, window and cap "
                    "that is not the default, what lapses soon, and what people changed. Enter on a control "
                    "ends it, and on a limit changes it."},
        {"controls", "The pauses, drains, pins and overrides in force, the planned windows, and every cap "
                     "and other limit."},
        {"usage", "Who used the builders within a span, and how deploys went: how many, push to live, how "
                  "many failed their checks or were rolled back, and how soon they recovered."},
        {"whatIf", "Runs the real scheduler on a copy of the queue, or on past requests, with other caps or "
                   "gates. Nothing changes until you apply them."},
        {"activity", "Who changed what and why, and every push with what came of it. Enter on a push follows "
                     "its commit."},
        {"events", "Where events are sent, and how the last deliveries went."},
        {"settings", "This machine's back ends, forges, checks and databases, and this installation's "
                     "addresses and tokens."},
        {"site", "All that decides whether this site deploys: its repository and branch rules, its cap, a "
                 "pin or a window, and what is wanted and live in each environment."},
        {"variables", "The variables that builds get. Changing one builds nothing, and marks each "
                      "environment that it reaches as outdated."},
        {"troubles", "All that is wrong now, the worst first. Take a trouble to tell the others that you are "
                     "on it, or snooze it. The bar below offers the remedy for the selected one."},
        {"trace", "The way of one commit on each site: received, ignored and why, waiting, built, and what "
                  "its checks found."},
    };
    return texts.contains(page) ? texts.at(page) : "";
}

} // namespace

void openHelp(ConsoleContext& context, const QString& page, const QString& title) {
    auto* dialog = named(new QDialog(context.window), "helpDialog", title);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const QString text = explanationOf(page);
    auto* keys = named(new QPushButton(QObject::tr("All keys and actions…")), "keys",
                       QObject::tr("All keys and actions"));
    auto* close = named(new QPushButton(QObject::tr("Close")), "reject", QObject::tr("Close"));
    close->setDefault(true);
    auto* layout =
        column({(new Label(title))->strong(1.2), (new Label(text))->named("helpText")->wrapped(),
                (new Label(explainTermsIn(text).join("\n\n"), Tone::Muted))->named("helpTerms")->wrapped()},
               gap);
    layout->addLayout(row({keys, nullptr, close}));
    layout->setContentsMargins(22, 18, 22, 18);
    dialog->setLayout(layout);
    constexpr int width = 580;
    dialog->setFixedSize(width, layout->totalHeightForWidth(width));
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::reject);
    QObject::connect(keys, &QPushButton::clicked, dialog, [dialog, &context] {
        dialog->reject();
        openPalette(context);
    });
    close->setFocus();
    dialog->open();
}

} // namespace headgate::ui
