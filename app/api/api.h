#pragma once

#include "app/api/engine_host.h"
#include "app/api/refusal_counter.h"
#include "app/api/routes.h"
#include "app/api/webhooks.h"
#include "app/secrets/reading/secret_reader.h"

#include <QDeadlineTimer>

#include <mutex>

namespace headgate::http {

/// Decides who may call what. It keeps its own copy of the tokens, so that a request without a good one is
/// refused before its body is read, and costs the engine nothing.
class Api final : public Handler, public Observer {
public:
    static constexpr std::size_t mostWebhookBytes = std::size_t{25} << 20U;
    static constexpr std::size_t mostFileBytes = std::size_t{64} << 20U;
    static constexpr std::size_t mostBodyBytes = std::size_t{1} << 20U;

    Api(History& history, SecretReader secrets, Machine machine);

    /// Before the engine starts.
    void attach(Operations& operations) { host_.engine = &operations; }

    /// Waits for the work in hand, so that the engine may then be destroyed.
    void finish();

    /// What may be done with a request whose head has been accepted.
    struct Admitted {
        std::size_t mostBytes = 0;
        std::function<void(Request, Respond)> serve;
    };

    /// A route that needs no token, and is no operation.
    struct OpenRoute {
        Route route;
        std::string_view help;
        Admitted (Api::*admit)(const Request& head, const PathValues& path);
        std::string_view answer; ///< The schema of its answer, if it has one.
        std::vector<Field> body; ///< The texts of its JSON body, if Headgate defines them.
    };

    static const std::vector<OpenRoute>& openRoutes();

    std::variant<std::size_t, Response> admit(const Request& head) override;
    void handle(Request request, Respond respond) override;

    void connected(const Identity& identity) override;
    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

private:
    // These throw a Rejection.
    Admitted route(const Request& head);
    Admitted admitOperation(const Request& head, const Route& route, const PathValues& path);
    Admitted admitHealth(const Request& head, const PathValues& path);
    Admitted admitReadiness(const Request& head, const PathValues& path);
    Admitted admitWebhook(const Request& head, const PathValues& path);
    Admitted admitHook(const Request& head, const PathValues& path);
    Admitted admitReport(const Request& head, const PathValues& path);
    Admitted admitPage(const Request& head, const PathValues& path);
    Admitted admitLog(const Request& head, const PathValues& path);
    void requireLoaded() const;
    /// Checks a callback's address, and returns its build with the tag of the hand-off.
    std::pair<BuildId, std::int64_t> handOffOf(const PathValues& path) const;
    void serveOperation(const Route& route, const PathValues& path, const Token& token,
                        const Request& request, const Respond& respond);
    void takeLog(BuildId id, std::int64_t tag, const Request& request, const Respond& respond);
    Token tokenOf(const Request& head);
    void receive(WebhookKind forge, const Request& request, const Respond& respond);

    SecretReader secrets_;
    std::mutex mutex_;
    bool loaded_ = false;
    bool reachable_ = false;
    bool canStore_ = false;
    QDeadlineTimer heardLately_; ///< A database that has gone silent is not reported lost for some time.
    QDeadlineTimer lostLately_;  ///< With a full disk, reads succeed between the writes that fail.
    std::string callbackKey_;
    std::unordered_map<std::string, Token> tokens_;   ///< By hash.
    std::unordered_map<std::string, Id<Hook>> hooks_; ///< By hash.

    // Used only by `verifier_`.
    Result<std::string> secret_;
    QDeadlineTimer rereadSecret_;

    RefusalCounter refusedWebhooks_;
    EngineHost host_;
    std::shared_ptr<void> postedLogs_ =
        std::make_shared<int>(); ///< Each log that waits holds a copy, and so is counted.
    Worker
        fileReader_; ///< For operations that take a file, which is too slow to parse on the server's thread.
    Worker verifier_;
};

} // namespace headgate::http
