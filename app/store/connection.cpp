#include "app/store/connection.h"

#include "app/store/watchdog.h"
#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <set>
#include <unordered_map>
#include <utility>

#include <pqxx/pqxx>

namespace headgate {
namespace {

constexpr std::size_t bytesPerExtraSecond = 200'000;

std::string firstLine(std::string_view message) {
    for (const std::string_view prefix : {"ERROR:", "FATAL:"}) {
        message.remove_prefix(message.starts_with(prefix) ? prefix.size() : 0);
    }
    message = trimmed(message.substr(0, message.find('\n')));
    return plainLine(message.substr(0, message.size() - (message.ends_with('.') ? 1 : 0)));
}

[[noreturn]] void throwSqlError(std::string_view sqlState, const std::string& cause) {
    if (sqlState == "53100") {
        throw StoreError(fmt::format("The database's disk is full ({}). Free some space.", cause));
    }
    if (sqlState == "26000" || sqlState == "42P05") { // A prepared statement is gone, or another's.
        throw StoreError(poolerAdvice);
    }
    if (sqlState == "42501") {
        throw StoreError(
            fmt::format("The database refused: {}. Ask its owner for a role (headgate roles grant).", cause));
    }
    const std::string message = fmt::format("The database failed: {}.", cause);
    // A bad value, a broken constraint or a trigger's objection.
    if (sqlState.starts_with("22") || sqlState.starts_with("23") || sqlState.starts_with("P0")) {
        throw StoreRefusal(message);
    }
    throw StoreError(message);
}

void readRows(const pqxx::result& result, const RowReader& read) {
    if (!read) {
        return;
    }
    std::vector<SqlValue> fields(static_cast<std::size_t>(result.columns()));
    for (const auto& row : result) {
        for (pqxx::row::size_type column = 0; SqlValue& field : fields) {
            const pqxx::field value = row[column++];
            const std::string_view text(value.c_str(), value.size());
            field = text.empty() && value.is_null() ? SqlValue() : text;
        }
        read(fields);
    }
}

/// Statements as they are sent, each with the reader of its rows.
using Texts = std::vector<std::pair<std::string, const RowReader*>>;

std::size_t bytesOf(const Texts& texts) {
    std::size_t bytes = 0;
    for (const auto& [text, read] : texts) {
        bytes += text.size();
    }
    return bytes;
}

std::string joined(const Texts& texts) {
    std::string all;
    all.reserve(bytesOf(texts) + texts.size());
    for (const auto& [text, read] : texts) {
        (all += text) += ';';
    }
    return all;
}

// What follows is all that differs between libpqxx 6.4 and 7.10.

using OnNotification = std::function<void(std::string_view payload, int process)>;

#if PQXX_VERSION_MAJOR >= 7

class Subscription {
public:
    Subscription(pqxx::connection& server, const std::string& channel, OnNotification notified) {
        server.listen(channel, [notified = std::move(notified)](const pqxx::notification& notification) {
            notified(notification.payload, notification.backend_pid);
        });
    }
};

void forbidReconnecting(pqxx::connection& /*server*/) {}

void disconnect(pqxx::connection& server) {
    server.close();
}

#else

class Subscription final : public pqxx::notification_receiver {
public:
    Subscription(pqxx::connection& server, const std::string& channel, OnNotification notified)
        : notification_receiver(server, channel), notified_(std::move(notified)) {}

    void operator()(const std::string& payload, int process) override { notified_(payload, process); }

private:
    OnNotification notified_;
};

/// A new session would have neither our settings nor our lock.
void forbidReconnecting(pqxx::connection& server) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" // It goes away with reconnecting itself, in 7.
    server.inhibit_reactivation(true);
#pragma GCC diagnostic pop
}

void disconnect(pqxx::connection& server) {
    server.disconnect();
}

#endif

} // namespace

class Connection::Session {
public:
    explicit Session(const std::string& connectionString) : server(connectionString) {
        forbidReconnecting(server);
    }

    ~Session() { close(); }

    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    /// Makes calls to libpqxx, and gives up on a server that stays silent for too long.
    template <class Calls>
    void guarded(Duration patience, std::size_t bytes, Calls calls) {
        watchdog_.arm(server.sock(), patience + std::chrono::seconds(bytes / bytesPerExtraSecond));
        try {
            calls();
        } catch (const std::exception& error) {
            giveUp(error);
        }
        watchdog_.disarm();
    }

    pqxx::result execute(const std::string& sql, Duration patience) {
        awaitSent();
        pqxx::result result;
        guarded(patience, sql.size(), [&] {
            result = work_.emplace(server).exec(sql);
            work_.reset();
        });
        return result;
    }

    void send(const Texts& texts) {
        awaitSent();
        sentBytes_ = bytesOf(texts);
        guarded(usualPatience, sentBytes_, [&] {
            pipeline_.emplace(work_.emplace(server));
            pipeline_->retain(std::numeric_limits<int>::max());
            for (const auto& [text, read] : texts) {
                pipeline_->insert(text);
            }
            pipeline_->resume();
        });
    }

    /// The results of what was sent, in order.
    std::vector<pqxx::result> awaitSent(Duration patience = usualPatience) {
        std::vector<pqxx::result> results;
        if (pipeline_) {
            guarded(patience, sentBytes_, [&] {
                while (!pipeline_->empty()) {
                    results.push_back(pipeline_->retrieve().second);
                }
                pipeline_.reset();
                work_.reset();
            });
        }
        return results;
    }

    /// Each statement is prepared on its first use, and then run by its name with quoted values. libpqxx can
    /// send only whole texts in one round trip, and this way the server does not parse and plan each anew.
    Texts spell(const Trip& trip) {
        Texts texts;
        Texts preparations;
        // Some statements are made for their rows, and the server keeps each for as long as the session
        // lasts.
        if (constexpr std::size_t mostPrepared = 400; prepared_.size() > mostPrepared) {
            prepared_.clear();
            preparations.emplace_back("DEALLOCATE ALL", nullptr);
        }
        for (const auto& [sql, parameters, read] : trip.statements()) {
            texts.emplace_back(parameters ? callOf(nameOf(sql, preparations), *parameters) : sql,
                               read ? &read : nullptr);
        }
        // The server keeps the whole text that a PREPARE came in, and copies it at every use.
        if (constexpr std::size_t mostKeptBytes = 32'000;
            !preparations.empty() && bytesOf(texts) > mostKeptBytes) {
            execute(joined(std::exchange(preparations, {})), usualPatience);
        }
        // Commands go first, because BEGIN cannot choose an isolation level after a statement has been
        // parsed.
        const auto firstCall = std::ranges::find_if(trip.statements(), [](const Trip::Statement& statement) {
            return statement.parameters.has_value();
        });
        texts.insert(texts.begin() + (firstCall - trip.statements().begin()), preparations.begin(),
                     preparations.end());
        return texts;
    }

    void listen(const std::string& channel) {
        guarded(usualPatience, 0, [&] {
            subscription_.emplace(server, channel, [this](std::string_view payload, int process) {
                notified = notified || process != server.backendpid();
                if (constexpr std::size_t mostPayloads = 8; payloads.size() < mostPayloads) {
                    payloads.emplace(payload);
                }
            });
        });
    }

    pqxx::connection server;
    bool refused = false;
    bool notified = false;          ///< By another session.
    std::set<std::string> payloads; ///< Of the notifications that have been taken.

private:
    const std::string& nameOf(const std::string& sql, Texts& preparations) {
        const auto [entry, unseen] = prepared_.try_emplace(sql);
        if (unseen) {
            entry->second = fmt::format("s{}", prepared_.size());
            const std::size_t length = sql.find_last_not_of("; \n") + 1;
            preparations.emplace_back(fmt::format("PREPARE {} AS {}", entry->second, sql.substr(0, length)),
                                      nullptr);
        }
        return entry->second;
    }

    std::string callOf(const std::string& name, const Parameters& parameters) {
        std::string call = "EXECUTE " + name;
        for (char separator = '('; const auto& parameter : parameters) {
            call += std::exchange(separator, ',');
            call += parameter ? quoted(*parameter) : "NULL";
        }
        return parameters.empty() ? call : std::move(call) + ')';
    }

    std::string quoted(const std::string& value) {
        std::string problem = "it holds a NUL character"; // libpqxx would cut it short there.
        try {
            if (value.find('\0') == std::string::npos) {
                return server.quote(value);
            }
        } catch (const pqxx::argument_error& error) {
            problem = firstLine(error.what());
        }
        refused = true;
        close();
        throw StoreRefusal(fmt::format("Some text cannot be stored: {}.", problem));
    }

    [[noreturn]] void giveUp(const std::exception& error) {
        const bool silent = watchdog_.disarm();
        const auto* answer = dynamic_cast<const pqxx::sql_error*>(&error);
        refused = answer && !answer->sqlstate().empty() && server.is_open();
        close();
        if (silent) {
            throw StoreError("The database has stopped answering. Check the server and the network.");
        }
        if (refused) {
            throwSqlError(answer->sqlstate(), firstLine(error.what()));
        }
        throw StoreError(
            fmt::format("The connection to the database was lost: {}.", firstLine(error.what())));
    }

    /// The socket goes first. While it is open, a pipeline cancels its queries as it is destroyed, and a
    /// subscription sends UNLISTEN, and either would wait for a silent server for good.
    void close() {
        disconnect(server);
        pipeline_.reset();
        work_.reset();
        subscription_.reset();
    }

    std::optional<Subscription> subscription_;
    /// Transactions are begun and ended in SQL, because libpqxx's own would each cost two round trips.
    std::optional<pqxx::nontransaction> work_;
    std::optional<pqxx::pipeline> pipeline_;
    std::size_t sentBytes_ = 0;
    std::unordered_map<std::string, std::string> prepared_; ///< Their names, by their text.
    Watchdog watchdog_;
};

Connection::Connection(const std::string& connectionString) {
    try {
        session_ = std::make_unique<Session>(connectionString);
    } catch (const pqxx::failure& error) {
        throw StoreError(
            fmt::format("Cannot reach the database: {}. Check that the server runs, and that the URL "
                        "(HEADGATE_DATABASE_URL, or the console's profile) is right.",
                        firstLine(error.what())));
    }
}

Connection::~Connection() = default;

void Connection::script(const std::string& sql, const RowReader& read) {
    readRows(session_->execute(sql, usualPatience), read);
}

void Connection::longScript(const std::string& sql) {
    session_->execute(sql, 1h);
}

void Connection::run(const Trip& trip, Duration patience) {
    const Texts texts = session_->spell(trip);
    if (texts.empty()) {
        return;
    }
    // One text gives only its last statement's rows, and is cheaper than a pipeline.
    if (std::none_of(texts.begin(), texts.end() - 1, [](const auto& text) { return text.second; })) {
        readRows(session_->execute(joined(texts), patience), trip.statements().back().read);
        return;
    }
    session_->send(texts);
    const std::vector<pqxx::result> results = session_->awaitSent(patience);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        if (texts[i].second) {
            readRows(results.at(i), *texts[i].second);
        }
    }
}

void Connection::run(const std::string& sql, const Parameters& parameters, const RowReader& read) {
    run(Trip().add(sql, parameters, read));
}

void Connection::send(const Trip& trip) {
    session_->send(session_->spell(trip));
}

void Connection::listen(const std::string& channel) {
    session_->listen(channel);
}

bool Connection::takeNotifications() {
    session_->guarded(usualPatience, 0, [this] { session_->server.get_notifs(); });
    return std::exchange(session_->notified, false);
}

bool Connection::heard(const std::string& payload) {
    return std::exchange(session_->payloads, {}).contains(payload);
}

int Connection::announcedProcess() const {
    return session_->server.backendpid();
}

bool Connection::serverRefused() const {
    return session_->refused;
}

int Connection::socket() const {
    return session_->server.sock();
}

} // namespace headgate
