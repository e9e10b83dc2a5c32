#include "app/os/environment.h"

#include "models/core/base/text.h"
#include "models/core/commands/context.h"
#include "models/core/state/limits.h"

#include <QByteArray>

namespace headgate {

Result<std::map<LimitKey, int>> limitsFromEnvironment() {
    // Of two names for one limit, the later wins.
    const std::vector<std::pair<const char*, LimitKey>> variables{
        {"POLYDOCK_DEPLOY_MAX_PER_RUN", LimitKey::gateRate(Gate::Redeploy)},
        {"POLYDOCK_PREWARM_BATCH", LimitKey::gateRate(Gate::Prewarm)},
        {"HEADGATE_DEPLOY_MAX_PER_RUN", LimitKey::gateRate(Gate::Redeploy)},
        {"HEADGATE_PREWARM_BATCH", LimitKey::gateRate(Gate::Prewarm)},
        {"HEADGATE_SITE_CAP", {LimitKind::SiteCap}},
        {"HEADGATE_GLOBAL_CAP", {LimitKind::GlobalCap}}};

    std::map<LimitKey, int> limits;
    for (const auto& [name, key] : variables) {
        const auto given = variableNamed(name);
        HEADGATE_TRY(given);
        if (!*given) {
            continue;
        }
        const QByteArray text = QByteArray::fromStdString(**given).trimmed();
        bool isNumber = false;
        const int value = text.toInt(&isNumber);
        if (!isNumber || !checkLimit(key, value)) {
            const auto [least, most] = rangeOf(key.limitKind);
            return fail(Fault::Invalid, "{} is {}. Set it to a whole number from {} to {}, or unset it.",
                        name, quote(text.toStdString()), least, most);
        }
        limits[key] = value;
    }
    return limits;
}

Result<std::optional<std::string>> variableNamed(const char* name) {
    if (!qEnvironmentVariableIsSet(name)) {
        return std::nullopt;
    }
    std::string value = qgetenv(name).toStdString();
    HEADGATE_TRY(checkNotEmpty(name, value));
    return value;
}

} // namespace headgate
