#include "models/simulation/replay.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/forms/form_dialog.h"
#include "ui/widgets/card.h"

#include <QGridLayout>

namespace headgate::ui {

void openRecommendation(ConsoleContext& context, const Recommendation& recommendation,
                        const BuildersNeeded& builders,
                        const std::function<void(const Recommendation::Trial&)>& use) {
    auto* dialog = new FormDialog(context, "recommendDialog", QObject::tr("The trade-off between policies"),
                                  recommendation.changeHelps ? QObject::tr("Try the suggestion")
                                                             : QObject::tr("Keep today's policy"));
    dialog->setFixedWidth(740);
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setVerticalSpacing(2);
    const auto addLine = [grid](const QStringList& cells, bool marked) {
        const int line = grid->rowCount();
        for (int i = 0; i < cells.size(); ++i) {
            auto* label = new Label(cells[i], marked ? Tone::Normal : Tone::Muted);
            grid->addWidget(marked ? label->strong() : label, line, i, Qt::AlignRight);
        }
    };
    addLine({QObject::tr("Site cap"), QObject::tr("Kept free"), QObject::tr("Overlap"),
             QObject::tr("Team cap"), QObject::tr("Average\nsite's wait"), QObject::tr("Request\nto live"),
             QObject::tr("Others'\nwait, p95"), QObject::tr("Busiest's\nwait, p95")},
            false);
    const Recommendation::Trial& best = recommendation.trials.at(recommendation.suggested);
    for (const Recommendation::Trial& trial : recommendation.trials) {
        addLine({(&trial == &best ? "→ " : "") + QString::number(trial.siteCap),
                 trial.keepFree ? QString::number(*trial.keepFree) : QObject::tr("no lending"),
                 trial.overlap ? qt(nameOf(*trial.overlap)) : QString("–"),
                 trial.teamCap ? QString::number(*trial.teamCap) : QString("–"), qt(describe(trial.siteMean)),
                 qt(describe(trial.simulated.toLive->mean)), qt(describe(trial.simulated.othersWaits.p95)),
                 qt(describe(trial.simulated.sites.front().waits.p95))},
                &trial == &best);
    }
    dialog->addWidget(holding(grid));
    dialog->addText(qt(describe(builders)), Tone::Normal)->named("buildersNeeded");
    grid->setHorizontalSpacing(16);
    dialog->showEffect(
        !recommendation.changeHelps
            ? QObject::tr("No change helps: none of these shortens the average site's wait by a tenth.")
            : QObject::tr("Suggested: the plainest setting under which the average site waits within a tenth "
                          "of the least."));
    dialog->submit = [dialog, use, best] {
        use(best);
        dialog->accept();
    };
    dialog->present();
}

void openApplyLimits(ConsoleContext& context, const std::map<LimitKey, int>& limits) {
    auto* dialog =
        new FormDialog(context, "applyDialog", QObject::tr("Apply the changed policy"), QObject::tr("Apply"));
    for (const auto& [key, value] : limits) {
        dialog->addText(qt(fmt::format("Sets {} to {}.", describe(key), value)), Tone::Normal);
    }
    auto* span = dialog->add("span", QObject::tr("For"), new SpanField(QObject::tr("Until it is changed")));
    auto* reason = dialog->add("reason", QObject::tr("Reason"),
                               new ReasonField(context.preferences, ReasonField::Empty::SaysSo));

    // Composed once for each kind of span, so that an edit by someone else meanwhile is noticed.
    const State& state = context.session.state();
    const std::array forms{settingLimits(state, limits, std::nullopt, {}),
                           settingLimits(state, limits, 1h, {})};
    dialog->forecasts = true;
    dialog->present([=]() -> Result<Command> {
        const auto length = span->span();
        HEADGATE_TRY(length);
        Together all = std::get<Together>(forms.at(*length ? 1 : 0).kind());
        for (Command& part : all.commands) {
            if (auto* set = std::get_if<SetLimit>(&part)) {
                set->span = *length;
                set->reason = reason->reason();
            }
        }
        return all;
    });
}

} // namespace headgate::ui
