#pragma once

#include "tests/checkers/record.h"

#include <random>

namespace headgate {

/// Gives the same numbers for a seed with every compiler, as the standard's distributions do not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    int below(std::int64_t bound) { return static_cast<int>(engine_() % static_cast<std::uint64_t>(bound)); }

    bool chance(int percent) { return below(100) < percent; }

private:
    std::mt19937_64 engine_;
};

/// Returns the id of one of the latest rows of a kind, or 0.
template <class Row>
Id<Row> recentId(Dice& dice, const Record& record, int amongLatest = 12) {
    const int back = dice.below(amongLatest);
    return back < std::ssize(record.all<Row>()) ? std::next(record.all<Row>().rbegin(), back)->first
                                                : Id<Row>{};
}

/// A few sites and an app with a pool, on the back end "local".
Command smallFleet();

/// A daily window that is about to open.
AddWindow anyWindow(Dice& dice, const Record& record, const Scope& scope);

/// Mostly requests, and now and then anything that an operator can do, sensible or not.
Command randomCommand(Dice& dice, const Record& record);

/// Ends every control and lifts every limit of 0, so that all that waits is able to start.
std::vector<Command> clearingTheWay(const Record& record);

} // namespace headgate
