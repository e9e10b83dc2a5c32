#pragma once

#include "models/core/state/site_queue.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <map>

namespace headgate {

/// A site's best build for one kind of work, ranked against those of other sites; the least goes first.
struct Contender {
    Tier tier = Tier::Interactive;
    int siteInProgress = 0;
    std::int64_t turn = 0;
    std::int64_t since = 0;
    BuildId id;

    auto operator<=>(const Contender&) const = default;
};

/// Builds that are held or let through together: those of one back end behind one gate, or behind none.
struct StartGroup {
    std::string backend;
    std::optional<Gate> gate;

    auto operator<=>(const StartGroup&) const = default;
};

/// Every site's contenders, by group. Choosing a build looks only at the head of each group, so a closed
/// gate or a full site costs nothing however much waits behind it.
class ReadyIndex {
public:
    struct Entry {
        StartGroup group;
        Contender contender;
        /// Without one a bulk build can only age, and an interactive one only be lent a builder.
        bool hasSlot = true;

        bool operator==(const Entry&) const = default;
    };

    struct Contenders {
        std::set<Contender> ready;
        std::set<Contender> siteFull;
    };

    void replace(SiteId site, std::vector<Entry> entries) {
        std::vector<Entry>& old = bySite_[site.value];
        if (old != entries) {
            for (const Entry& entry : old) {
                setOf(entry).erase(entry.contender);
            }
            for (const Entry& entry : entries) {
                setOf(entry).insert(entry.contender);
            }
            old = std::move(entries);
        }
        if (old.empty()) {
            bySite_.erase(site.value);
        }
    }

    [[nodiscard]] const std::map<StartGroup, Contenders>& groups() const { return groups_; }

private:
    std::set<Contender>& setOf(const Entry& entry) {
        Contenders& offers = groups_[entry.group];
        return entry.hasSlot ? offers.ready : offers.siteFull;
    }

    std::map<StartGroup, Contenders> groups_;
    boost::unordered_flat_map<std::int64_t, std::vector<Entry>> bySite_;
};

} // namespace headgate
