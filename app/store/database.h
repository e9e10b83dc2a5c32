#pragma once

#include "app/store/connection.h"

#include <filesystem>

namespace headgate {

class Cluster;

/// Where the database is. Copies share one embedded cluster, which stays up while any of them lives.
class Database {
public:
    static Database embedded(const std::filesystem::path& folder);
    /// `lastSeen` is the folder in which to remember how far the database has got.
    static Database shared(std::string url, std::string password = {}, std::filesystem::path lastSeen = {});

    /// A session with our settings, on a schema that is up to date. Throws StoreError.
    [[nodiscard]] std::unique_ptr<Connection> connect() const;

    /// Starts the embedded cluster if need be. The result may hold a password, and is valid in this process
    /// only.
    [[nodiscard]] std::string connectionString() const;

    [[nodiscard]] bool isEmbedded() const { return cluster_ != nullptr; }

    /// Empty for an embedded database, which could only go back in time together with that folder.
    [[nodiscard]] const std::filesystem::path& lastSeenFolder() const { return lastSeen_; }

private:
    std::shared_ptr<Cluster> cluster_;
    std::string url_;
    std::string password_;
    std::filesystem::path lastSeen_;
};

/// A connection that is made on demand, and discarded on any failure.
class Link {
public:
    explicit Link(Database database, std::function<void(Connection&)> onConnect = {})
        : database_(std::move(database)), onConnect_(std::move(onConnect)) {}

    template <class Work>
    auto use(Work work) {
        try {
            if (!connection_) {
                connection_ = database_.connect();
                if (onConnect_) {
                    onConnect_(*connection_);
                }
            }
            return work(*connection_);
        } catch (...) {
            connection_.reset();
            throw;
        }
    }

    [[nodiscard]] bool connected() const { return connection_ != nullptr; }

    [[nodiscard]] const Database& database() const { return database_; }

private:
    Database database_;
    std::function<void(Connection&)> onConnect_;
    std::unique_ptr<Connection> connection_;
};

} // namespace headgate
