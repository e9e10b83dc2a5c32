#pragma once

#include "app/backends/driver.h"
#include "app/backends/kubernetes/cluster_client.h"

#include <QDeadlineTimer>
#include <QTimer>

namespace headgate::kubernetes {

/// Keeps up with one kind of object: by one list and then one watch, which it takes up again whenever it
/// ends.
class Watch {
public:
    /// Hears of each object as it is now or, once it has `gone`, as it was last.
    using Heard = std::function<void(const Json& object, bool gone)>;

    /// `selection` is a path with its query.
    Watch(ClusterClient& client, std::string selection, const DriverTimings& timings, Heard heard);

    /// Whether what it has told is the present, as far as can be known.
    [[nodiscard]] bool current() const { return !version_.empty() && failures_ == 0; }

    /// Why it cannot be read; empty if it can, or has only just failed.
    [[nodiscard]] std::string trouble() const { return failures_ >= (everListed_ ? 3 : 1) ? words_ : ""; }

    /// Takes the watch up again, where it was, if it has said nothing for long. A connection can die in
    /// silence.
    void renewIfSilent();

private:
    void open();
    void listed(const WebReply& reply);
    void take(const QByteArray& bytes);
    void ended(const WebReply& reply);
    void tell(const Json& object, bool gone);

    ClusterClient& client_;
    std::string selection_;
    const DriverTimings& timings_;
    Heard heard_;
    std::map<std::string, Json> known_; ///< Each one's metadata, by its uid.
    std::string version_;
    QByteArray unread_;
    int failures_ = 0;
    int renewals_ = 0; ///< Since it last said anything.
    bool everListed_ = false;
    std::string words_;
    QTimer again_;
    QDeadlineTimer silentAt_;
    WebClient::Stream stream_;
};

} // namespace headgate::kubernetes
