#include "app/store/connection.h"

#include "app/masking/masker.h"
#include "app/store/watchdog.h"
#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <pqxx/pqxx>

#include <set>

#include <libpq-fe.h>

namespace headgate {
namespace {

/// Longer than the session's lock_timeout, so that waiting for another writer is not taken for silence.
constexpr Duration patience = 15s;
constexpr std::size_t bytesPerExtraSecond = 200'000;

std::string firstLine(std::string_view message) {
    for (const std::string_view prefix : {"ERROR:", "FATAL:"}) {
        message.remove_prefix(message.starts_with(prefix) ? prefix.size() : 0);
    }
    message = trimmed(message.substr(0, message.find('\n')));
    return plainLine(message.substr(0, message.size() - (message.ends_with('.') ? 1 : 0)));
}

std::string explain(const pqxx::sql_error& error) {
    const std::string cause = firstLine(error.what());
    if (error.sqlstate() == "53100") {
        return fmt::format("The database's disk is full ({}). Free some space.", cause);
    }
    if (error.sqlstate() == "26000" ||
        error.sqlstate() == "42P05") { // A prepared statement is gone, or another's.
        return poolerAdvice;
    }
    if (error.sqlstate() == "42501") {
        return fmt::format("The database refused: {}. Ask its owner for a role (headgate roles grant).",
                           cause);
    }
    return fmt::format("The database failed: {}.", cause);
}

class Listener final : public pqxx::notification_receiver {
public:
    Listener(pqxx::connection& connection, const std::string& channel)
        : pqxx::notification_receiver(connection, channel), self_(connection.backendpid()) {}

    void operator()(const std::string& payload, int sender) override {
        if (payloads.size() < 8) {
            payloads.insert(payload);
        }
        notified = notified || sender != self_;
    }

    bool notified = false;
    std::set<std::string> payloads;

private:
    int self_;
};

std::string spell(const std::map<std::string, std::string>& keywords) {
    std::string result;
    for (const auto& [keyword, value] : keywords) {
        result += keyword + "='";
        for (const char c : value) {
            result += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
        result += "' ";
    }
    return result;
}

std::map<std::string, std::string> keywordsOf(const std::string& url) {
    const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
        PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
    std::map<std::string, std::string> keywords;
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
        if (option->val) {
            keywords[option->keyword] = option->val;
        }
    }
    // An unescaped @ or / in a password spills it into other fields, which libpq's errors then repeat.
    const auto spilled = [&](const char* field) {
        return keywords.contains(field) && keywords[field].find('@') != std::string::npos;
    };
    if (!options || spilled("host") || spilled("port") || spilled("dbname")) {
        throw StoreError(
            "The database URL is not valid. Write postgresql://user:password@host:5432/database, "
            "with any @, / or % in the password percent-encoded.");
    }
    return keywords;
}

} // namespace

struct Connection::Session {
    explicit Session(const std::string& connectionString) : connection(connectionString) {
#if PQXX_VERSION_MAJOR < 7
        // Version 6 would reconnect by itself, and carry on without our lock or our session's settings.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
        connection.inhibit_reactivation(true);
#pragma GCC diagnostic pop
#endif

        work.emplace(connection);
    }

    ~Session() {
        // The library says UNLISTEN as it closes, and a silent server must not hold that up.
        watchdog.arm(connection.sock(), failed ? 0s : 1s);
        work.reset();
        listener.reset();
        watchdog.disarm();
    }

    template <class Call>
    void guarded(std::size_t bytes, const RowReader& read, Call call) {
        watchdog.arm(connection.sock(), patience + std::chrono::seconds(bytes / bytesPerExtraSecond));
        pqxx::result result;
        try {
            result = call();
        } catch (const pqxx::sql_error& error) {
            failed = true;
            if (watchdog.disarm()) {
                throw StoreError(silence);
            }
            // A bad value, a broken constraint or a trigger's objection.
            if (const std::string kind = error.sqlstate().substr(0, 2);
                kind == "22" || kind == "23" || kind == "P0") {
                throw StoreRefusal(explain(error));
            }
            throw StoreError(explain(error));
        } catch (const std::exception& error) {
            failed = true;
            throw StoreError(watchdog.disarm() ? silence
                                               : fmt::format("The connection to the database was lost: {}.",
                                                             firstLine(error.what())));
        }
        watchdog.disarm();
        if (read) {
            deliver(result, read);
        }
    }

    static void deliver(const pqxx::result& result, const RowReader& read) {
        std::vector<Field> fields(result.columns());
        for (const auto& row : result) {
            for (pqxx::row::size_type i = 0; i < result.columns(); ++i) {
                const auto field = row[i];
                fields[i] = field.is_null() ? Field() : std::string_view(field.c_str(), field.size());
            }
            read(fields);
        }
    }

    static constexpr const char* silence =
        "The database has stopped answering. Check the server and the network.";

    pqxx::connection connection;
    pqxx::quiet_errorhandler quiet{connection};
    std::optional<pqxx::nontransaction> work;
    std::optional<Listener> listener;
    std::unordered_map<std::string, std::string> prepared;
    bool failed = false;
    Watchdog watchdog;
};

Connection::Connection(const std::string& connectionString) {
    try {
        session_ = std::make_unique<Session>(connectionString);
    } catch (const std::exception& error) {
        throw StoreError(
            fmt::format("Cannot reach the database: {}. Check that the server runs, and that the URL "
                        "(HEADGATE_DATABASE_URL, or the console's profile) is right.",
                        firstLine(error.what())));
    }
}

Connection::~Connection() = default;

void Connection::script(const std::string& sql, const RowReader& read) {
    session_->guarded(sql.size(), read, [&] { return session_->work->exec(sql); });
}

void Connection::longScript(const std::string& sql) {
    constexpr std::size_t anHour = 3600 * bytesPerExtraSecond;
    session_->guarded(anHour, {}, [&] { return session_->work->exec(sql); });
}

namespace {

std::size_t bytesOf(const Parameters& parameters) {
    std::size_t bytes = 0;
    for (const auto& parameter : parameters) {
        bytes += parameter ? parameter->size() : 0;
    }
    return bytes;
}

std::vector<const char*> pointersTo(const Parameters& parameters) {
    std::vector<const char*> pointers;
    for (const auto& parameter : parameters) {
        if (parameter && parameter->find('\0') != std::string::npos) {
            throw StoreRefusal(
                "Text for the database cannot hold a NUL character."); // libpq would cut it short.
        }
        pointers.push_back(parameter ? parameter->c_str() : nullptr);
    }
    return pointers;
}

} // namespace

void Connection::run(const std::string& sql, const Parameters& parameters, const RowReader& read) {
    const auto pointers = pointersTo(parameters);
    session_->guarded(bytesOf(parameters), read, [&] {
        return session_->work->exec_params(sql, pqxx::prepare::make_dynamic_params(pointers));
    });
}

void Connection::runPrepared(const std::string& sql, const Parameters& parameters, const RowReader& read) {
    const auto pointers = pointersTo(parameters);
    session_->guarded(bytesOf(parameters), read, [&] {
        const auto [entry, unseen] =
            session_->prepared.try_emplace(sql, fmt::format("s{}", session_->prepared.size()));
        if (unseen) {
            session_->connection.prepare(entry->second, sql);
        }
        return session_->work->exec_prepared(entry->second, pqxx::prepare::make_dynamic_params(pointers));
    });
}

void Connection::listen(const std::string& channel) {
    session_->guarded(0, {}, [&] {
        session_->work.reset();
        session_->listener.emplace(session_->connection, channel);
        session_->work.emplace(session_->connection);
        return pqxx::result();
    });
}

bool Connection::takeNotifications() {
    session_->guarded(0, {}, [&] {
        // libpqxx holds notifications back while a transaction object exists.
        session_->work.reset();
        session_->connection.get_notifs();
        session_->work.emplace(session_->connection);
        return pqxx::result();
    });
    return std::exchange(session_->listener->notified, false);
}

bool Connection::heard(const std::string& payload) {
    return std::exchange(session_->listener->payloads, {}).contains(payload);
}

int Connection::announcedProcess() const {
    return session_->connection.backendpid();
}

int Connection::socket() const {
    return session_->connection.sock();
}

std::string connectionStringFor(const std::string& url, const std::string& password) {
    auto keywords = keywordsOf(url);
    keywords.try_emplace("connect_timeout", "5");
    keywords.try_emplace("application_name", "headgate");
    if (!password.empty()) {
        keywords["password"] = password;
    }
    if (keywords.contains("password")) {
        rememberSecret(keywords["password"]);
    }
    return spell(keywords);
}

std::pair<std::string, std::string> splitPassword(const std::string& url) {
    auto keywords = keywordsOf(url);
    const auto password = keywords.extract("password");
    return {spell(keywords), password ? password.mapped() : ""};
}

} // namespace headgate
