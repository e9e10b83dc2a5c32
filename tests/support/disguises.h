#pragma once

#include "tests/support/test.h"

#include <random>

namespace headgate {

/// The ways in which a build's tools print a secret, chosen from a seed.
class Disguises {
public:
    explicit Disguises(unsigned seed) : random_(seed) {}

    std::string inventSecret();
    /// Perhaps encoded, perhaps coloured in part, and perhaps wrapped.
    std::string disguise(const std::string& secret);
    /// Into the pieces of separate writes.
    Strings cut(const std::string& text);

    /// Whether a reader who undoes all of that finds the secret. It shares no code with the masker.
    static bool reveals(const std::string& text, const std::string& secret);

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    std::mt19937 random_;
};

} // namespace headgate
