#include "app/store/database.h"

#include "app/store/cluster.h"
#include "app/store/migrate.h"
#include "app/store/queries.h"
#include "models/ports/store.h"

namespace headgate {

Database Database::embedded(const std::filesystem::path& folder) {
    Database database;
    database.cluster_ = std::make_shared<Cluster>(folder);
    return database;
}

Database Database::shared(std::string url, std::string password) {
    Database database;
    database.url_ = std::move(url);
    database.password_ = std::move(password);
    return database;
}

std::string Database::connectionString() const {
    return connectionStringFor(cluster_ ? cluster_->ensureRunning() : url_, password_);
}

std::unique_ptr<Connection> Database::connect() const {
    auto connection = std::make_unique<Connection>(connectionString());
    connection->script(query("session_settings"), [](auto fields) {
        if (fields[0] != "UTF8" && fields[0] != "SQL_ASCII") {
            throw StoreError(fmt::format("The database's encoding is {}, which cannot hold every branch "
                                         "name. Create one with ENCODING 'UTF8'.",
                                         *fields[0]));
        }
    });
    migrate(*connection);
    return connection;
}

} // namespace headgate
