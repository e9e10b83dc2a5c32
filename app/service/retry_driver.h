#pragma once

#include "models/ports/operations.h"

#include <QDeadlineTimer>

namespace headgate {

/// While this process leads, asks for the next part of each order to retry a cause. The core cannot, because
/// it fetches no history.
class RetryDriver final : public Observer {
public:
    explicit RetryDriver(Candidate self) : self_(std::move(self)) {}

    /// Before the engine starts.
    void attach(Operations& operations) { operations_ = &operations; }

    void connected(const Identity& /*identity*/) override {}

    void lost(const std::string& /*why*/) override {}

    void updated(const std::shared_ptr<const Update>& /*update*/, const State& state) override {
        for (const Id<Cause> id : state.releases().beingRetried) {
            if (state.at(id).retry.due() && state.lease.holder == self_ && next_.hasExpired()) {
                next_.setRemainingTime(500ms);
                operations_->execute({ContinueRetry{id}, Actor::scheduler(), [](const Result<Receipt>&) {}});
            }
        }
    }

private:
    Candidate self_;
    Operations* operations_ = nullptr;
    QDeadlineTimer next_;
};

} // namespace headgate
