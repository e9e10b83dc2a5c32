#pragma once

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

/// One session with PostgreSQL, and the only place that knows libpqxx, whose interface differs between
/// versions. A failure throws StoreError, after which the connection must be discarded.
class Connection {
public:
    explicit Connection(const std::string& connectionString);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Any number of statements in one round trip. `read` gets the rows of the last.
    void script(const std::string& sql, const RowReader& read = {});

    /// One statement, planned for these parameters.
    void run(const std::string& sql, const Parameters& parameters, const RowReader& read = {});

    /// One statement, prepared on its first use.
    void runPrepared(const std::string& sql, const Parameters& parameters, const RowReader& read = {});

    void listen(const std::string& channel);

    /// Whether another session has notified since the last call. Does not block.
    bool takeNotifications();
    [[nodiscard]] int socket() const;

private:
    struct Session;
    std::unique_ptr<Session> session_;
};

/// Turns a URL or a list of keywords into a connection string with our defaults, and the password if one is
/// given apart. Throws StoreError, without repeating what may be a password.
std::string connectionStringFor(const std::string& url, const std::string& password = {});

/// A connection string without the URL's password, and that password; empty if it has none.
std::pair<std::string, std::string> splitPassword(const std::string& url);

} // namespace headgate
