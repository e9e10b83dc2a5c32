#include "models/simulation/replay.h"
#include "models/support/zones.h"
#include "ui/dialogs/dialogs.h"
#include "ui/forms/fields.h"
#include "ui/pages/pages.h"
#include "ui/widgets/comparison.h"

#include <QCheckBox>
#include <QFormLayout>

#include <fmt/format.h>

namespace headgate::ui {

namespace {

class WhatIfPage final : public Page {
public:
    explicit WhatIfPage(ConsoleContext& shared) : Page(shared, "whatIf", tr("What if")) {
        auto* result = new Card(tr("Today's policy beside the changed one"));
        result->body()->addWidget(status_);
        result->body()->addWidget(comparison_, 1);
        auto* layout = row({makeForm(), result}, gap);
        layout->setStretch(1, 1);
        setLayout(layout);
        typing_.setSingleShot(true);
        typing_.callOnTimeout(this, &WhatIfPage::reload);
    }

    void arrive(const Destination& /*destination*/) override { work_->setFocus(); }

protected:
    void hideEvent(QHideEvent* /*event*/) override { job_.drop(); }

private:
    /// In the order of the list that offers them.
    enum class Work { Backlog, Redeploys, History, File, Incident };
    using Runs = Result<std::pair<SimulationResult, SimulationResult>>;

    QWidget* makeForm() {
        work_->addItems({tr("The live backlog"), tr("The redeploys that are due"), tr("The last 7 days"),
                         tr("A file"), tr("A bulk-flood incident (invented)")});
        form_->setRowWrapPolicy(QFormLayout::DontWrapRows);
        form_->addRow(work_);
        form_->addRow(file_);
        form_->addRow(new Label(tr("If it has no durations"), Tone::Muted), duration_);
        for (const auto& [key, title] :
             {std::pair{LimitKey{LimitKind::GlobalCap}, tr("Builders (global cap)")},
              {{LimitKind::SiteCap}, tr("Default site cap")},
              {{LimitKind::TeamCap}, tr("Default team cap")},
              {{LimitKind::KeepFree}, tr("Builders kept free")},
              {{LimitKind::BulkShare}, tr("Bulk share, %")},
              {LimitKey::gateRate(Gate::Redeploy), tr("Redeploys an hour")},
              {LimitKey::gateRate(Gate::Prewarm), tr("Pre-warm batch")},
              {LimitKey::gateRate(Gate::Nightly), tr("Nightlies an hour")}}) {
            QLineEdit* field =
                named(lineField(), qt(std::string(nameOf(key.limitKind)) + key.scope.name), title);
            limits_.emplace(key, field);
            form_->addRow(new Label(title, Tone::Muted), field);
            connect(field, &QLineEdit::textChanged, this, &WhatIfPage::simulate);
        }
        overlap_->addItem(tr("Unchanged"));
        std::ranges::for_each(enumNames(Overlap{}),
                              [this](std::string_view name) { overlap_->addItem(qt(name)); });
        form_->addRow(new Label(tr("Overlap"), Tone::Muted), overlap_);
        form_->addRow(new Label(tr("Wanted p95 wait"), Tone::Muted), wanted_);
        form_->addRow(fifo_);
        form_->setVerticalSpacing(4);
        connect(overlap_, &QComboBox::currentIndexChanged, this, &WhatIfPage::simulate);
        connect(fifo_, &QCheckBox::toggled, this, &WhatIfPage::simulate);
        connect(work_, &QComboBox::currentIndexChanged, this, &WhatIfPage::reload);
        for (QLineEdit* field : {file_->line(), duration_}) {
            connect(field, &QLineEdit::textChanged, this, [this] { typing_.start(300ms); });
        }

        auto* card = new Card(tr("Try a change on"));
        card->setFixedWidth(318);
        card->body()->addLayout(form_);
        card->body()->addStretch();
        card->body()->addLayout(
            row({plainButton("rerun", tr("Run again"), [this] { reload(); }), recommend_, nullptr,
                 context.actions->button("apply", tr("Apply…"), [this] { apply(); })},
                6));
        return card;
    }

    [[nodiscard]] Work work() const { return static_cast<Work>(work_->currentIndex()); }

    [[nodiscard]] bool replays() const { return work() >= Work::History; }

    /// The limits that were typed, and differ from today's.
    [[nodiscard]] Result<std::map<LimitKey, int>> changes() const {
        std::map<LimitKey, int> typed;
        for (const auto& [key, field] : limits_) {
            const auto number = numberOf(field);
            HEADGATE_TRY(number);
            if (*number && number != limitOf(context.session.state(), key).value) {
                HEADGATE_TRY(checkLimit(key, **number));
                typed[key] = **number;
            }
        }
        return typed;
    }

    void refresh() override {
        for (const auto& [key, field] : limits_) {
            const int value = limitOf(context.session.state(), key).value;
            field->setPlaceholderText(value == unlimited ? tr("today: off") : tr("today: %1").arg(value));
        }
    }

    void say(const QString& text, Tone tone = Tone::Muted) {
        status_->setText(text);
        status_->setTone(tone);
    }

    void refuse(const Error& error) {
        job_.drop();
        comparison_->clear();
        say(qt(error.message).section('\n', 0, 2), Tone::Warning);
    }

    void reload() override {
        form_->setRowVisible(file_, work() == Work::File);
        form_->setRowVisible(duration_, work() == Work::File);
        for (QWidget* part : QList<QWidget*>{overlap_, wanted_, fifo_, recommend_}) {
            part->setEnabled(replays());
        }
        job_.drop();
        loading_.drop();
        trace_.reset();
        say(tr("Reading…"));
        if (work() == Work::History) {
            loadHistory();
        } else if (work() == Work::File) {
            loadFile();
        } else {
            adopt(bulkFloodIncident());
        }
    }

    void loadHistory() {
        const auto read = [since = context.session.now() - std::chrono::days(7)](History& history) {
            return std::make_shared<const std::vector<PastRequest>>(history.pastRequests(since));
        };
        context.session.fetchSlowly(loading_, read, [this](const auto& past) {
            if (!past || std::ranges::none_of(**past, [](const PastRequest& request) {
                    return request.duration.has_value();
                })) {
                refuse(past ? Error{Fault::NotFound, "No build has finished in the last 7 days. Try a file, "
                                                     "or the invented incident."}
                            : past.error());
                return;
            }
            context.session.simulate(
                loading_, [past = *past](const State&, Time, const Cancelled&) { return traceOf(*past); },
                [this](Trace trace) { adopt(std::move(trace)); });
        });
    }

    void loadFile() {
        const auto given = parseDuration(textOf(duration_));
        if (file_->path().empty() || (!given && !textOf(duration_).empty())) {
            refuse(file_->path().empty()
                       ? Error{Fault::Invalid, "Choose a CSV with site, branch, created_at and duration_s, "
                                               "or a JSON export from GitHub or GitLab."}
                       : given.error());
            return;
        }
        context.session.local(
            loading_,
            [path = file_->path(), duration = given ? std::optional(*given) : std::nullopt](
                Workstation& workstation) { return workstation.readTrace(path, duration); },
            [this](Result<Trace> trace) { trace ? adopt(std::move(*trace)) : refuse(trace.error()); });
    }

    void adopt(Trace trace) {
        trace_ = std::make_shared<const Trace>(std::move(trace));
        simulate();
    }

    [[nodiscard]] auto policyMaker(const std::map<LimitKey, int>& typed) const {
        return [typed, overlap = parseEnum<Overlap>(overlap_->currentText().toStdString()),
                fifo = fifo_->isChecked()](const State& state) {
            Policy policy = Policy::of(state, systemZoneOffset);
            for (const auto& [key, value] : typed) {
                policy.limits[key] = value;
            }
            policy.overlap = overlap;
            policy.fifo = fifo;
            return policy;
        };
    }

    void simulate() {
        const auto typed = changes();
        if (!typed) {
            refuse(typed.error());
        }
        if (!typed || !trace_) {
            return;
        }
        say(tr("Simulating…"));
        const auto show = [this](const Runs& runs) {
            if (runs) {
                present(runs->first, runs->second);
            } else {
                refuse(runs.error());
            }
        };
        if (replays()) {
            context.session.simulate(
                job_,
                [trace = trace_, changed = policyMaker(*typed)](const State& state, Time,
                                                                const Cancelled& cancelled) {
                    return Runs(std::pair<SimulationResult, SimulationResult>(
                        replay(*trace, Policy::of(state, systemZoneOffset), cancelled).withBulkApart(),
                        replay(*trace, changed(state), cancelled).withBulkApart()));
                },
                show);
            return;
        }
        const Scope scope = work() == Work::Redeploys ? Scope::gate(Gate::Redeploy) : Scope::all();
        context.session.simulate(
            job_,
            [scope, typed = *typed, durations = context.figures.durations()](State state, Time now,
                                                                             const Cancelled& cancelled) {
                const Command change = settingLimits(state, typed, std::nullopt, "What if");
                return compareForecasts(std::move(state), now, *durations, scope, change, cancelled);
            },
            show);
    }

    void present(const SimulationResult& today, const SimulationResult& changed) {
        comparison_->setRuns(today, changed);
        if (today.requests == 0) {
            comparison_->clear();
            say(tr("Nothing is waiting. Try the last 7 days, a file, or the invented incident."));
        } else if (!replays()) {
            say(context.figures.durations()->known()
                    ? tr("From now, if nothing more is requested and builds take as long as they have "
                         "lately.")
                    : tr("From now. No build has finished yet, so each is taken to last %1.")
                          .arg(qt(describe(Durations::assumed))));
        } else {
            say(qt(fmt::format("{} of {}; the busiest is {}. {}", counted(today.requests, "request"),
                               counted(trace_->sites().size(), "site"), today.sites.front().name,
                               fmt::join(trace_->notes, " "))));
        }
    }

    void recommendCaps() {
        const auto typed = changes();
        if (!typed || !trace_) {
            return;
        }
        const auto p95 = parseDuration(textOf(wanted_), 0s);
        if (!p95) {
            say(qt(p95.error().message), Tone::Warning);
            return;
        }
        say(tr("Trying policies, and numbers of builders…"));
        context.session.simulate(
            job_,
            [trace = trace_, policy = policyMaker(*typed), p95 = *p95](const State& state, Time,
                                                                       const Cancelled& cancelled) {
                return std::pair(recommend(*trace, policy(state), cancelled),
                                 buildersFor(*trace, policy(state), p95, cancelled));
            },
            [this](const std::pair<Recommendation, BuildersNeeded>& advice) {
                simulate();
                openRecommendation(context, advice.first, advice.second,
                                   [this](const Recommendation::Trial& trial) { take(trial); });
            });
    }

    void take(const Recommendation::Trial& trial) {
        fifo_->setChecked(false);
        limits_.at({LimitKind::SiteCap})->setText(QString::number(trial.siteCap));
        limits_.at({LimitKind::KeepFree})
            ->setText(trial.keepFree ? QString::number(*trial.keepFree) : QString());
        if (trial.teamCap) {
            limits_.at({LimitKind::TeamCap})->setText(QString::number(*trial.teamCap));
        }
        if (trial.overlap) {
            overlap_->setCurrentText(qt(nameOf(*trial.overlap)));
        }
    }

    void apply() {
        const auto typed = changes();
        if (typed && !typed->empty()) {
            openApplyLimits(context, *typed);
        } else if (typed) {
            say(tr("Type a limit that differs from today's. The overlap is set on each site."),
                Tone::Warning);
        }
    }

    QFormLayout* form_ = new QFormLayout;
    QComboBox* work_ = named(new QComboBox, "whatIfWork", tr("What to simulate"));
    PathField* file_ =
        named(new PathField(PathField::Use::Open, {}, tr("Traces (*.csv *.json);;All files (*)")),
              "whatIfFile", tr("Trace file"));
    QLineEdit* duration_ = named(lineField({}, "5m"), "whatIfDuration", tr("Duration of each build"));
    std::map<LimitKey, QLineEdit*> limits_;
    QComboBox* overlap_ = named(new QComboBox, "whatIfOverlap", tr("Overlap"));
    QLineEdit* wanted_ =
        named(lineField("5 min"), "whatIfWanted", tr("The p95 wait for which Recommend counts builders"));
    QCheckBox* fifo_ =
        named(new QCheckBox(tr("No throttle: first come, first served")), "whatIfFifo", tr("No throttle"));
    QToolButton* recommend_ = plainButton("recommend", tr("Recommend"), [this] { recommendCaps(); });
    Label* status_ = (new Label({}, Tone::Muted))->named("whatIfStatus")->wrapped();
    Comparison* comparison_ = new Comparison;
    std::shared_ptr<const Trace> trace_;
    QTimer typing_;
    LatestJob loading_;
    LatestJob job_;
};

} // namespace

Page* makeWhatIfPage(ConsoleContext& context) {
    return new WhatIfPage(context);
}

} // namespace headgate::ui
