#include "ui/panels/builder_lanes.h"

#include "models/core/base/text.h"
#include "ui/context/notices.h"
#include "ui/widgets/theme.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace headgate::ui {

namespace {

constexpr std::array<Duration, 7> laneSpans{5min, 15min, 1h, 6h, 24h, 168h, 720h};

/// Those that any lanes last showed, so that a team keeps its colour from page to page.
std::vector<std::string> colouredTeams(const QVariantMap& preferences) {
    std::vector<std::string> teams;
    std::ranges::transform(preferences.value("lanes/teams").toStringList(), std::back_inserter(teams),
                           &QString::toStdString);
    return teams;
}

bool isByHand(const AuditEntry& entry) {
    return entry.via != Channel::Scheduler || entry.action == "window";
}

} // namespace

BuilderLanes::BuilderLanes(ConsoleContext& context, const QString& name, Duration usual)
    : Card(tr("Builders")),
      context_(context),
      view_(named(new LanesView, name + "View",
                  tr("Who held each builder. Plus and minus zoom, and the arrows move"))),
      range_(named(new QComboBox, name + "Range", tr("The span shown"))),
      length_(usual),
      redraw_(700ms, [this] { arrange(); }) {
    setObjectName(name);
    auto* legend = row({}, 4);
    for (const int group : {2, 3, 4, 5, Lanes::bulk, Lanes::others}) {
        QToolButton* key = legend_.emplace_back(plainButton(QStringLiteral("%1Group%2").arg(name).arg(group),
                                                            {}, [this, group] { showBuildsOf(group); }));
        key->setProperty("role", "flat");
        key->setProperty("group", group);
        key->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        key->setIconSize({8, 8});
        key->setFont(fontOf(0.85));

        key->hide();
        legend->addWidget(key);
    }
    range_->setEditable(true);
    range_->setInsertPolicy(QComboBox::NoInsert);
    range_->setCompleter(nullptr);
    range_->setMinimumWidth(135);
    range_->setToolTip(
        tr("A span up to now, or an hour such as 2026-12-30 14:00. Drag across the lanes to zoom"));
    std::ranges::for_each(laneSpans, [this](Duration each) { range_->addItem(qt(describe(each))); });
    range_->setCurrentText(qt(describe(usual)));
    addControls({range_});
    legend->addStretch();
    legend->setContentsMargins(9, 0, 0, 0);
    QWidget* keys = holding(legend);
    keys->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    body()->setContentsMargins(4, 0, 12, 4);
    body()->setSpacing(0);
    body()->addWidget(keys);
    body()->addWidget(view_, 1);

    connect(range_, &QComboBox::activated, this, &BuilderLanes::readTyped);
    connect(range_->lineEdit(), &QLineEdit::returnPressed, this, &BuilderLanes::readTyped);
    connect(view_, &LanesView::spanChosen, this, [this](Time from, Time to) {
        choose(std::clamp<Duration>(to - from, 10s, longestDuration), to);
    });
    connect(view_, &LanesView::buildChosen, this,
            [this](BuildId id) { context_.go({.page = "builds", .build = id}); });
    connect(view_, &LanesView::momentChosen, this, [this](Time at) {
        context_.go({.page = "builds", .filter = anyBuild, .span = std::pair(at - length_ / 10, at)});
    });
    connect(&context.session, &Session::replaced, this, &BuilderLanes::fetch);
    connect(&context.session, &Session::changed, this, &BuilderLanes::follow);
    connect(&context.session, &Session::refreshed, this, [this] {
        if (!end_ &&
            context_.session.now() - shownAt_ >= std::max<Duration>(5s, 2 * length_ / Lanes::steps)) {
            redraw_.poke();
        }
    });
}

void BuilderLanes::showBuildsOf(int group) {
    const Lanes& lanes = view_->lanes();
    const bool bulk = group == Lanes::bulk;
    // The sums of a long span do not tell bulk work from the rest of a team's.
    Destination builds{.page = "builds",
                       .filter = bulk                 ? "bulk"
                                 : lanes.held.empty() ? "interactive"
                                                      : anyBuild,
                       .span = span()};
    if (group == Lanes::others) {
        const State& state = context_.session.state();
        builds.site = "other teams";

        for (const auto& [id, site] : state.all<Site>()) {
            if (lanes.groupOf(state.teamOf(id).name) == group) {
                builds.sites.insert(id);
            }
        }
    } else if (!bulk) {
        builds.site = teamPrefix + lanes.teams.at(static_cast<std::size_t>(group - 2));
    }
    for (const Lanes::Bar& bar : lanes.bars) {
        if (bar.group == group && !bulk) {
            builds.sites.insert(bar.build.site); // It may have been removed since.
        }
    }
    context_.go(builds);
}

std::pair<Time, Time> BuilderLanes::span() const {
    const Time end = end_.value_or(context_.session.now());
    return {end - length_, end};
}

void BuilderLanes::readTyped() {
    const QString typed = range_->currentText();
    if (const auto length = parseDuration(typed.toStdString())) {
        choose(*length, std::nullopt);
    } else if (const auto from = parseClock(typed)) {
        const Duration shown = typed.contains(':') ? 1h : 24h;
        choose(shown, *from + shown);
    } else {
        context_.notices->say(
            tr("Type a span such as 2 h, a day such as 2026-12-30, or an hour such as 2026-12-30 14:00."),
            Tone::Warning);
    }
}

void BuilderLanes::choose(Duration length, std::optional<Time> end) {
    length_ = length;
    end_ = end < context_.session.now() - 2s ? end : std::nullopt;
    range_->setEditText(end_ ? formatClock(*end_ - length, "yyyy-MM-dd HH:mm") : qt(describe(length)));
    range_->lineEdit()->setCursorPosition(0);
    fetch();
    Q_EMIT spanChanged();
}

void BuilderLanes::showEvent(QShowEvent* event) {
    Card::showEvent(event);
    fetch();
}

void BuilderLanes::hideEvent(QHideEvent* event) {
    Card::hideEvent(event);
    finished_.reset(); // They are read again when it is shown.
}

void BuilderLanes::fetch() {
    finished_.reset();
    if (!isVisible() || !context_.session.loaded()) {
        return;
    }
    const auto work = [span = span(), open = !end_](History& history) {
        const Time to = span.second + (open ? 1min : 0min);
        return std::pair(std::make_shared<const std::vector<Build>>(
                             history.buildsDuring(span.first, to, Lanes::mostBars + 1)),
                         history.audit({.from = span.first, .to = to, .limit = 500}));
    };
    context_.session.fetchSlowly(job_, work, [this](const auto& past) {
        if (past) {
            std::tie(finished_, controls_) = *past;
            std::erase_if(controls_, std::not_fn(isByHand));
            std::ranges::reverse(controls_);
            arrange();
        }
    });
}

void BuilderLanes::follow(const Changes& changes) {
    if (!isVisible() || !finished_ || std::ssize(*finished_) > Lanes::mostBars ||
        changes.of<Build>().size() + changes.of<AuditEntry>().size() == 0) {
        return;
    }
    std::ranges::copy_if(changes.of<AuditEntry>(), std::back_inserter(controls_), isByHand);
    const auto [from, to] = span();
    const auto endedWithin = [&, until = to](const Build& build) {
        return !build.live() && build.requestedAt <= until;
    };
    if (std::ranges::any_of(changes.of<Build>(), endedWithin)) {
        auto all = std::make_shared<std::vector<Build>>();
        std::ranges::copy_if(changes.of<Build>(), std::back_inserter(*all), endedWithin);
        std::ranges::copy_if(*finished_, std::back_inserter(*all), [&, since = from](const Build& build) {
            return build.finishedAt >= since &&
                   std::ranges::count(changes.of<Build>(), build.id, &Build::id) == 0;
        });
        finished_ = std::move(all);
    }
    redraw_.poke();
}

void BuilderLanes::arrange() {
    if (!isVisible() || !finished_ || !context_.session.live()) {
        return;
    }
    if (job_.busy()) {
        redraw_.poke();
        return;
    }
    shownAt_ = context_.session.now();
    const bool tooMany = std::ssize(*finished_) > Lanes::mostBars;
    context_.session.analyse(
        job_,
        [span = span(), finished = finished_,
         coloured = colouredTeams(context_.preferences)](const State& state, Time now) {
            return std::make_shared<Lanes>(
                Lanes::of(state, now, span.first, span.second, *finished, coloured));
        },
        [this, tooMany](const std::shared_ptr<Lanes>& lanes) {
            if (tooMany) {
                summarise(lanes);
            } else {
                present(lanes);
            }
        });
}

void BuilderLanes::summarise(const std::shared_ptr<Lanes>& lanes) {
    context_.session.fetchSlowly(
        job_,
        [lanes, groups = lanes->groupsOfSites(context_.session.state())](History& history) {
            lanes->takeShares(history.timeShares(lanes->from, lanes->to, lanes->step(), groups));
            return lanes;
        },
        [this](const Result<std::shared_ptr<Lanes>>& summed) {
            if (summed) {
                present(*summed);
            }
        });
}

void BuilderLanes::present(const std::shared_ptr<Lanes>& lanes) {
    std::ranges::copy_if(controls_, std::back_inserter(lanes->controls), [&](const AuditEntry& entry) {
        return entry.at >= lanes->from && entry.at <= lanes->to;
    });
    for (QToolButton* key : legend_) {
        const int group = key->property("group").toInt();
        const QString name = group >= 2             ? qt(lanes->teams.at(static_cast<std::size_t>(group - 2)))
                             : group == Lanes::bulk ? tr("bulk")
                                                    : tr("others");
        const auto has = [group](const auto& step) { return step.at(static_cast<std::size_t>(group)) > 0; };
        QPixmap swatch(8, 8);
        swatch.fill(colourOfGroup(group));
        key->setIcon(swatch);
        key->setText(key->fontMetrics().elidedText(name, Qt::ElideRight, 70).replace('&', "&&"));
        key->setAccessibleName(name);
        key->setToolTip(plainTip(name));
        key->setVisible(std::ranges::count(lanes->bars, group, &Lanes::Bar::group) > 0 ||
                        std::ranges::any_of(lanes->waiting, has) || std::ranges::any_of(lanes->held, has));
    }
    view_->setLanes(lanes, shownAt_);
    QStringList teams;
    std::ranges::transform(lanes->teams, std::back_inserter(teams), qt);
    context_.preferences["lanes/teams"] = teams;
}

} // namespace headgate::ui
