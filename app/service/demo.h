#pragma once

#include "app/os/home.h"
#include "models/ports/logs.h"
#include "models/ports/operations.h"

#include <random>
#include <thread>

namespace headgate {

/// The demo's headgate.toml, unless it has one, and the script that stands in for a build.
Result<> writeDemoFiles(const Home& home);

/// Invents traffic while `self` leads: a noisy site among quiet ones, an overdue cohort, a stale pool, and a
/// rollout that halts. It goes through the same operations as any other request.
class Demo {
public:
    Demo(Operations& operations, LogSink& logs, Candidate self, Home home);
    /// Stops its builds, which would otherwise wait for a day for their turn to publish.
    ~Demo();
    Demo(const Demo&) = delete;
    Demo& operator=(const Demo&) = delete;

private:
    void tick(const State& state, Time now);
    void addSites();
    void addPast(const State& state, Time now);
    void seed(const State& state, Time now);
    void flood(const State& state);
    void push(const State& state, const std::string& site, const std::string& branch);
    void send(Command command);

    Operations& operations_;
    LogSink& logs_;
    Candidate self_;
    Home home_;
    std::atomic<bool> leading_ = false;
    std::minstd_rand random_{std::random_device{}()};
    std::jthread clock_;
};

} // namespace headgate
