#include "ui/panels/load_chart.h"

#include "ui/widgets/plot.h"
#include "ui/widgets/theme.h"

#include <QButtonGroup>
#include <QToolButton>

namespace headgate::ui {
namespace {

constexpr int steps = 400;

struct Range {
    const char* text;
    Duration length;
};

constexpr std::array<Range, 6> ranges{
    {{"5 min", 5min}, {"15 min", 15min}, {"1 h", 1h}, {"6 h", 6h}, {"24 h", 24h}, {"7 d", 168h}}};

QToolButton* flatButton(const QString& text, const QString& name, const QString& accessibleName) {
    auto* button = named(new QToolButton, name, accessibleName);
    button->setText(text);
    button->setFont(fontOf(0.88));
    button->setCheckable(true);
    button->setProperty("role", "flat");
    return button;
}

} // namespace

LoadChart::LoadChart(ConsoleContext& context, const QString& name)
    : Card(tr("Builds over time")),
      context_(context),
      running_(named(new Plot({{Tone::InProgress, Plot::Style::Area, tr("In progress")},
                               {Tone::Muted, Plot::Style::Dashed, tr("Cap")}}),
                     name + "Running", tr("Builds in progress over time"))),
      waiting_(named(new Plot({{Tone::Pending, Plot::Style::Area, tr("Pending")},
                               {Tone::Queued, Plot::Style::Area, tr("Queued")}}),
                     name + "Waiting", tr("Waiting builds over time"))),
      range_(ranges.at(context.target.demo ? 0 : 1).length),
      redraw_(700ms, [this] { draw(); }) {
    setObjectName(name);
    addRanges();
    body()->setContentsMargins(4, 0, 12, 4);
    body()->setSpacing(0);
    body()->addWidget(running_, 10);
    body()->addWidget(waiting_, 12);

    Session& session = context.session;
    connect(&session, &Session::replaced, this, &LoadChart::fetch);
    connect(&session, &Session::changed, this, &LoadChart::follow);
    connect(&session, &Session::refreshed, this, [this] {
        if (context_.session.now() - drawnAt_ >= std::max<Duration>(5s, range_ / steps)) {
            redraw_.poke();
        }
    });
}

void LoadChart::addRanges() {
    auto* wait = flatButton(tr("Waits"), objectName() + "Waits",
                            tr("Show the longest wait instead of the waiting builds"));
    connect(wait, &QToolButton::toggled, this, [this](bool on) {
        showWait_ = on;
        draw();
    });
    addControls({wait, new Label("·", Tone::Muted)});

    const QString key = objectName() + "/range";
    auto* group = new QButtonGroup(this);
    for (const Range& range : ranges) {
        range_ = context_.preferences.value(key) == range.text ? range.length : range_;
    }
    for (const Range& range : ranges) {
        auto* button = flatButton(range.text, objectName() + QString(range.text).remove(' '),
                                  tr("Show the last %1").arg(range.text));
        button->setChecked(range.length == range_);
        group->addButton(button);
        addControls({button});
        connect(button, &QToolButton::toggled, this, [this, key, range](bool on) {
            if (on) {
                range_ = range.length;
                context_.preferences[key] = range.text;
                fetch();
            }
        });
    }
}

void LoadChart::setSite(std::optional<SiteId> site) {
    if (std::exchange(site_, site) != site) {
        title()->setText(site ? qt(context_.session.state().at(*site).name) : tr("Builds over time"));
        past_ = {};
        fetch();
    }
}

void LoadChart::showEvent(QShowEvent* event) {
    Card::showEvent(event);
    fetch();
}

bool LoadChart::concernsUs(const AuditEntry& entry) const {
    const State& state = context_.session.state();
    const Site* site = site_ ? state.find(*site_) : nullptr;
    if (!site) {
        return entry.via != Channel::Scheduler;
    }
    // Of what is done to no site in particular, only a limit or a control bears on this one.
    const bool bears =
        entry.scope.kind == ScopeKind::All
            ? entry.limitKind || entry.control
            : entry.scope.covers({site->name, site->backend, std::nullopt, state.teamOf(site->id).name});
    return entry.via != Channel::Scheduler && bears;
}

void LoadChart::fetch() {
    if (!isVisible() || !context_.session.loaded()) {
        return;
    }
    fetchedAt_ = context_.session.now();
    const auto work = [site = site_, from = fetchedAt_ - range_, step = range_ / steps](History& history) {
        Past past{history.samples(site, from, step), history.audit({.from = from, .limit = 200})};
        std::ranges::reverse(past.actions);
        return past;
    };
    context_.session.fetch(fetching_, work, [this](Result<Past> past) {
        if (past) {
            past_ = std::move(*past);
            std::erase_if(past_.actions, [this](const AuditEntry& entry) { return !concernsUs(entry); });
        }
        draw();
    });
}

void LoadChart::follow(const Changes& changes) {
    if (!isVisible()) {
        return;
    }
    std::ranges::copy_if(changes.of<AuditEntry>(), std::back_inserter(past_.actions),
                         [this](const AuditEntry& entry) { return concernsUs(entry); });
    redraw_.poke();
}

Sample LoadChart::present() const {
    const State& state = context_.session.state();
    const Time now = context_.session.now();
    const Load load = site_ ? state.load(*site_) : state.load();
    const Build* oldest = site_ ? oldestWaiting(state, *site_) : oldestWaiting(state);
    return {.at = now,
            .inProgress = load.inProgress,
            .queued = load.queued,
            .pending = load.pending,
            .cap = site_ && state.find(*site_) ? siteCap(state, state.at(*site_)) : globalCap(state),
            .waitSeconds = oldest ? static_cast<int>((now - oldest->requestedAt) / 1s) : 0};
}

QString LoadChart::describeAt(Time time) const {
    for (const AuditEntry& action : past_.actions) {
        if (std::chrono::abs(action.at - time) < range_ / 150) {
            return formatClock(action.at, "HH:mm:ss") +
                   qt(fmt::format(" · {}: {}", action.actor, action.summary));
        }
    }
    const auto after = std::ranges::upper_bound(past_.samples, time, {}, &Sample::at);
    if (after == past_.samples.begin()) {
        return tr("No data for this time");
    }
    const Sample& sample = *std::prev(after);
    return formatClock(time, range_ > 6h ? "ddd HH:mm" : "HH:mm:ss") +
           qt(fmt::format(" · {} of {} in progress · {} queued · {} pending · longest wait {}",
                          sample.inProgress, sample.cap, sample.queued, sample.pending,
                          describe(std::chrono::seconds(sample.waitSeconds))));
}

void LoadChart::draw() {
    if (!isVisible() || !context_.session.live()) {
        return;
    }
    const Time now = drawnAt_ = context_.session.now();
    // What has happened since the fetch is drawn from the live state, until there is enough to merge again.
    past_.samples.push_back(present());
    if (past_.samples.size() > std::size_t{3} * steps && !fetching_.busy()) {
        fetch();
    }

    Plot::Content running{.caption =
                              (site_ ? tr("In progress · site cap %1") : tr("In progress · global cap %1"))
                                  .arg(past_.samples.back().cap),
                          .from = secondsAt(now - range_),
                          .to = secondsAt(now),
                          .points = {{}, {}}};
    running.describeAt = [this](double x) { return describeAt(Time(Duration(std::llround(x * 1000)))); };
    Plot::Content waiting = running;
    waiting.caption = showWait_ ? tr("Longest wait") : tr("Queued and pending");
    waiting.ticks = timeTicks(now - range_, now);
    if (showWait_) {
        waiting.withLegend = false;
        waiting.formatY = [](double minutes) { return tr("%1 m").arg(minutes); };
    }
    for (const Sample& sample : past_.samples) {
        const double x = secondsAt(sample.at);
        running.points[0] << QPointF(x, sample.inProgress);
        running.points[1] << QPointF(x, sample.cap);
        waiting.points[0] << QPointF(x,
                                     showWait_ ? sample.waitSeconds / 60.0 : sample.queued + sample.pending);
        if (!showWait_) {
            waiting.points[1] << QPointF(x, sample.queued);
        }
    }
    std::erase_if(past_.actions, [&](const AuditEntry& action) { return action.at < now - range_; });
    for (const AuditEntry& action : past_.actions) {
        running.marks.push_back({secondsAt(action.at)});
        waiting.marks.push_back({secondsAt(action.at), qt(action.actor + ": " + action.summary)});
    }
    running_->setContent(std::move(running));
    waiting_->setContent(std::move(waiting));
}

} // namespace headgate::ui
