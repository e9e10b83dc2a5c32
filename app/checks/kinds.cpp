#include "app/checks/kinds.h"

#include "app/net/client/web_client.h"
#include "models/core/base/patterns.h"

namespace headgate {

// Each is defined in its own file.
CheckKind httpCheckKind();
CheckKind commandCheckKind();
CheckKind prometheusCheckKind();

namespace {

const std::vector<CheckKind>& checkKinds() {
    static const std::vector<CheckKind> all = [] {
        using enum ConfigKey::Type;
        std::vector kinds{httpCheckKind(), commandCheckKind(), prometheusCheckKind()};
        for (CheckKind& kind : kinds) {
            kind.form.keys.insert(kind.form.keys.end(), {{"sites", Words, "Only for the sites", "shop-*"},
                                                         {"every", Span, "Run every", "10s"},
                                                         {"passes", Number, "Passes in a row", "3"},
                                                         {"within", Span, "Must pass within", "2m"},
                                                         {"timeout", Span, "Time-out",
                                                          kind.form.kind == "command" ? "1m" : "10s"}});
        }
        return kinds;
    }();
    return all;
}

const CheckKind& checkKindOf(const ServiceConfig& config) {
    return *std::ranges::find(checkKinds(), config.kind,
                              [](const CheckKind& kind) { return kind.form.kind; });
}

} // namespace

std::vector<KindForm> checkForms() {
    std::vector<KindForm> forms;
    std::ranges::transform(checkKinds(), std::back_inserter(forms), &CheckKind::form);
    return forms;
}

Result<> validateCheck(const ServiceConfig& config) {
    for (const std::string& pattern : config.words("sites")) {
        HEADGATE_TRY(checkPattern(pattern));
    }
    for (const std::string& host : config.words("hosts")) {
        if (host.empty() || host.find('/') != std::string::npos) {
            return fail(Fault::Invalid,
                        "hosts must be names, such as *.example.org, without a scheme or a path");
        }
    }
    if (std::ranges::any_of(config.get<std::vector<int>>("status"),
                            [](int status) { return status < 200 || status > 599; })) {
        return fail(Fault::Invalid, "each status must be from 200 to 599");
    }
    return config.number("passes") == 0 ? fail(Fault::Invalid, "passes must be at least 1") : Result<>();
}

Check describeCheck(const ServiceConfig& config) {
    Check check{.name = config.name,
                .kind = config.kind,
                .sites = config.words("sites"),
                .needsAddress = checkKindOf(config).needsAddress};
    check.every = parseDuration(config.text("every")).value_or(check.every);
    check.passes = config.number("passes").value_or(check.passes);
    check.within = parseDuration(config.text("within")).value_or(check.within);
    return check;
}

std::unique_ptr<Probe> makeProbe(const ServiceConfig& config, const Config& whole,
                                 const SecretReader& secrets, const std::string& token) {
    ProbeParts parts{config, secrets, {}, token};
    for (const SecretSource& source : whole.secrets()) {
        parts.secretVariables.insert(source.variable);
    }
    return checkKindOf(config).makeProbe(parts);
}

Result<std::string> tryCheck(const ServiceConfig& config, const Config& whole, const SecretReader& secrets,
                             const std::optional<CheckSubject>& example, const std::string& token) {
    HEADGATE_TRY(validateCheck(config));
    if (!example) {
        return "It applies to no site yet. Give a site a --url, or list it in the check's sites.";
    }
    const auto probe = makeProbe(config, whole, secrets, token);
    const auto finding = waitFor<Finding>([&](auto done) { probe->run(*example, done); });
    const bool undeployed = example->commit.empty() && example->build == BuildId{};
    if (undeployed && (finding.kind == Finding::Kind::Failed ||
                       (finding.kind == Finding::Kind::NoData &&
                        config.text("contains").find("{commit}") != std::string::npos))) {
        return fmt::format("It does not pass on {}, to which nothing has been deployed yet: {}",
                           example->site, finding.words);
    }
    if (finding.kind != Finding::Kind::Passed) {
        return fail(Fault::Unavailable, "It {} {}: {}",
                    finding.kind == Finding::Kind::Failed ? "fails on" : "cannot judge", example->site,
                    finding.words);
    }
    return fmt::format("It passes on {}: {}", example->site, finding.words);
}

} // namespace headgate
