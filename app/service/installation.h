#pragma once

#include "app/os/home.h"
#include "app/store/database.h"
#include "models/ports/config.h"

namespace headgate {

/// The files and the database that a program works with.
struct Installation {
    Home home;
    Config config;
    Database database;
    /// Why headgate.toml cannot be read. The configuration is then the default one, which is enough to watch
    /// and to pause with.
    std::optional<Error> configFault;

    /// As the environment says. The demo has a home and a database of its own, whatever it says.
    static Result<Installation> open(const Home& home);

    /// What the console and `status` call it: "demo", "local", "shared", or the configuration's own word.
    [[nodiscard]] std::string label() const;
};

} // namespace headgate
