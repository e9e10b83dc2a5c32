#include "app/forges/forge_link.h"

#include "models/core/state/limits.h"

namespace headgate {

void ForgeLink::noteFault(const std::string& what, const ForgeFault& fault) {
    faults_[what] = fault.words;
    if (fault.kind == ForgeFault::Kind::Down) {
        restUntil_ =
            now() + std::clamp<Duration>(fault.retryAfter.value_or(backOff(++failures_, 1s, 1min)), 1s, 1h);
    }
}

void ForgeLink::noteSuccess(const std::string& what) {
    forget(what);
    failures_ = 0;
}

std::string ForgeLink::fault() const {
    if (faults_.empty()) {
        return "";
    }
    const auto& [what, words] = *faults_.begin();
    return fmt::format("cannot {}: {}.{}", what, words,
                       faults_.size() > 1 ? " Other requests fail too." : "");
}

} // namespace headgate
