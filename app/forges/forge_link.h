#pragma once

#include "app/forges/kinds.h"

#include <QElapsedTimer>

namespace headgate {

/// One configured forge: its client, the rest that it has asked for, and what has been going wrong with it.
class ForgeLink {
public:
    ForgeLink(ServiceConfig given, const SecretReader& secrets)
        : config(std::move(given)), pace(paceOf(config)), client(makeForgeClient(config, secrets)) {
        clock_.start();
    }

    const ServiceConfig config;
    const ForgePace pace;
    const std::unique_ptr<ForgeClient> client;

    /// Since it was made.
    [[nodiscard]] Duration now() const { return Duration(clock_.elapsed()); }

    [[nodiscard]] bool resting() const { return now() < restUntil_; }

    /// `what` completes "cannot ...".
    void noteFault(const std::string& what, const ForgeFault& fault);
    void noteSuccess(const std::string& what);

    void forget(const std::string& what) { faults_.erase(what); }

    /// Empty while all is well.
    [[nodiscard]] std::string fault() const;

private:
    QElapsedTimer clock_;
    Duration restUntil_{};
    int failures_ = 0;
    std::map<std::string, std::string> faults_;
};

} // namespace headgate
