#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace headgate {

/// Where a secret is found. The file names the place, and never holds the secret itself.
struct SecretSource {
    std::string variable;
    std::string file;
    std::vector<std::string> command;
    bool keychain = false;

    [[nodiscard]] bool empty() const { return *this == SecretSource{}; }

    bool operator==(const SecretSource&) const = default;
};

/// One key of a table in headgate.toml. The file's reader and the console's form are both made from these.
struct ConfigKey {
    /// A Flag is off unless it is given, and a Switch is on.
    enum class Type {
        Text,
        Url,
        Flag,
        Switch,
        Number,
        Numbers,
        Decimal,
        Span,
        Command,
        Words,
        Folder,
        Secret
    };

    std::string name;
    Type type = Type::Text;
    std::string label;
    std::string example; ///< For a secret, a command that prints it, if the form should offer one.
    bool required = false;
    bool onAtFirst = false; ///< A flag that the form for a new entry has ticked.
    std::string hiddenBy;   ///< A flag that makes this key pointless.
    std::string needs;      ///< Another key without which this one is pointless.
};

/// One kind of outside service, as far as its configuration goes.
struct KindForm {
    std::string kind;
    std::string title;
    std::vector<ConfigKey> keys;
    bool importsProjects = false;
    std::vector<std::string> oneOf; ///< At least one of these keys must be given.
};

/// What Add a site asks about a command back end that is made for the site.
struct CommandSetup {
    std::string run;
    std::string publish;
    std::string folder; ///< A relative program is taken to be here.
    std::string output; ///< With these two, the command is run in a checkout.
    std::string publishTo;
};

/// A table of headgate.toml that describes an outside service, such as [backends.local].
struct ServiceConfig {
    using Value = std::variant<std::string, bool, int, double, std::vector<std::string>, std::vector<int>,
                               SecretSource>;

    std::string name;
    std::string kind;
    std::map<std::string, Value> values; ///< Only those that are given.

    template <class T>
    [[nodiscard]] T get(const std::string& key) const {
        const auto found = values.find(key);
        const T* value = found == values.end() ? nullptr : std::get_if<T>(&found->second);
        return value ? *value : T{};
    }

    /// An empty text or list, and a flag that is off, are the same as no value.
    template <class T>
    void set(const std::string& key, const T& value) {
        value == T{} ? void(values.erase(key)) : void(values[key] = value);
    }

    template <class Number>
    void set(const std::string& key, std::optional<Number> number) {
        if (number) {
            values[key] = *number;
        } else {
            values.erase(key);
        }
    }

    [[nodiscard]] std::string text(const std::string& key) const { return get<std::string>(key); }

    [[nodiscard]] bool flag(const std::string& key) const { return get<bool>(key); }

    [[nodiscard]] bool isSwitchedOn(const std::string& key) const {
        return !values.contains(key) || flag(key);
    }

    void setSwitch(const std::string& key, bool on) { set(key, on ? std::nullopt : std::optional(false)); }

    [[nodiscard]] std::vector<std::string> words(const std::string& key) const {
        return get<std::vector<std::string>>(key);
    }

    [[nodiscard]] std::optional<int> number(const std::string& key) const {
        return values.contains(key) ? std::optional(get<int>(key)) : std::nullopt;
    }

    [[nodiscard]] std::optional<double> decimal(const std::string& key) const {
        return values.contains(key) ? std::optional(get<double>(key)) : std::nullopt;
    }

    [[nodiscard]] SecretSource token() const { return get<SecretSource>("token"); }

    /// Of a back end: whether its builds ask for their turn before they publish.
    [[nodiscard]] bool publishes() const {
        return values.contains("publish") || values.contains("publish_to") || flag("asks_to_publish");
    }

    /// Of a back end: how many deploys of each environment it keeps.
    [[nodiscard]] int keeps() const { return number("keep").value_or(values.contains("publish_to") ? 3 : 0); }

    bool operator==(const ServiceConfig&) const = default;
};

} // namespace headgate
