#pragma once

#include "app/backends/driver.h"
#include "app/service/installation.h"
#include "models/ports/keychain.h"
#include "models/ports/operations.h"

namespace headgate {

/// A running engine with all that it needs: what `headgate serve` is, and what the console embeds.
class Service {
public:
    struct Options {
        Rank rank =
            Rank::Serve; ///< A console listens for HTTP only while it leads, so `serve` can take the port.
        bool mayLead = true;
        std::vector<Observer*> observers;
        std::string listen; ///< Instead of the configuration's.
        Keychain* keychain = nullptr;
        DriverTimings timings;
    };

    /// Returns at once. The engine connects on its own thread, and keeps trying.
    static Result<std::unique_ptr<Service>> start(const Installation& installation, Options options);
    ~Service();

    [[nodiscard]] Operations& operations() const;
    [[nodiscard]] const Candidate& self() const;
    /// Where the HTTP server listens; empty if it is off. While this fails, the service keeps trying.
    [[nodiscard]] Result<std::string> listening() const;

private:
    struct Parts;

    explicit Service(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

} // namespace headgate
