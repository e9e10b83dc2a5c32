#include "app/config/config_file.h"

#include "app/backends/kinds.h"
#include "app/forges/kinds.h"
#include "app/os/text_file.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"
#include "models/core/state/limits.h"

#include <QUrl>

#include <fmt/format.h>
#include <toml++/toml.h>

namespace headgate {
namespace {

/// Reads the keys of one table, and remembers which were asked for.
class Section {
public:
    Section(const toml::node& node, std::string title) : table_(node.as_table()), title_(std::move(title)) {
        if (!table_) {
            refuse(node, fmt::format("{0} must be a table: write [{0}] above its keys", title_));
        }
    }

    [[noreturn]] static void refuse(const toml::node& node, const std::string& why) {
        throw toml::parse_error(why.c_str(), node.source());
    }

    void require(bool met, const std::string& key, std::string_view what) const {
        if (!met) {
            refuse(table_->contains(key) ? *table_->get(key) : *table_,
                   fmt::format("in [{}], {} must be {}", title_, key, what));
        }
    }

    const toml::node* find(const std::string& key) {
        known_.push_back(key);
        return table_->get(key);
    }

    template <class T>
    std::optional<T> value(const std::string& key, std::string_view what) {
        const toml::node* node = find(key);
        require(!node || node->is<T>(), key, what);
        return node ? node->value<T>() : std::nullopt;
    }

    std::string text(const std::string& key) {
        return value<std::string>(key, "text in quotes").value_or("");
    }

    bool flag(const std::string& key) { return value<bool>(key, "true or false").value_or(false); }

    std::optional<int> number(const std::string& key) {
        const auto [least, most] = rangeOf(LimitKind::BackendCap);
        const std::string what = fmt::format("a whole number from {} to {}", least, most);
        const auto number = value<std::int64_t>(key, what);
        require(!number || (number >= least && number <= most), key, what);
        return number ? std::optional(static_cast<int>(*number)) : std::nullopt;
    }

    std::vector<std::string>
    words(const std::string& key,
          std::string_view what = R"(a list of the program and its arguments, such as ["make", "deploy"])") {
        std::vector<std::string> words;
        if (const toml::node* node = find(key)) {
            require(node->is_array() && node->is_homogeneous<std::string>(), key, what);
            for (const toml::node& word : *node->as_array()) {
                words.push_back(*word.value<std::string>());
            }
        }
        return words;
    }

    std::string url(const std::string& key, bool required) {
        std::string value = text(key);
        const QUrl url(QString::fromStdString(value), QUrl::StrictMode);
        const bool valid = url.isValid() && !url.host().isEmpty() && url.userInfo().isEmpty() &&
                           (url.scheme() == "http" || url.scheme() == "https");
        require(valid || (value.empty() && !required), key,
                "an http:// or https:// address, without a user or password");
        return value;
    }

    /// NAME_env, NAME_file, NAME_command or NAME_keychain.
    SecretSource secret(const std::string& name, const SecretSource& otherwise = {}) {
        const SecretSource source{text(name + "_env"), text(name + "_file"), words(name + "_command"),
                                  flag(name + "_keychain")};
        const int given = int{!source.variable.empty()} + int{!source.file.empty()} +
                          int{!source.command.empty()} + int{source.keychain};
        require(given <= 1, name, "given in one way only");
        return given == 0 ? otherwise : source;
    }

    /// Reads the table under `key`, if there is one.
    template <class Read>
    void section(const std::string& key, Read read) {
        if (const toml::node* node = find(key)) {
            Section inner(*node, title_.empty() ? key : title_ + "." + key);
            read(inner);
            inner.finish();
        }
    }

    /// Reads each table within the one under `key`.
    template <class Read>
    void each(const std::string& key, Read read) {
        section(key, [&](Section& group) {
            for (const auto& [name, node] : *group.table_) {
                const std::string id(name.str());
                group.require(node.is_table(), id,
                              fmt::format("in a table with a name, such as [{}.main]", key));
                group.require(checkBackendName(id).has_value(), id,
                              "named with letters, digits, dots, dashes and underscores");
                group.section(id, [&](Section& inner) { read(id, inner); });
            }
        });
    }

    void finish() const {
        for (const auto& [key, node] : *table_) {
            if (std::ranges::find(known_, key.str()) == known_.end()) {
                refuse(node,
                       fmt::format("{} is not a key{}; the keys are {}", quote(key.str()),
                                   title_.empty() ? "" : " of [" + title_ + "]", fmt::join(known_, ", ")));
            }
        }
    }

private:
    const toml::table* table_;
    std::string title_;
    std::vector<std::string> known_;
};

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
    case ConfigKey::Type::Number:
        config.set(key.name, section.number(key.name));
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

ServiceConfig readService(const std::string& name, Section& section, const std::vector<KindForm>& forms) {
    ServiceConfig config{name, foldCase(section.text("kind"))};
    std::vector<std::string> kinds;
    std::ranges::transform(forms, std::back_inserter(kinds),
                           [](const KindForm& form) { return quote(form.kind); });
    const auto form = std::ranges::find(forms, config.kind, &KindForm::kind);
    section.require(form != forms.end(), "kind", "one of " + listed(kinds));
    for (const ConfigKey& key : form->keys) {
        readKey(key, section, config);
    }
    return config;
}

Config readRoot(Section root) {
    Config config{.environment = plainLine(root.text("environment"), 40)};
    root.each("backends", [&](const std::string& name, Section& section) {
        config.backends.push_back(readService(name, section, backendForms()));
    });
    root.each("forges", [&](const std::string& name, Section& section) {
        config.forges.push_back(readService(name, section, forgeForms()));
    });
    root.each("databases", [&](const std::string& name, Section& section) {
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
