#pragma once

#include "app/secrets/reading/secret_reader.h"
#include "models/ports/operations.h"

#include <QDeadlineTimer>
#include <QThread>
#include <QTimer>

#include <mutex>

namespace headgate {

/// While this process leads, follows the forges of headgate.toml and sends them commit statuses. It has a
/// thread of its own, so that no forge can slow a build.
class ForgeHost final : public Observer {
public:
    ForgeHost(SecretReader secrets, Candidate self, std::function<Config()> config);
    ~ForgeHost() override;

    /// Before the engine starts.
    void start(Operations& operations);
    /// After the engine has stopped, and before it is destroyed.
    void finish();

    void connected(const Identity& identity) override;

    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

private:
    struct Served;
    struct Survey;

    void tick();
    void configure();
    void absorb(const Changes& changes);
    void survey();
    void adopt(const Survey& survey);
    void route(const CommitStatus& status);
    void tell(Command command);

    /// Runs `look` on the engine's thread and then `done` on this one, unless the forges have changed since.
    template <class Read, class Done>
    void inspect(const Read& look, const Done& done);

    template <class Work>
    void post(Work work, Qt::ConnectionType type = Qt::QueuedConnection) {
        QMetaObject::invokeMethod(&anchor_, std::move(work), type);
    }

    SecretReader secrets_;
    Candidate self_;
    std::function<Config()> config_;
    Operations* operations_ = nullptr;
    bool toldLeading_ = false; ///< Used only on the engine's thread.

    // Used only on the forges' thread.
    bool leading_ = false;
    std::string publicUrl_; ///< Commit statuses link to builds' pages under it, which the key signs.
    std::string signingKey_;
    std::vector<ServiceConfig> configured_;
    std::map<std::string, std::unique_ptr<Served>> served_;
    int generation_ = 0;
    bool needsStatuses_ = true; ///< Those that were queued before the forges were set up.
    bool needsSurvey_ = true;
    bool needsQuestions_ = true;
    QDeadlineTimer nextQuestions_;
    std::optional<std::vector<Forge>> announced_;
    QDeadlineTimer nextReview_;
    QDeadlineTimer nextSurvey_;
    QTimer* timer_ = nullptr;

    QThread thread_;
    QObject anchor_;
};

} // namespace headgate
