#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headgate {

// These are the places that a build sees in its sandbox.
constexpr const char* sandboxWork = "/build";
constexpr const char* sandboxCache = "/cache";
constexpr const char* sandboxObjects = "/headgate/objects";
constexpr const char* sandboxUrlFile = "/headgate/url";

/// What to fetch. There is no checkout if `url` is empty.
struct CheckoutPlan {
    std::string url;
    std::string forgeUrl; ///< The token is for this address alone, and submodules are named below it.
    std::string forgeHost;
    std::string token;
    bool anonymous = false; ///< Git may use none of this user's credentials, and only HTTP.
    std::string ref;
    std::string commit; ///< If this is empty, the head of `ref` is built.
    std::string root;
    std::string comparedWith;
    std::vector<std::string> paths;
    std::vector<std::string> submodules;
    std::string mirrors;
};

/// Where an environment's deploys are kept. None is if `root` is empty.
struct ShelfPlan {
    std::string root;
    std::string site; ///< This and the branch are names of folders.
    std::string branch;
    std::string link; ///< This is switched to the live deploy. It is empty if a command publishes.
    std::string key;  ///< The deploy has this name.
    int keep = 0;
    std::int64_t mostBytes = 0;
};

/// All that a runner is to do for one hand-off. It comes on standard input, where no other process can read
/// it.
struct Plan {
    enum class Work { Build, Republish, TearDown, Remove };

    Work work = Work::Build;
    std::vector<std::string> command;
    std::vector<std::string> publish;
    /// A site's variables reach only its own commands: never the runner, git or bubblewrap.
    std::map<std::string, std::string> variables;
    std::vector<std::string> secrets; ///< The log hides these.
    CheckoutPlan checkout;
    std::vector<std::string> sandbox; ///< This is bubblewrap and its options, or empty.
    std::string cache;                ///< It is deleted by a teardown or a removal.
    std::string output;
    ShelfPlan shelf;

    [[nodiscard]] std::string encode() const;
    static std::optional<Plan> decode(std::string_view bytes);
};

} // namespace headgate
