#pragma once

#include "models/core/base/time.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace headgate {

using Field = std::optional<std::string_view>;
using Parameters = std::vector<std::optional<std::string>>;
using RowReader = std::function<void(std::span<const Field>)>;

/// One session with PostgreSQL, and the only place that calls libpq for queries.
/// A failure throws StoreError, after which the connection must be discarded.
class Connection {
public:
    explicit Connection(const std::string& connectionString);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Any number of statements in one round trip. `read` gets the rows of the last.
    void script(const std::string& sql, const RowReader& read = {});

    /// The same for work that may take as long as the database is large.
    void longScript(const std::string& sql);
    /// One statement, planned for these parameters.
    void run(const std::string& sql, const Parameters& parameters, const RowReader& read = {});

    /// One statement, prepared on its first use.
    void runPrepared(const std::string& sql, const Parameters& parameters, const RowReader& read = {});

    /// As runPrepared(), for a statement that returns no rows, but without waiting for the server.
    void send(const std::string& sql, const Parameters& parameters);
    /// Waits for what was sent, and throws its first failure. Running any other statement does so too.
    void awaitSent();

    void listen(const std::string& channel);

    /// Whether another session has notified since the last call. Does not block.
    bool takeNotifications();
    /// Whether a notification with this payload has been taken since the last call.
    bool heard(const std::string& payload);
    /// After a failure: whether it was the server's own answer, rather than the lack of one.
    [[nodiscard]] bool stillOpen() const;

    [[nodiscard]] int socket() const;
    /// The server process that the connection was told of. Behind a pooler it is not the real one.
    [[nodiscard]] int announcedProcess() const;

private:
    struct Session;
    std::unique_ptr<Session> session_;
};

inline constexpr const char* poolerAdvice =
    "The database is behind a pooler in transaction mode, such as PgBouncer, and Headgate needs sessions. "
    "Connect directly, or set the pooler's pool_mode to session.";

/// Turns a URL or a list of keywords into a connection string with our defaults, and the password if one is
/// given apart. Throws StoreError, without repeating what may be a password.
std::string connectionStringFor(const std::string& url, const std::string& password = {});

/// A connection string without the URL's password, and that password; empty if it has none.
std::pair<std::string, std::string> splitPassword(const std::string& url);

} // namespace headgate
