#include "app/service/check_host.h"

#include <ranges>

namespace headgate {

CheckHost::CheckHost(SecretReader secrets, Candidate self, std::function<Config()> config)
    : secrets_(std::move(secrets)), self_(std::move(self)), config_(std::move(config)) {
    thread_.setObjectName("checks");
    anchor_.moveToThread(&thread_);
}

CheckHost::~CheckHost() {
    finish();
}

void CheckHost::start(Operations& operations) {
    operations_ = &operations;
    thread_.start();
    post([this] {
        review_ = new QTimer(&anchor_);
        review_->callOnTimeout([this] {
            if (leading_ && (needsRestart_ || config_().checks != configured_)) {
                restart(true);
            }
        });
        review_->start(500ms);
    });
}

void CheckHost::finish() {
    if (thread_.isRunning()) {
        post(
            [this] {
                delete review_;
                restart(false);
            },
            Qt::BlockingQueuedConnection);
        thread_.quit();
        thread_.wait();
    }
}

void CheckHost::pass(const State& state, Time now, const auto& assessments) {
    std::vector<CheckRunner::Look> looks;
    looks.reserve(std::ranges::size(assessments));
    for (const Assessment& each : assessments) {
        looks.push_back({each.id, each.round, each.looks(), each.stage == Stage::Before,
                         // The database's clock may have been set back.
                         std::clamp<Duration>(each.dueAt - now, 0ms, 3h),
                         each.looks() ? subjectsOf(state, each) : std::vector<CheckSubject>()});
    }
    post([this, looks = std::move(looks)]() mutable {
        for (auto look = looks.begin(); runner_ && look != looks.end(); ++look) {
            runner_->schedule(std::move(*look));
        }
    });
}

void CheckHost::updated(const std::shared_ptr<const Update>& update, const State& state) {
    const bool leading = update->lease.holder == self_ && update->lease.alive(update->now);
    if (std::exchange(toldLeading_, leading) != leading || (leading && update->snapshot)) {
        post([this, leading] { restart(leading); });
    } else if (leading && !update->changes.of<Assessment>().empty()) {
        pass(state, update->now, update->changes.of<Assessment>());
    }
}

void CheckHost::lost(const std::string& /*why*/) {
    toldLeading_ = false;
    post([this] { restart(false); });
}

void CheckHost::restart(bool leading) {
    leading_ = leading;
    runner_.reset();
    needsRestart_ = false;
    if (!leading) {
        return;
    }
    const Config config = config_();
    configured_ = config.checks;
    // Results that were not stored are never asked for again, so a failure to store them starts everything
    // anew.
    const auto tell = [this](Command command) {
        operations_->execute({std::move(command), Actor::scheduler(), [this](const Result<Receipt>& receipt) {
                                  if (!receipt) {
                                      post([this] { needsRestart_ = true; });
                                  }
                              }});
    };
    runner_.emplace(config, secrets_, tell);
    AnnounceChecks news;
    std::ranges::transform(configured_, std::back_inserter(news.checks), describeCheck);
    tell(std::move(news));
    operations_->inspect([this](const State* state, Time now) {
        if (state) {
            pass(*state, now, state->all<Assessment>() | std::views::values);
        }
    });
}

} // namespace headgate
