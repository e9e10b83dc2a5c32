#pragma once

#include "app/secrets/reading/secret_reader.h"
#include "models/ports/config.h"
#include "models/ports/operations.h"
#include "models/support/worker.h"

#include <condition_variable>
#include <mutex>

namespace headgate {

/// Posts a line of plain text to a Slack-compatible webhook, once. Blocks.
Result<> postToChat(const std::string& url, const std::string& text);

/// Sends each alert to the chat, if this process knows of one. Whoever takes the alert in the database first
/// sends it, so it is sent once however many processes are up. An outage of the database cannot be shared out
/// that way, so each process tells of it.
class AlertPoster final : public Observer {
public:
    /// The chat is told once the database has been out of reach for `outage`.
    AlertPoster(SecretReader secrets, std::function<Config()> config, Duration outage)
        : secrets_(std::move(secrets)), config_(std::move(config)), outage_(outage) {}

    /// Before the engine starts.
    void attach(Operations& operations) { operations_ = &operations; }

    /// Gives up what the chat has not taken yet, so that the engine may then be destroyed.
    void finish();

    void connected(const Identity& /*identity*/) override {}

    void updated(const std::shared_ptr<const Update>& update, const State& state) override;
    void lost(const std::string& why) override;

private:
    using Clock = std::chrono::steady_clock;

    Result<std::string> chatAddress();
    void offer(Id<Alert> alert);
    /// Keeps trying, on the worker's thread.
    void deliver(const std::string& text);

    SecretReader secrets_;
    std::function<Config()> config_;
    Duration outage_;
    Operations* operations_ = nullptr;

    // Used only on the engine's thread.
    std::optional<Clock::time_point> firstLost_;
    Clock::time_point lastLost_;
    bool outageTold_ = false;

    std::mutex mutex_;
    std::condition_variable finished_;
    bool finishing_ = false;
    Worker worker_;
};

} // namespace headgate
