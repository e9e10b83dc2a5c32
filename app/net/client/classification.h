#pragma once

#include "app/net/client/web_client.h"
#include "models/core/records/report.h"

namespace headgate {

/// What a platform's answer means for a hand-off. Every back end reads its answers through this, and the core
/// decides what follows.
struct Classification {
    Report::Kind kind = Report::Kind::InDoubt; ///< Accepted, InDoubt, BuildRefused or PlatformTrouble.
    bool unclear = false; ///< A bad build and a broken platform can both give this answer.

    static Classification of(const WebReply& reply) {
        using enum Report::Kind;
        const int status = reply.status;
        if (reply.ok()) {
            return {Accepted};
        }
        // Overload, or a wrong address or token.
        if (reply.neverSent || status / 100 == 3 || status == 401 || status == 405 || status == 407 ||
            status == 429 || status == 503) {
            return {PlatformTrouble};
        }
        if (status < 400 || status == 408 || status >= 500) {
            return {InDoubt};
        }
        return {status == 403 || status == 404 || status == 410 ? PlatformTrouble : BuildRefused, true};
    }
};

} // namespace headgate
