#pragma once

#include "app/files/secret_reader.h"
#include "models/ports/operations.h"
#include "models/qt/worker.h"

namespace headgate {

/// Posts a line of plain text to a Slack-compatible webhook. Blocks.
Result<> postToChat(const std::string& url, const std::string& text);

/// Sends each alert to the chat, if this process knows of one. Whoever takes the alert in the database first
/// sends it, so it is sent once however many processes are up.
class AlertPoster final : public Observer {
public:
    AlertPoster(SecretReader secrets, std::function<Config()> config)
        : secrets_(std::move(secrets)), config_(std::move(config)) {}

    /// Before the engine starts.
    void attach(Operations& operations) { operations_ = &operations; }

    /// Waits for the work in hand, so that the engine may then be destroyed.
    void finish() { worker_.stop(); }

    void connected(const Identity& /*identity*/) override {}

    void updated(const std::shared_ptr<const Update>& update) override;

    void lost(const std::string& /*why*/) override {}

private:
    void offer(Id<Alert> alert);

    SecretReader secrets_;
    std::function<Config()> config_;
    Operations* operations_ = nullptr;
    Worker worker_;
};

} // namespace headgate
