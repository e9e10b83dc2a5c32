#include "app/backends/kinds.h"

#include <algorithm>

namespace headgate {

// Each is defined in its own folder.
BackendKind commandKind();
BackendKind httpKind();
BackendKind kubernetesKind();
BackendKind lagoonKind();

const std::vector<BackendKind>& backendKinds() {
    static const std::vector<BackendKind> all = [] {
        std::vector kinds{commandKind(), httpKind(), lagoonKind(), kubernetesKind()};
        for (BackendKind& kind : kinds) {
            kind.form.keys.push_back(
                {"site_variables", ConfigKey::Type::Words, "Takes sites' variables", "PUBLIC_*"});
            kind.form.keys.push_back({"cap", ConfigKey::Type::Number, "Cap", "None but the global cap"});
            kind.form.keys.push_back(
                {"retry_lost", ConfigKey::Type::Flag, "Try once more a build that the platform lost"});
            kind.form.importsProjects = kind.readProjects != nullptr;
        }
        return kinds;
    }();
    return all;
}

const BackendKind* backendKindNamed(std::string_view name) {
    const auto found =
        std::ranges::find(backendKinds(), name, [](const BackendKind& kind) { return kind.form.kind; });
    return found == backendKinds().end() ? nullptr : &*found;
}

std::vector<KindForm> backendForms() {
    std::vector<KindForm> forms;
    std::ranges::transform(backendKinds(), std::back_inserter(forms), &BackendKind::form);
    return forms;
}

} // namespace headgate
