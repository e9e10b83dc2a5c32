#include "app/service/forge_host.h"

#include "app/forges/ci_reader.h"
#include "app/forges/follower.h"
#include "app/forges/status_sender.h"
#include "app/secrets/reading/signing.h"
#include "models/core/state/repositories.h"

namespace headgate {

namespace {

/// A commit's author is elsewhere, so an address that only `listen` gives is of no use to them.
std::string pagesUrlOf(const Config& config) {
    return config.publicUrl.substr(0, config.publicUrl.find_last_not_of('/') + 1);
}

} // namespace

struct ForgeHost::Served {
    Served(ForgeHost& host, const ServiceConfig& config)
        : link(config, host.secrets_),
          follower(
              link,
              [&host](const std::string& key, const auto& done) {
                  host.inspect([key](const State& state) { return recordOf(state, key); }, done);
              },
              [&host](Look look) { host.tell(std::move(look)); }),
          statuses(link, [&host](StatusSent sent) { host.tell(sent); }),
          ci(link, [&host](Command news) { host.tell(std::move(news)); }) {}

    ForgeLink link;
    Follower follower;
    StatusSender statuses;
    CiReader ci;
};

struct ForgeHost::Survey {
    std::map<std::string, FollowedRepository> followed;

    std::vector<CommitStatus> unsent;
    Time restoredAt;
};

ForgeHost::ForgeHost(SecretReader secrets, Candidate self, std::function<Config()> config)
    : secrets_(std::move(secrets)), self_(std::move(self)), config_(std::move(config)) {
    thread_.setObjectName("forges");
    anchor_.moveToThread(&thread_);
}

ForgeHost::~ForgeHost() {
    finish();
}

void ForgeHost::start(Operations& operations) {
    operations_ = &operations;
    thread_.start();
    post([this] {
        timer_ = new QTimer(&anchor_);
        timer_->callOnTimeout([this] { tick(); });
        timer_->start(500ms);
    });
}

void ForgeHost::finish() {
    if (thread_.isRunning()) {
        post(
            [this] {
                delete timer_;
                served_.clear();
                ++generation_;
            },
            Qt::BlockingQueuedConnection);
        thread_.quit();
        thread_.wait();
    }
}

void ForgeHost::connected(const Identity& identity) {
    post([this, key = identity.callbackKey] { signingKey_ = key; });
}

void ForgeHost::updated(const std::shared_ptr<const Update>& update, const State& /*state*/) {
    const bool leading = update->lease.holder == self_ && update->lease.alive(update->now);
    const Changes& changes = update->changes;
    if (std::exchange(toldLeading_, leading) != leading || (leading && update->snapshot)) {
        post([this, leading] {
            leading_ = leading;
            announced_.reset();
            configure();
        });
    } else if (leading && changes.of<Site>().size() + changes.of<App>().size() + changes.of<Forge>().size() +
                                  changes.of<Repository>().size() + changes.of<Rollout>().size() +
                                  changes.of<CommitStatus>().size() + changes.of<Proposal>().size() +
                                  changes.of<KnownCommit>().size() >
                              0) {
        post([this, update] { absorb(update->changes); });
    }
}

void ForgeHost::lost(const std::string& /*why*/) {
    toldLeading_ = false;
    post([this] {
        leading_ = false;
        configure();
    });
}

void ForgeHost::tell(Command command) {
    operations_->execute({std::move(command), Actor::scheduler()});
}

template <class Read, class Done>
void ForgeHost::inspect(const Read& look, const Done& done) {
    operations_->inspect([this, look, done, generation = generation_](const State* state, Time) {
        post([this, done, generation, seen = state ? std::optional(look(*state)) : std::nullopt] {
            if (generation == generation_) {
                done(seen);
            }
        });
    });
}

void ForgeHost::configure() {
    ++generation_;
    served_.clear();
    configured_ = leading_ ? config_().forges : std::vector<ServiceConfig>();
    publicUrl_ = leading_ ? pagesUrlOf(config_()) : "";
    for (const ServiceConfig& config : configured_) {
        served_[config.name] = std::make_unique<Served>(*this, config);
    }
    needsSurvey_ = needsStatuses_ = needsQuestions_ = true;
    nextReview_ = nextSurvey_ = {};
    timer_->setInterval(served_.empty() ? 500ms : 50ms);
    tick();
}

void ForgeHost::tick() {
    if (!leading_) {
        return;
    }
    if (nextReview_.hasExpired()) {
        nextReview_.setRemainingTime(450ms);
        if (const Config config = config_();
            config.forges != configured_ || pagesUrlOf(config) != publicUrl_) {
            configure();
            return;
        }
        AnnounceForges news;
        for (const auto& [name, served] : served_) {
            Forge& forge = news.forges.emplace_back(describeForge(served->link.config));
            forge.fault = served->link.fault();
            forge.remark = served->follower.remark();
        }
        if (std::exchange(announced_, news.forges) != news.forges) {
            tell(std::move(news));
        }
    }
    if (needsSurvey_ && nextSurvey_.hasExpired() && (needsStatuses_ || !served_.empty())) {
        survey();
    }
    for (const auto& [name, served] : served_) {
        served->follower.advance();
        served->statuses.advance();
        served->ci.advance();
    }
    if (needsQuestions_ && nextQuestions_.hasExpired() && !served_.empty()) {
        needsQuestions_ = false;
        nextQuestions_.setRemainingTime(250ms);
        inspect(&questionsForForges, [this](const std::optional<std::vector<CiQuestion>>& questions) {
            for (const auto& [name, served] : served_) {
                served->ci.setQuestions(questions.value_or(std::vector<CiQuestion>()));
            }
        });
    }
}

void ForgeHost::absorb(const Changes& changes) {
    needsQuestions_ = true;
    needsSurvey_ = needsSurvey_ || !changes.of<Site>().empty() || !changes.of<App>().empty() ||
                   !changes.of<Forge>().empty();
    // A rollout has its repositories followed until it has learnt their heads.
    needsSurvey_ = needsSurvey_ || std::ranges::count(changes.of<Rollout>(), 0, &Rollout::wave) > 0;
    for (const Repository& repository : changes.of<Repository>()) {
        // A first delivery can tell which forge a bare name belongs to.
        needsSurvey_ = needsSurvey_ || !repository.firstLookAt;
        for (const auto& [name, served] : served_) {
            if (repository.doubts > 0) {
                served->follower.hurry(repository.key);
            }
        }
    }
    for (const CommitStatus& status : changes.of<CommitStatus>()) {
        route(status);
    }
}

void ForgeHost::route(const CommitStatus& status) {
    if (const auto served = served_.find(status.forge); served != served_.end()) {
        CommitStatus linked = status;
        if (!status.linksToSite && !publicUrl_.empty() && !signingKey_.empty()) {
            linked.link = publicUrl_ + pathOfBuildPage(signingKey_, status.site, status.build);
        }
        served->second->statuses.note(linked);
    } else if (!status.delivered) {
        tell(StatusSent{status.id, status.revision});
    }
}

void ForgeHost::survey() {
    needsSurvey_ = false;
    nextSurvey_.setRemainingTime(1s);
    inspect(
        [withStatuses = std::exchange(needsStatuses_, false)](const State& state) {
            Survey found{followedRepositories(state)};
            const Epoch* epoch = state.find(Id<Epoch>{state.epoch()});
            found.restoredAt = epoch ? epoch->at : Time();
            for (auto row = state.all<CommitStatus>().begin();
                 withStatuses && row != state.all<CommitStatus>().end(); ++row) {
                if (!row->second.delivered) {
                    found.unsent.push_back(row->second);
                }
            }
            return found;
        },
        [this](const std::optional<Survey>& found) {
            if (found) {
                adopt(*found);
            }
        });
}

void ForgeHost::adopt(const Survey& survey) {
    std::map<std::string, std::map<std::string, std::string>> byForge;
    for (const auto& [key, followed] : survey.followed) {
        byForge[followed.forge][key] = followed.repository;
    }
    for (const auto& [name, served] : served_) {
        served->follower.follow(byForge[name]);
    }
    for (const CommitStatus& status : survey.unsent) {
        // One that waited in a backup has most likely been overtaken since.
        if (status.at < survey.restoredAt) {
            tell(StatusSent{status.id, status.revision});
        } else {
            route(status);
        }
    }
}

} // namespace headgate
