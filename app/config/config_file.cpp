#include "app/config/config_file.h"

#include "app/backends/kinds.h"
#include "app/checks/kinds.h"
#include "app/config/toml_section.h"
#include "app/forges/kinds.h"
#include "app/os/text_file.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/events/filters.h"
#include "models/core/state/limits.h"

#include <QUrl>

#include <fmt/format.h>
#include <toml++/toml.h>

namespace headgate {
namespace {

void readKey(const ConfigKey& key, Section& section, ServiceConfig& config) {
    switch (key.type) {
    case ConfigKey::Type::Text:
    case ConfigKey::Type::Folder:
        config.set(key.name, section.text(key.name));
        break;
    case ConfigKey::Type::Url:
        config.set(key.name, section.url(key.name, key.required));
        break;
    case ConfigKey::Type::Flag:
        config.set(key.name, section.flag(key.name));
        break;
    case ConfigKey::Type::Switch:
        config.setSwitch(key.name, section.value<bool>(key.name, "true or false").value_or(true));
        break;
    case ConfigKey::Type::Number:
        config.set(key.name, section.number(key.name, key.name == "cap" ? rangeOf(LimitKind::BackendCap)
                                                                        : std::pair(0, 1'000'000'000)));
        break;
    case ConfigKey::Type::Numbers:
        config.set(key.name, section.numbers(key.name, fmt::format("a list of whole numbers, such as [{}]",
                                                                   key.example)));
        break;
    case ConfigKey::Type::Decimal:
        config.set(key.name, section.decimal(key.name));
        break;
    case ConfigKey::Type::Span: {
        const std::string span = section.text(key.name);
        section.require(span.empty() || parseDuration(span).value_or(0ms) >= 1s, key.name,
                        R"(a length of time from 1s up, such as "5m")");
        config.set(key.name, span);
        break;
    }
    case ConfigKey::Type::Words:
        config.set(key.name, section.words(key.name, fmt::format(R"(a list, such as ["{}"])", key.example)));
        break;
    case ConfigKey::Type::Command: {
        const std::vector<std::string> words = section.words(key.name);
        section.require(words.empty() ? !key.required : !words.front().empty(), key.name,
                        fmt::format(R"(given, such as {} = ["{}"])", key.name, key.example));
        config.set(key.name, words);
        break;
    }
    case ConfigKey::Type::Secret:
        config.set(key.name, section.secret(key.name));
        section.require(!key.required || config.values.contains(key.name), key.name + "_command",
                        fmt::format("given, or else {0}_env, {0}_file or {0}_keychain", key.name));
        break;
    }
    section.require(!key.required || config.values.contains(key.name), key.name, "given");
}

void checkName(const std::string& name, const Section& section) {
    if (!checkBackendName(name)) {
        section.refuse(
            fmt::format("{} must be named with letters, digits, dots, dashes and underscores", quote(name)));
    }
}

ServiceConfig readService(const std::string& name, Section& section, const std::vector<KindForm>& forms) {
    checkName(name, section);
    ServiceConfig config{name, foldCase(section.text("kind"))};
    std::vector<std::string> kinds;
    std::ranges::transform(forms, std::back_inserter(kinds),
                           [](const KindForm& form) { return quote(form.kind); });
    const auto form = std::ranges::find(forms, config.kind, &KindForm::kind);
    section.require(form != forms.end(), "kind", "one of " + listed(kinds));
    for (const ConfigKey& key : form->keys) {
        readKey(key, section, config);
    }
    if (!form->oneOf.empty() && std::ranges::none_of(form->oneOf, [&](const std::string& key) {
            return config.values.contains(key);
        })) {
        section.refuse(fmt::format("{} needs {}", quote(name), fmt::join(form->oneOf, " or ")));
    }
    return config;
}

EventsConfig readEvents(const std::string& name, Section& section) {
    checkName(name, section);
    const std::string format = foldCase(section.text("format"));
    section.require(format.empty() || format == "chat" || format == "json", "format", R"("json" or "chat")");
    EventsConfig config{name,
                        {.chat = format == "chat"},
                        section.url("url", false),
                        section.secret("url"),
                        section.secret("secret")};
    for (const auto& [key, list] : {std::pair{"types", &config.filter.types},
                                    {"teams", &config.filter.teams},
                                    {"sites", &config.filter.sites}}) {
        *list = section.words(key, "a list of names or patterns");
        std::ranges::transform(*list, list->begin(), foldCase);
        section.require(std::ranges::all_of(
                            *list, [](const std::string& each) { return checkPattern(each).has_value(); }),
                        key, "a list of names or patterns");
    }
    if (const auto known = checkEventTypes(config.filter.types); !known) {
        section.refuse(fmt::format("in [events.{}], {}", name, known.error().message));
    }
    section.require(config.url.empty() != config.urlSource.empty(), "url_env",
                    "given, or else one of url, url_file and url_command");
    section.require(config.filter.chat || !config.secret.empty(), "secret_env",
                    "given, or else secret_file or secret_command");
    section.require(!config.filter.chat || config.filter.types.empty(), "types",
                    "left out: a chat hears only of production failing and recovering");
    return config;
}

Config readRoot(Section root) {
    Config config{.environment = plainLine(root.text("environment"), 40)};
    root.each("backends", [&](const std::string& name, Section& section) {
        config.backends.push_back(readService(name, section, backendForms()));
        const auto validate = backendKindNamed(config.backends.back().kind)->validate;
        if (const auto sound = validate ? validate(config.backends.back()) : Result<>(); !sound) {
            section.refuse(fmt::format("in [backends.{}], {}", name, sound.error().message));
        }
    });
    config.defaultBackend = root.text("default_backend");
    root.require(config.defaultBackend.empty() || config.backend(config.defaultBackend), "default_backend",
                 "the name of one of the back ends");
    root.each("forges", [&](const std::string& name, Section& section) {
        config.forges.push_back(readService(name, section, forgeForms()));
    });
    root.each("checks", [&](const std::string& name, Section& section) {
        config.checks.push_back(readService(name, section, checkForms()));
        if (const auto sound = validateCheck(config.checks.back()); !sound) {
            section.refuse(fmt::format("in [checks.{}], {}", name, sound.error().message));
        }
    });
    root.each("events", [&](const std::string& name, Section& section) {
        config.events.push_back(readEvents(name, section));
    });
    root.each("databases", [&](const std::string& name, Section& section) {
        checkName(name, section);
        config.databases.push_back(
            {name, section.text("url"), section.flag("schedule"), section.flag("password_keychain")});
        section.require(!config.databases.back().url.empty(), "url", "given");
    });
    root.section("http", [&](Section& section) {
        config.listen = section.text("listen");
        section.require(config.listen.empty() || Endpoint::parse(config.listen), "listen",
                        R"(a host and a port, such as "127.0.0.1:8470")");
        config.publicUrl = section.url("public_url", false);
    });
    root.section("webhooks", [&](Section& section) {
        config.webhookSecret = section.secret("secret", config.webhookSecret);
    });
    root.section("alerts",
                 [&](Section& section) { config.alertUrl = section.secret("url", config.alertUrl); });
    root.section("secrets", [&](Section& section) { config.secretsKey = section.secret("key"); });
    root.finish();
    return config;
}

} // namespace

Result<Config> parseConfig(std::string_view text, const std::filesystem::path& file) {
    // Each dot of a key is a table within a table, and toml++ walks those by recursion, with no limit.
    if (constexpr int mostDots = 5'000; std::ranges::count(text, '.') > mostDots) {
        return fail(Fault::Invalid,
                    "{} has more than the limit of {} dots. Look for a key that is far too long.",
                    file.string(), mostDots);
    }
    try {
        const toml::table table = toml::parse(text);
        return readRoot({table, ""});
    } catch (const toml::parse_error& error) {
        return fail(Fault::Invalid, "{}, line {}: {}. Mend that line.", file.string(),
                    error.source().begin.line, plainLine(error.description()));
    }
}

Result<std::string> readConfigText(const std::filesystem::path& file) {
    std::error_code problem;
    return std::filesystem::exists(file, problem) || problem ? readTextFile(file, 1) : std::string();
}

Result<Config> readConfig(const std::filesystem::path& file) {
    const auto text = readConfigText(file);
    HEADGATE_TRY(text);
    return parseConfig(*text, file);
}

} // namespace headgate
