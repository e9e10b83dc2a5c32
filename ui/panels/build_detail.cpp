#include "ui/panels/build_detail.h"

#include "models/core/base/names.h"
#include "models/core/insight/views.h"
#include "models/qt/tables/tables.h"
#include "ui/widgets/theme.h"

#include <QDesktopServices>
#include <QFontDatabase>
#include <QToolButton>
#include <QUrl>

namespace headgate::ui {

namespace {

/// Small enough for one piece to be laid out without a stall.
constexpr std::int64_t pieceBytes = 16'000;

} // namespace

BuildDetail::BuildDetail(ConsoleContext& context)
    : Card({}),
      context_(context),
      facts_(new TextPane("buildFacts", tr("Timeline and reasons"))),

      open_(plainButton("openOnPlatform", tr("Open on the platform"),
                        [this] { QDesktopServices::openUrl(QUrl(qt(build_.link))); })) {
    addControls({open_});
    addControls(log_->controls());
    open_->hide();
    named(this, "buildDetail", tr("Build details"));

    auto* panes = row({facts_, log_}, gap);
    panes->setStretch(0, 4);
    panes->setStretch(1, 5);
    body()->addLayout(panes);
    following_.callOnTimeout(this, &BuildDetail::readLog);
}

void BuildDetail::setBuild(const Build& build) {
    const Build before = std::exchange(build_, build);
    if (build.id != before.id || build.attempt != before.attempt) {
        reading_.drop();
        log_->clear();
        offset_ = 0;

        logComplete_ = false;
    }
    if (build.id != before.id || build.requests != before.requests) {
        requests_.clear();
        fetchRequests();
    }
    title()->setText(qt(fmt::format("{}  {} · {}", label(build.id),
                                    context_.session.state().siteNameOf(build), describeWork(build))));
    open_->setVisible(build.link.str().starts_with("https://") || build.link.str().starts_with("http://"));
    facts_->setLines(facts());
    readLog();
}

QStringList BuildDetail::facts() const {
    const CellContext cells = context_.figures.cells();
    QStringList lines;
    if (build_.waiting()) {
        lines << tr("It is %1, and waits because:").arg(qt(nameOf(build_.state)));
        for (const Reason& reason : reasonsFor(cells.state, build_, cells.now)) {
            lines << qt("• " + reason.text);
        }
        const Cell estimate = estimateOf(cells, build_);
        lines << (estimate.text == dashCell().text ? estimate.tip : tr("Starts in %1").arg(estimate.text));
    } else {
        lines << qt(capitalised(nameOf(build_.state))) + ": " +
                     (build_.state == BuildState::Error ? qt(build_.message) : statusOf(cells, build_).text);
    }
    const std::string commit = commitToShow(build_);
    lines << (commit.empty() ? tr("Commit: the branch's head") : tr("Commit: %1").arg(qt(commit)));
    if (const CommitFacts& facts = factsOf(cells.state, build_.site, commit); !facts.subject.empty()) {
        lines << qt(fmt::format("“{}”{}", facts.subject, facts.author.empty() ? "" : ", by " + facts.author));
    }
    if (build_.usualMs > 0) {
        lines << tr("Its branch usually takes %1.").arg(qt(describe(Duration(build_.usualMs))));
    }
    if (builtAnotherCommit(build_)) {
        lines << tr("Its back end built another: %1").arg(qt(build_.builtCommit));
    }
    if (!build_.step.empty()) {
        lines << tr("Step: %1").arg(qt(build_.step));
    }
    if (!build_.reference.empty()) {
        lines << tr("Known to %1 as %2").arg(qt(build_.backend), qt(build_.reference));
    }

    std::multimap<Time, QString> events{
        {build_.requestedAt,
         build_.retryOf ? tr("Requested, to retry %1").arg(qt(label(*build_.retryOf))) : tr("Requested")}};
    for (auto request = requests_.rbegin(); request != requests_.rend(); ++request) {
        const QString who =
            qt(fmt::format(" by {} ({}{})", request->requester, nameOf(request->source),
                           request->commit.empty() ? "" : ", " + request->commit.substr(0, 10)));
        if (request == requests_.rbegin() && std::ssize(requests_) >= build_.requests) {
            events.begin()->second += who;
        } else {
            events.emplace(request->at, tr("Merged: a request") + who);
        }
    }
    for (const auto& [time, text] : {std::pair{build_.queuedAt, tr("Queued")},
                                     {build_.frontAt, tr("Moved to the front")},
                                     {build_.startedAt, tr("Handed to %1").arg(qt(build_.backend))},
                                     {build_.processingAt, tr("Began to run")},
                                     {build_.stopAt, tr("Told to stop")},
                                     {build_.finishedAt, tr("Ended: %1").arg(qt(nameOf(build_.state)))}}) {
        if (time) {
            events.emplace(*time, text);
        }
    }
    lines << QString() << formatClock(build_.requestedAt, "dddd d MMMM, t");
    for (const auto& [time, text] : events) {
        lines << formatClock(time, "HH:mm:ss") + "  " + text;
    }
    return lines;
}

void BuildDetail::fetchRequests() {
    context_.session.fetch(
        fetching_, [id = build_.id](History& history) { return history.requests(id); },
        [this](const Result<std::vector<Request>>& requests) {
            requests_ = requests.value_or(std::vector<Request>());
            facts_->setLines(facts());
        });
}

void BuildDetail::showWhyItFailed() {
    context_.session.local(
        reading_,
        [database = context_.session.identity().database, build = build_](Workstation& workstation) {
            return workstation.readExcerpt(database, build);
        },
        [this](const Result<LogExcerpt>& excerpt) { log_->showExcerpt(excerpt.value_or(LogExcerpt{})); });
}

void BuildDetail::readLog() {
    following_.stop();
    if (logComplete_ || reading_.busy() || !isVisible()) {
        return;
    }
    const auto work = [database = context_.session.identity().database, build = build_,
                       offset = offset_](Workstation& workstation) {
        return workstation.readLog(database, build, offset, pieceBytes);
    };
    context_.session.local(reading_, work, [this, ended = !build_.live()](const Result<LogPiece>& piece) {
        const bool more = piece && !piece->text.empty();
        // Lagoon's comes some time after the end, and a database that is away may come back.
        const bool awaited = !piece && (piece.error().fault == Fault::Unavailable ||
                                        (piece.error().fault == Fault::NotFound && build_.startedAt &&
                                         ended && context_.session.now() - *build_.finishedAt < 3min));
        logComplete_ = (ended && !more && !awaited) || (!piece && piece.error().fault == Fault::Forbidden);
        log_->setPlaceholder(piece ? (ended ? tr("The build printed nothing.") : tr("Nothing printed yet."))
                                   : qt(piece.error().message));
        offset_ = piece ? piece->next : offset_;
        log_->append(more ? piece->text : "", logComplete_);
        if (ended && build_.state == BuildState::Error) {
            log_->showFirstError();
        }
        if (logComplete_ && build_.state == BuildState::Error) {
            showWhyItFailed();
        }
        if (!logComplete_ && !build_.waiting()) {
            following_.start(more && (ended || std::ssize(piece->text) >= pieceBytes) ? 1ms : 250ms);
        }
    });
}

} // namespace headgate::ui
