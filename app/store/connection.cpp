#include "app/store/connection.h"

#include "app/masking/masker.h"
#include "app/store/watchdog.h"
#include "models/core/base/text.h"
#include "models/ports/store.h"

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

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
    /// Makes a call that returns a result, and gives up on a server that stays silent for too long.
    template <class Call>
    void guarded(std::size_t bytes, const RowReader& read, Call call) {
        watchdog.arm(PQsocket(connection.get()),
                     patience + std::chrono::seconds(bytes / bytesPerExtraSecond));
        const std::unique_ptr<PGresult, decltype(&PQclear)> result(call(connection.get()), &PQclear);
        const bool silent = watchdog.disarm();
        if (const auto status = PQresultStatus(result.get());
            status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) {
            if (silent) {
                throw StoreError("The database has stopped answering. Check the server and the network.");
            }
            const char* sqlState = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
            sqlState&& PQstatus(connection.get()) == CONNECTION_OK
                ? throwSqlError(sqlState, firstLine(PQresultErrorMessage(result.get())))
                : throwLost();
        }
        std::vector<Field> fields(static_cast<std::size_t>(PQnfields(result.get())));
        for (int row = 0; read && row < PQntuples(result.get()); ++row) {
            for (int column = 0; Field& field : fields) {
                field =
                    PQgetisnull(result.get(), row, column) != 0
                        ? Field()
                        : std::string_view(PQgetvalue(result.get(), row, column),
                                           static_cast<std::size_t>(PQgetlength(result.get(), row, column)));
                ++column;
            }
            read(fields);
        }
    }

    /// The name of a statement, and whether it has yet to be prepared. Some statements are made for their
    /// rows,
    /// and the server keeps each plan for as long as the session lasts, so past a limit they get no name.
    std::pair<const char*, bool> nameOf(const std::string& sql) {
        if (constexpr std::size_t mostPrepared = 400;
            prepared.size() >= mostPrepared && !prepared.contains(sql)) {
            return {"", true};
        }
        const auto [entry, unseen] = prepared.try_emplace(sql, fmt::format("s{}", prepared.size()));
        return {entry->second.c_str(), unseen};
    }

    [[noreturn]] void throwLost() const {
        throw StoreError(fmt::format("The connection to the database was lost: {}.",
                                     firstLine(PQerrorMessage(connection.get()))));
    }

    std::unique_ptr<PGconn, decltype(&PQfinish)> connection{nullptr, &PQfinish};
    std::unordered_map<std::string, std::string> prepared;
    std::set<std::string> payloads; ///< Of the notifications that have been taken.
    int unanswered = 0;             ///< Syncs that were sent without waiting.
    std::size_t unansweredBytes = 0;
    Watchdog watchdog;
};

Connection::Connection(const std::string& connectionString) : session_(std::make_unique<Session>()) {
    session_->connection.reset(PQconnectdb(connectionString.c_str()));
    if (PQstatus(session_->connection.get()) != CONNECTION_OK) {
        throw StoreError(
            fmt::format("Cannot reach the database: {}. Check that the server runs, and that the URL "
                        "(HEADGATE_DATABASE_URL, or the console's profile) is right.",
                        firstLine(PQerrorMessage(session_->connection.get()))));
    }
    PQsetNoticeProcessor(session_->connection.get(), [](void*, const char*) {}, nullptr);
}

Connection::~Connection() = default;

void Connection::script(const std::string& sql, const RowReader& read) {
    awaitSent();
    session_->guarded(sql.size(), read, [&](PGconn* server) { return PQexec(server, sql.c_str()); });
}

void Connection::longScript(const std::string& sql) {
    awaitSent();
    constexpr std::size_t anHour = 3600 * bytesPerExtraSecond;
    session_->guarded(anHour, {}, [&](PGconn* server) { return PQexec(server, sql.c_str()); });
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
    awaitSent();
    const auto pointers = pointersTo(parameters);
    session_->guarded(bytesOf(parameters), read, [&](PGconn* server) {
        return PQexecParams(server, sql.c_str(), static_cast<int>(pointers.size()), nullptr, pointers.data(),
                            nullptr, nullptr, 0);
    });
}

void Connection::runPrepared(const std::string& sql, const Parameters& parameters, const RowReader& read) {
    awaitSent();
    const auto pointers = pointersTo(parameters);
    const auto name = session_->nameOf(sql);
    if (name.second) {
        session_->guarded(
            0, {}, [&](PGconn* server) { return PQprepare(server, name.first, sql.c_str(), 0, nullptr); });
    }
    session_->guarded(bytesOf(parameters), read, [&](PGconn* server) {
        return PQexecPrepared(server, name.first, static_cast<int>(pointers.size()), pointers.data(), nullptr,
                              nullptr, 0);
    });
}

void Connection::send(const std::string& sql, const Parameters& parameters) {
    const auto pointers = pointersTo(parameters);
    const auto name = session_->nameOf(sql);
    session_->unanswered += name.second ? 2 : 1;
    session_->unansweredBytes += bytesOf(parameters);
    session_->guarded(session_->unansweredBytes, {}, [&](PGconn* server) {
        // Each step ends with a sync. Only after one does the server count a transaction as idle, and so
        // take the lock from a writer that has frozen.
        const bool sent = PQenterPipelineMode(server) == 1 &&
                          (!name.second || (PQsendPrepare(server, name.first, sql.c_str(), 0, nullptr) == 1 &&
                                            PQpipelineSync(server) == 1)) &&
                          PQsendQueryPrepared(server, name.first, static_cast<int>(pointers.size()),
                                              pointers.data(), nullptr, nullptr, 0) == 1 &&
                          PQpipelineSync(server) == 1;
        return PQmakeEmptyPGresult(server, sent ? PGRES_COMMAND_OK : PGRES_FATAL_ERROR);
    });
}

void Connection::awaitSent() {
    if (session_->unanswered == 0) {
        return;
    }
    session_->guarded(std::exchange(session_->unansweredBytes, 0), {}, [&](PGconn* server) {
        while (session_->unanswered > 0 && PQstatus(server) == CONNECTION_OK) {
            PGresult* result = PQgetResult(server); // Null between two statements.
            if (result && PQresultStatus(result) == PGRES_FATAL_ERROR) {
                return result;
            }
            session_->unanswered -= PQresultStatus(result) == PGRES_PIPELINE_SYNC ? 1 : 0;
            PQclear(result);
        }
        const bool through = session_->unanswered == 0 && PQexitPipelineMode(server) == 1;
        return PQmakeEmptyPGresult(server, through ? PGRES_COMMAND_OK : PGRES_FATAL_ERROR);
    });
}

void Connection::listen(const std::string& channel) {
    script("LISTEN " + channel);
}

bool Connection::takeNotifications() {
    constexpr std::size_t mostPayloads = 8;
    PGconn* server = session_->connection.get();
    if (PQconsumeInput(server) == 0) {
        session_->throwLost();
    }
    bool notified = false;
    while (const std::unique_ptr<PGnotify, decltype(&PQfreemem)> notice{PQnotifies(server), &PQfreemem}) {
        notified = notified || notice->be_pid != PQbackendPID(server);
        if (session_->payloads.size() < mostPayloads) {
            session_->payloads.insert(notice->extra);
        }
    }
    return notified;
}

bool Connection::heard(const std::string& payload) {
    return std::exchange(session_->payloads, {}).contains(payload);
}

int Connection::announcedProcess() const {
    return PQbackendPID(session_->connection.get());
}

bool Connection::stillOpen() const {
    return PQstatus(session_->connection.get()) == CONNECTION_OK;
}

int Connection::socket() const {
    return PQsocket(session_->connection.get());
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
