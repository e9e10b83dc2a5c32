#include "models/core/base/commits.h"

#include "models/core/base/text.h"

namespace headgate {

bool isHash(std::string_view commit) {
    return !commit.empty() && commit.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

bool isSameCommit(std::string_view a, std::string_view b) {
    if (a == b) {
        return !a.empty();
    }
    // A short tag, such as 1 or 2024, may look like the start of a hash or of another tag.
    const bool comparable = a.size() == b.size() || std::min(a.size(), b.size()) >= shortestHash;
    return comparable && isHash(a) && isHash(b) &&
           foldCase(a.substr(0, b.size())) == foldCase(b.substr(0, a.size()));
}

std::string shortCommit(std::string_view commit, std::string_view ifEmpty) {
    return std::string(commit.empty() ? ifEmpty : isHash(commit) ? commit.substr(0, 7) : commit);
}

} // namespace headgate
