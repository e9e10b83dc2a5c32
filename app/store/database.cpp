#include "app/store/database.h"

#include "app/store/cluster.h"
#include "app/store/codec.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"
#include "models/ports/store.h"

namespace headgate {

namespace {

std::string valueOf(Connection& connection, const std::string& sql) {
    std::string value;
    connection.script(sql, [&](auto fields) { decodeRow(fields, value); });
    return value;
}

/// Such a pooler gives a server process to whoever begins a transaction: a second client gets ours, or we get
/// another while the second holds it.
void refuseTransactionPooler(Connection& connection, const std::string& connectionString) {
    const std::string ask = "SELECT pg_backend_pid()";
    const std::string first = valueOf(connection, ask);
    if (first == std::to_string(connection.announcedProcess())) {
        return;
    }
    Connection other(connectionString);
    const bool shared = valueOf(other, "BEGIN; " + ask) == first || valueOf(connection, ask) != first;
    other.script("ROLLBACK");
    if (shared) {
        throw StoreError(poolerAdvice);
    }
}

/// A copy of the data folder is a backup by other means, and begins an epoch as a restore does.
void noticeCopy(Connection& connection, const std::string& folder) {
    if (valueOf(connection, query("folder_read")) == folder) {
        return;
    }
    const std::string stored = valueOf(connection, "BEGIN;" + query("head_lock") + query("folder_read"));
    if (!stored.empty() && stored != folder) {
        connection.run(query("epoch_choose"), with(EpochCause::Copied, 0));
        connection.script(query("epoch_begin"));
    }
    connection.run(query("folder_set"), with(folder));
    connection.script("COMMIT");
}

} // namespace

Database Database::embedded(const std::filesystem::path& folder) {
    Database database;
    database.cluster_ = std::make_shared<Cluster>(folder);
    return database;
}

Database Database::shared(std::string url, std::string password, std::filesystem::path lastSeen) {
    Database database;
    database.url_ = std::move(url);
    database.password_ = std::move(password);
    database.lastSeen_ = std::move(lastSeen);
    return database;
}

std::string Database::connectionString() const {
    return connectionStringFor(cluster_ ? cluster_->ensureRunning() : url_, password_);
}

std::unique_ptr<Connection> Database::connect() const {
    const std::string address = connectionString();
    auto connection = std::make_unique<Connection>(address);
    if (!cluster_) {
        refuseTransactionPooler(*connection, address);
    }
    connection->script(query("session_settings"), [](auto fields) {
        if (fields[0] != "UTF8" && fields[0] != "SQL_ASCII") {
            throw StoreError(fmt::format("The database's encoding is {}, which cannot hold every branch "
                                         "name. Create one with ENCODING 'UTF8'.",
                                         *fields[0]));
        }
    });
    migrate(*connection);
    if (cluster_) {
        noticeCopy(*connection, cluster_->folderIdentity());
    }
    return connection;
}

} // namespace headgate
