#pragma once

#include "models/core/commands/commands.h"

namespace headgate {

enum class ImportKind { Sites, Instances };

constexpr auto enumNames(ImportKind) {
    return spelled("sites", "instances");
}

/// Rows that were read from a file or a platform, ready to be previewed and then executed.
struct Import {
    std::variant<ImportSites, ImportInstances> rows;
    std::vector<std::string> notes;

    struct Options {
        bool addApps = false;
        bool confirmShedding = false;
        LocalBackends localBackends;
    };

    [[nodiscard]] Command command(const Options& options) const {
        return std::visit(
            [&](auto import) {
                import.localBackends = options.localBackends;
                if constexpr (requires { import.addApps; }) {
                    import.addApps = options.addApps;
                    import.confirmShedding = options.confirmShedding;
                }
                return Command(std::move(import));
            },
            rows);
    }
};

} // namespace headgate
