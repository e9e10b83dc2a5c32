#pragma once

#include "models/core/base/text.h"
#include "models/core/state/state.h"

namespace headgate {

/// Requests as they arrived, each with how long its build ran.
class Trace {
public:
    struct Item {
        std::size_t site = 0; ///< Into sites().
        std::string branch;
        Time at;
        Duration duration{};
        Source source = Source::Push;
    };

    void add(const std::string& site, std::string branch, Time at, Duration duration,
             Source source = Source::Push) {
        const auto [known, unseen] = indexes_.try_emplace(foldCase(site), sites_.size());
        if (unseen) {
            sites_.push_back(site);
        }
        items_.push_back({known->second, std::move(branch), at, duration, source});
    }

    [[nodiscard]] const std::vector<std::string>& sites() const { return sites_; }

    /// In any order.
    [[nodiscard]] const std::vector<Item>& items() const { return items_; }

    /// What its reader left out or assumed.
    std::vector<std::string> notes;

private:
    std::vector<std::string> sites_;
    std::unordered_map<std::string, std::size_t> indexes_;
    std::vector<Item> items_;
};

/// An invented bulk flood: 50 redeploys every 10 minutes and a pool of 20 rebuilt at once, while people push.
Trace bulkFloodIncident();

} // namespace headgate
