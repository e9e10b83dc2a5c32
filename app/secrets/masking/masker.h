#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headgate {

class TextView;

/// Hides secrets, and the user and password of any URL, in text that arrives in pieces. It finds a secret
/// that is coloured, wrapped, escaped or encoded. What may be the start of one is held back until the next
/// piece tells.
class Masker {
public:
    explicit Masker(const std::vector<std::string>& secrets);

    /// Returns what can be shown so far.
    std::string add(std::string_view piece);
    std::string finish();

private:
    struct Findings;

    void findSecrets(const TextView& view, Findings& found) const;
    [[nodiscard]] bool beginsASpelling(std::string_view text) const;
    std::string release(bool whole);

    std::vector<std::string> spellings_; ///< In order.
    std::vector<bool> starts_;           ///< By a hash of the first bytes: whether a spelling may have them.
    std::size_t longest_ = 0;
    std::size_t shown_ = 0; ///< So much of `held_` has been shown, and is kept in case a secret began there.
    std::string held_;
};

/// Notes a secret that this process has seen, so that it is hidden wherever it turns up. From any thread.
/// A secret that is renewed names its `source`, of which only the latest few are kept.
void rememberSecret(std::string_view secret, const std::string& source = {});
std::vector<std::string> knownSecrets();

/// A whole text, with the known secrets and any `more` hidden.
std::string withoutSecrets(std::string_view text, std::vector<std::string> more = {});

} // namespace headgate
