#include "app/service/event_host.h"

#include "app/events/outbox.h"
#include "app/events/receiver.h"
#include "models/ports/store.h"

#include <QDeadlineTimer>

#include <spdlog/spdlog.h>

#include <ranges>

#include <sys/resource.h>

namespace headgate {

/// Carries one destination's events from the database to its receiver.
class EventHost::Sender {
public:
    /// `stored` has the term and the epoch of this leader. `config` is null for a destination that it lacks.
    Sender(EventHost& host, const EventDestination& destination, EventsSent stored,
           const EventsConfig* config)
        : host_(host),
          config_(config ? std::optional(*config) : std::nullopt),
          name_(destination.name),
          outbox_(destination),
          stored_(std::move(stored)) {}

    void advance() {
        outbox_.noteNewest(host_.newest_);
        read();
        if (nextReview_.hasExpired()) {
            review();
        }
        send();
    }

    void store() {
        if (EventProgress progress = outbox_.progress(); progress != stored_.progress) {
            stored_.progress = std::move(progress);
            host_.operations_->execute({stored_, Actor::scheduler()});
        }
    }

private:
    static Time now() { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

    void read() {
        const auto after = nextRead_.hasExpired() ? outbox_.wantsAfter(now()) : std::nullopt;
        try {
            for (const EventBatch& batch :
                 after ? host_.history_.events(*after) : std::vector<EventBatch>()) {
                outbox_.add(batch);
            }
        } catch (const StoreError& error) {
            spdlog::warn("Events for {} cannot be read. {}", name_, error.what());
            nextRead_.setRemainingTime(5s);
        }
    }

    void review() {
        for (const QDeadlineTimer enough(200ms); outbox_.dropOld(now()) && !enough.hasExpired();) {
            read();
        }
        store();
        nextReview_.setRemainingTime(250ms);
    }

    /// The address and the secret are read again after a failure, as one of them may have been mended.
    void readReceiver() {
        if (std::exchange(failed_, false) && nextSecrets_.hasExpired()) {
            nextSecrets_.setRemainingTime(10s);
            receiver_ = config_ ? Receiver::of(*config_, host_.secrets_, host_.config_().environment)
                                : fail(Fault::NotFound,
                                       "the leader's headgate.toml lacks it. Add it, or run headgate "
                                       "destination remove {}",
                                       name_);
        }
    }

    void conclude(const std::string& site, const Outbox::Answer& answer) {
        failed_ = failed_ || !answer.delivered;
        outbox_.conclude(site, answer, now());
    }

    void send() {
        while (const Event* event = outbox_.next(now())) {
            readReceiver();
            if (!receiver_) {
                conclude(std::string(event->site), {.words = receiver_.error().message});
                continue;
            }
            client_.send(receiver_->requestFor(*event), [this, site = event->site](const WebReply& reply) {
                conclude(site,
                         {reply.ok(), describeAnswer(reply), reply.ok() ? std::nullopt : reply.retryAfter});
                advance();
            });
        }
    }

    EventHost& host_;
    std::optional<EventsConfig> config_;
    std::string name_;
    Outbox outbox_;
    EventsSent stored_;
    Result<Receiver> receiver_ = fail(Error{});
    bool failed_ = true;
    QDeadlineTimer nextReview_;
    QDeadlineTimer nextRead_;
    QDeadlineTimer nextSecrets_;
    WebClient client_;
};

EventHost::EventHost(SecretReader secrets, Candidate self, History& history, std::function<Config()> config)
    : secrets_(std::move(secrets)), self_(std::move(self)), history_(history), config_(std::move(config)) {
    thread_.setObjectName("events");
    anchor_.moveToThread(&thread_);
}

EventHost::~EventHost() {
    finish();
}

void EventHost::start(Operations& operations) {
    operations_ = &operations;
    thread_.start();
    post([this] {
        ::setpriority(PRIO_PROCESS, 0,
                      15); // On Linux that is this thread's, and Qt's network thread inherits it.
        timer_ = new QTimer(&anchor_);
        timer_->callOnTimeout([this] { tick(); });
        timer_->start(500ms);
    });
}

void EventHost::storeProgress() {
    post([this] { std::ranges::for_each(senders_, [](auto& entry) { entry.second->store(); }); },
         Qt::BlockingQueuedConnection);
}

void EventHost::finish() {
    if (thread_.isRunning()) {
        post(
            [this] {
                delete timer_;
                restart(false);
            },
            Qt::BlockingQueuedConnection);
        thread_.quit();
        thread_.wait();
    }
}

void EventHost::updated(const std::shared_ptr<const Update>& update, const State& /*state*/) {
    const bool leading = update->lease.holder == self_ && update->lease.alive(update->now);
    if (std::exchange(toldLeading_, leading) != leading || (leading && update->snapshot)) {
        post([this, leading] { restart(leading); });
    } else if (leading &&
               update->changes.of<EventBatch>().size() + update->changes.of<EventDestination>().size() > 0) {
        post([this, update] {
            for (const EventDestination& destination : update->changes.of<EventDestination>()) {
                senders_.erase(destination.live() ? Id<EventDestination>{} : destination.id);
            }
            for (const EventBatch& batch : update->changes.of<EventBatch>()) {
                newest_ = std::max(newest_, batch.id.value);
            }
        });
    }
}

void EventHost::lost(const std::string& /*why*/) {
    toldLeading_ = false;
    post([this] { restart(false); });
}

void EventHost::tick() {
    if (leading_ && nextReview_.hasExpired()) {
        nextReview_.setRemainingTime(450ms);
        if (needsRestart_ || config_().events != configured_) {
            std::ranges::for_each(senders_, [](auto& entry) { entry.second->store(); });
            restart(true);
        }
    }
    std::ranges::for_each(senders_, [](auto& entry) { entry.second->advance(); });
}

void EventHost::restart(bool leading) {
    leading_ = leading;
    needsRestart_ = false;
    senders_.clear();
    newest_ = 0;
    const int generation = ++generation_;
    if (!leading) {
        return;
    }
    configured_ = config_().events;
    AnnounceDestinations news;
    for (const EventsConfig& each : configured_) {
        news.filters[each.name] = each.filter;
    }
    const auto read = [this, generation](const State* state, Time) {
        Stored stored;
        if (state) {
            stored = {state->lease.term, state->epoch(), state->nextId<EventBatch>().value - 1};
            std::ranges::copy(state->all<EventDestination>() | std::views::values,
                              std::back_inserter(stored.destinations));
        }
        post([this, generation, stored = std::move(stored)] {
            if (generation == generation_) {
                adopt(stored);
            }
        });
    };
    operations_->execute(
        {std::move(news), Actor::scheduler(), [this, read](const Result<Receipt>& announced) {
             announced ? operations_->inspect(read) : read(nullptr, {});
         }});
}

void EventHost::adopt(const Stored& stored) {
    needsRestart_ = stored.term == 0;
    newest_ = std::max(newest_, stored.newest);
    for (const EventDestination& each : stored.destinations) {
        const auto config = std::ranges::find(configured_, each.name, &EventsConfig::name);
        senders_[each.id] = std::make_unique<Sender>(
            *this, each, EventsSent{each.id, stored.term, stored.epoch, each.progress},
            config == configured_.end() ? nullptr : &*config);
    }
    timer_->setInterval(senders_.empty() ? 500ms : 50ms);
}

} // namespace headgate
