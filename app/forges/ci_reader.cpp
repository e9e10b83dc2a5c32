#include "app/forges/ci_reader.h"

namespace headgate {

namespace {

std::string nameOfQuestion(const CiQuestion& question) {
    return question.key + ' ' + question.commit + ' ' + question.head;
}

std::string purposeOf(const CiQuestion& question) {
    return (question.head.empty() ? "read the CI results of " : "compare commits of ") + question.repository;
}

} // namespace

void CiReader::setQuestions(const std::vector<CiQuestion>& questions) {
    std::map<std::string, Open> open;
    for (const CiQuestion& question : questions) {
        if (question.forge == link_.config.name) {
            const auto known = open_.extract(nameOfQuestion(question));
            // A new question about CI takes its turn. Whether a commit is on its branch is all that holds a
            // deploy.
            Open& each = open[nameOfQuestion(question)] =
                known ? known.mapped() : Open{.due = question.head.empty() ? link_.now() : 0ms};
            each.due = question.doubts > each.question.doubts ? 0ms : each.due;
            each.question = question;
        }
    }
    for (const auto& [name, closed] : std::exchange(open_, std::move(open))) {
        link_.forget(purposeOf(closed.question));
    }
}

template <class Value>
bool CiReader::conclude(const CiQuestion& question, const ForgeAnswer<Value>& answer) {
    asking_ = false;
    if (answer) {
        link_.noteSuccess(purposeOf(question));
    } else {
        link_.noteFault(purposeOf(question), answer.error());
    }
    return answer.has_value();
}

void CiReader::advance() {
    const Duration now = link_.now();
    if (asking_ || open_.empty() || now < nextRead_ || link_.resting()) {
        return;
    }
    Open& next =
        std::ranges::min_element(open_, {}, [](const auto& entry) { return entry.second.due; })->second;
    if (next.due > now) {
        return;
    }
    // CI that takes over an hour, or has ended, is asked about no more often than the repository is.
    constexpr int asksOfAnHour = 60;
    const Duration longest = ++next.asked > asksOfAnHour || next.question.settled
                                 ? link_.pace.poll
                                 : std::min<Duration>(link_.pace.poll, 1min);
    next.due = now + backOff(next.asked, 1s, longest);
    nextRead_ =
        now +
        4 * link_.pace.betweenReads; // A question may take two requests, and half of all are left to looks.
    asking_ = true;
    const CiQuestion question = next.question;
    const auto path = pathOnForge(link_.config, question.repository);
    if (!path) {
        conclude<bool>(question, tl::unexpected(ForgeFault{ForgeFault::Kind::Refused, path.error().message}));
    } else if (question.head.empty()) {
        link_.client->readCi(
            *path, question.commit, [this, question](const ForgeAnswer<std::vector<CiResult>>& answer) {
                // A forge that knows no such commit has no results for it.
                if (conclude(question, answer) || answer.error().kind <= ForgeFault::Kind::Passing) {
                    tell_(CiLooked{question.key, question.commit, question.doubts,
                                   answer.value_or(std::vector<CiResult>())});
                }
            });
    } else {
        link_.client->contains(
            *path, question.head, question.commit, [this, question](const ForgeAnswer<bool>& answer) {
                if (conclude(question, answer)) {
                    tell_(CommitTraced{question.key, question.commit, question.head, *answer});
                }
            });
    }
}

} // namespace headgate
