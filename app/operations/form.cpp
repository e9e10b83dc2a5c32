#include "app/operations/form.h"

#include "models/core/base/text.h"
#include "models/core/commands/context.h"

namespace headgate::ops {

std::string optionOf(const Field& field) {
    std::string option =
        field.optionName.empty() ? fmt::format("--{}", field.name) : std::string(field.optionName);
    std::ranges::replace(option, '_', '-');
    return option;
}

std::vector<std::pair<ScopeKind, Field>> fieldsOfScope(const Field& scope) {
    std::vector<std::pair<ScopeKind, Field>> fields{
        {ScopeKind::Site, {"site", "Only this site", scope.traits}},
        {ScopeKind::Team, {"team", "Only this team", scope.traits}}};
    if (!scope.is(Field::SiteOrTeam)) {
        fields.emplace_back(ScopeKind::Gate, Field("gate", "Only this gate: redeploy, prewarm or nightly"));
        fields.emplace_back(ScopeKind::Backend, Field("backend", "Only this back end"));
    }
    return fields;
}

void FormDescriber::operator()(const Field& field, const Scope& /*member*/) {
    for (const auto& [kind, part] : fieldsOfScope(field)) {
        parameters.push_back({part});
    }
}

void FormReader::operator()(const Field& field, Scope& member) {
    for (const auto& [kind, part] : fieldsOfScope(field)) {
        if (const JsonValue given = take(part); given.exists()) {
            expect(member == Scope::all(), part, "the only one of site, team, gate and backend");
            member = {kind, text(part, given)};
        }
    }
}

void FormReader::require(bool met, std::string_view message) {
    if (!met) {
        throw Refusal{{Fault::Invalid, std::string(message)}};
    }
}

JsonValue FormReader::take(const Field& field) const {
    JsonValue given = values_[field.name];
    expect(given.exists() || !field.is(Field::Required), field, "given");
    if (given.isText() ? !field.is(Field::File) && trimmed(given.text()).empty()
                       : given.exists() && given.isNull() && !field.is(Field::Nullable)) {
        orRefuse(checkNotEmpty(nameInWords(field), ""));
    }
    return given;
}

std::string FormReader::text(const Field& field, const JsonValue& given) const {
    expect(given.isText(), field, "a string");
    return given.text();
}

std::string FormReader::nameInWords(const Field& field) const {
    return naming_ == Naming::Verb ? optionOf(field) : quote(field.name);
}

void FormReader::expect(bool met, const Field& field, std::string_view what) const {
    if (!met) {
        throw Refusal{{Fault::Invalid, fmt::format("{} must be {}.", nameInWords(field), what)}};
    }
}

} // namespace headgate::ops
