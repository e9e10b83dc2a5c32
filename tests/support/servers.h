#pragma once

#include "tests/support/proxy.h"

namespace headgate {

/// A loopback port that nothing listens on just now.

/// A real PostgreSQL server on a loopback port, as a team would run it.
class PostgresServer {
public:
    /// A new one or, given a primary's port, a streaming replica of it.
    explicit PostgresServer(std::optional<int> primaryPort = std::nullopt);
    ~PostgresServer();
    PostgresServer(const PostgresServer&) = delete;
    PostgresServer& operator=(const PostgresServer&) = delete;

    const int port = freePort();

    [[nodiscard]] std::string url(const std::string& name = "postgres") const;
    /// The first field of the last row.
    std::string sql(const std::string& statement) const; // NOLINT(modernize-use-nodiscard)

    void start() const;
    /// In pg_ctl's modes: "fast" lets its replicas catch up, and "immediate" is a crash.
    void stop(const QString& mode) const;
    void promote() const;

    [[nodiscard]] QString dataFolder() const { return folder_.filePath("data"); }

private:
    [[nodiscard]] bool run(const std::string& tool, QStringList arguments) const;

    QTemporaryDir folder_;
};

/// A real PgBouncer before a server. Its database "whole" is in session mode, and "brief" in transaction
/// mode.
class Pooler {
public:
    explicit Pooler(int serverPort);
    ~Pooler();
    Pooler(const Pooler&) = delete;
    Pooler& operator=(const Pooler&) = delete;

    const int port = freePort();

    [[nodiscard]] std::string url(const std::string& name) const;

private:
    QTemporaryDir folder_;
    QProcess process_;
};

} // namespace headgate
