#pragma once

#include "app/host/installation.h"
#include "models/ports/operations.h"

namespace headgate {

class BackendHost;
class Demo;
class Engine;
class PostgresStore;

/// A running engine with all that it needs: what `headgate serve` is, and what the console embeds.
class Service {
public:
    struct Options {
        Rank rank = Rank::Serve;
        bool mayLead = true;
        std::vector<Observer*> observers;
    };

    /// Returns at once. The engine connects on its own thread, and keeps trying.
    static Result<std::unique_ptr<Service>> start(const Installation& installation, Options options);
    ~Service();

    [[nodiscard]] Operations& operations() const;

    [[nodiscard]] const Candidate& self() const { return self_; }

private:
    Service() = default;

    Candidate self_;
    std::unique_ptr<PostgresStore> store_;
    std::unique_ptr<BackendHost> backends_;
    std::unique_ptr<Engine> engine_;
    std::unique_ptr<Demo> demo_;
};

} // namespace headgate
