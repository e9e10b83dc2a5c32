#pragma once

#include "app/secrets/reading/secret_reader.h"
#include "models/ports/history.h"
#include "models/ports/operations.h"

#include <QDeadlineTimer>
#include <QThread>
#include <QTimer>

namespace headgate {

/// While this process leads, sends events to the destinations of headgate.toml. It has a thread of its own,
/// so that no receiver can slow a build.
class EventHost final : public Observer {
public:
    EventHost(SecretReader secrets, Candidate self, History& history, std::function<Config()> config);
    ~EventHost() override;

    /// Before the engine starts.
    void start(Operations& operations);
    /// Before the engine stops, so that the next leader repeats little.
    void storeProgress();
    /// After the engine has stopped, and before it is destroyed.
    void finish();

    void connected(const Identity& /*identity*/) override {}

    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

private:
    class Sender;

    /// What the database has. Its term is 0 if that could not be read.
    struct Stored {
        std::int64_t term = 0;
        std::int64_t epoch = 0;
        std::int64_t newest = 0;
        std::vector<EventDestination> destinations;
    };

    /// Stops all sending, announces the destinations as they are configured now, and goes on from what is
    /// stored.
    void restart(bool leading);
    void adopt(const Stored& stored);
    void tick();

    template <class Work>
    void post(Work work, Qt::ConnectionType type = Qt::QueuedConnection) {
        QMetaObject::invokeMethod(&anchor_, std::move(work), type);
    }

    SecretReader secrets_;
    Candidate self_;
    History& history_;
    std::function<Config()> config_;
    Operations* operations_ = nullptr;
    bool toldLeading_ = false; ///< Used only on the engine's thread.

    // Used only on the events' thread.
    bool leading_ = false;
    bool needsRestart_ = false;
    int generation_ = 0;
    std::int64_t newest_ = 0;
    std::vector<EventsConfig> configured_;
    std::map<Id<EventDestination>, std::unique_ptr<Sender>> senders_;
    QDeadlineTimer nextReview_;
    QTimer* timer_ = nullptr;

    QThread thread_;
    QObject anchor_;
};

} // namespace headgate
