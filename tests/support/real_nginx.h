#pragma once

#include "tests/support/sandbox.h"

namespace headgate {

/// A real nginx on loopback, which serves a folder. The test is abandoned if it does not start.
class RealNginx {
public:
    /// Empty if it is not installed.
    static QString program();

    /// `more` are further directives of its server.
    explicit RealNginx(const std::string& more = {});
    ~RealNginx();

    void start();
    void stop();

    [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }

    [[nodiscard]] std::filesystem::path root() const { return folder_.filePath("www").toStdString(); }

    /// Gives a site its front page.
    void put(const std::string& site, const std::string& page) const;

private:
    QTemporaryDir folder_;
    int port_ = freePort();
    QProcess process_;
};

} // namespace headgate
