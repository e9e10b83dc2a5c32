#pragma once

#include "tests/support/sandbox.h"
#include "tests/support/web.h"

#include <QProcess>
#include <QTemporaryDir>

namespace headgate {

/// Whether this machine lets bubblewrap confine the build of a checkout.
inline bool canSandbox() {
    return QProcess::execute("bwrap", {"--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"}) ==
           0;
}

/// A real Gitea on loopback, with the user tester and the repository tester/site. The test is abandoned if it
/// does not start.
class RealGitea {
public:
    /// Empty if it is not installed.
    static QString program();

    /// Its webhook goes to Headgate on that port, signed with shared-secret.
    explicit RealGitea(int headgatePort);
    ~RealGitea();

    [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}", port_); }

    /// Abandons the test unless it succeeds. `path` follows /api/v1.
    Json call(const QByteArray& verb, const std::string& path,
              const Json& body = {}) const; // NOLINT(modernize-use-nodiscard)
    /// Runs a script in a clone whose origin is the repository. There `commit MESSAGE` makes an empty commit.
    std::string git(const QString& script) const; // NOLINT(modernize-use-nodiscard)

private:
    QTemporaryDir folder_;
    QTemporaryDir clone_;
    int port_ = freePort();
    QProcess process_;
};

} // namespace headgate
