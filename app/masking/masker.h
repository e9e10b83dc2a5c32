#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headgate {

/// Hides secrets, and the user and password of any URL, in text that arrives in pieces. What may be the start
/// of one is held back until the next piece tells.
class Masker {
public:
    explicit Masker(std::vector<std::string> secrets);

    /// Returns what can be shown so far.
    std::string add(std::string_view piece);
    std::string finish();

private:
    [[nodiscard]] std::size_t undecidedFrom() const;
    std::string release(std::size_t bytes);

    std::vector<std::string> secrets_; ///< Longest first.
    std::string held_;
};

/// Notes a secret that this process has seen, so that it is hidden wherever it turns up. From any thread.
void rememberSecret(std::string_view secret);
std::vector<std::string> knownSecrets();

/// A whole text, with the known secrets hidden.
std::string withoutSecrets(std::string_view text);

} // namespace headgate
