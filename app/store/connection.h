#pragma once

#include "app/store/connection_string.h"
#include "models/core/base/time.h"

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace headgate {

using SqlValue = std::optional<std::string_view>;
using Parameters = std::vector<std::optional<std::string>>;
using RowReader = std::function<void(std::span<const SqlValue>)>;

/// Statements that travel to the server together, in one round trip.
class Trip {
public:
    struct Statement {
        std::string sql;
        std::optional<Parameters> parameters; ///< None for a command, which is not prepared.
        RowReader read;
    };

    /// One statement with $1, $2 and so on. `read` gets its rows.
    Trip& add(std::string sql, Parameters parameters = {}, RowReader read = {}) {
        statements_.push_back({std::move(sql), std::move(parameters), std::move(read)});
        return *this;
    }

    /// One statement that takes no values and returns no rows, such as BEGIN or SET.
    Trip& command(std::string sql) {
        statements_.push_back({std::move(sql), std::nullopt, {}});
        return *this;
    }

    [[nodiscard]] const std::vector<Statement>& statements() const { return statements_; }

private:
    std::vector<Statement> statements_;
};

/// One session with PostgreSQL, and the only place that calls libpqxx.
/// A failure throws StoreError and closes the connection, which must then be discarded.
class Connection {
public:
    /// Longer than the session's lock_timeout, so that waiting for another writer is not taken for silence.
    static constexpr Duration usualPatience = 15s;

    explicit Connection(const std::string& connectionString);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Any number of statements that take no values. `read` gets the rows of the last.
    void script(const std::string& sql, const RowReader& read = {});
    /// The same for work that may take as long as the database is large.
    void longScript(const std::string& sql);

    /// Outside a transaction, the statements are committed together or not at all. A large trip gets more
    /// patience than is asked for.
    void run(const Trip& trip, Duration patience = usualPatience);
    void run(const std::string& sql, const Parameters& parameters, const RowReader& read = {});

    /// As run(), for statements that return no rows, but without waiting for the server. Their failure is
    /// thrown by the next call.
    void send(const Trip& trip);

    void listen(const std::string& channel);

    /// Whether another session has notified since the last call. Does not block. Not within a send().
    bool takeNotifications();
    /// Whether a notification with this payload has been taken since the last call.
    bool heard(const std::string& payload);
    /// After a failure: whether it was the server's own answer, rather than the lack of one.
    [[nodiscard]] bool serverRefused() const;

    [[nodiscard]] int socket() const;
    /// The server process that the connection was told of. Behind a pooler it is not the real one.
    [[nodiscard]] int announcedProcess() const;

private:
    class Session;
    std::unique_ptr<Session> session_;
};

inline constexpr const char* poolerAdvice =
    "The database is behind a pooler in transaction mode, such as PgBouncer, and Headgate needs sessions. "
    "Connect directly, or set the pooler's pool_mode to session.";

} // namespace headgate
