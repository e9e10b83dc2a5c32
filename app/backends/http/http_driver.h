#pragma once

#include "app/backends/driver.h"
#include "app/net/client/bearer_client.h"

#include <QTimer>

namespace headgate {

/// Hands builds to a remote builder, which reports back through the status callback. The build's id is the
/// idempotency key, so a hand-off in doubt is simply sent again.
class HttpDriver final : public Driver {
public:
    HttpDriver(SecretReader secrets, DriverTimings timings, const SendPermit& permit, Sink sink);

    void configure(const ServiceConfig* config, const Config& whole) override;
    [[nodiscard]] std::string fault() const override;
    void proceed() override;
    void follow(const Job& job) override;
    void drop(BuildId build) override;

private:
    struct Followed {
        Job job;
        bool inDoubt = false; ///< An earlier request may have been accepted.
        bool accepted = false;
        bool refused = false; ///< And reported as such, so it is not sent again in this term.
        bool over = false;
        bool calling = false;
        int failures = 0;
        QDeadlineTimer nextTry;
        QDeadlineTimer
            formerLeaderStops; ///< Until then it may still send the hand-off, after our cancellation.
        bool cancelIsFinal = false;
    };

    void advance(Followed& followed);
    void call(Followed& followed, WebRequest request,
              void (HttpDriver::*then)(Followed&, const WebReply&, Duration));
    void handedOff(Followed& followed, const WebReply& reply, Duration took);
    void cancelled(Followed& followed, const WebReply& reply, Duration took);
    void retryLater(Followed& followed, const WebReply& reply) const;

    DriverTimings timings_;
    const SendPermit& permit_;
    Sink sink_;
    std::string url_;
    std::string ownAddress_;
    std::map<BuildId, Followed> followed_;
    QTimer timer_;
    BearerClient client_;
};

} // namespace headgate
