#pragma once

#include "models/core/base/text.h"
#include "models/ports/service_config.h"

#include <QUrl>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <cmath>

namespace headgate {

/// Reads the keys of one table of a TOML file, and remembers which were asked for. A refusal is thrown as a
/// toml::parse_error, which has the line.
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
                   fmt::format("{}{} must be {}", title_.empty() ? "" : "in [" + title_ + "], ", key, what));
        }
    }

    const toml::node* find(const std::string& key) {
        if (std::ranges::find(known_, key) == known_.end()) {
            known_.push_back(key);
        }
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

    std::optional<int> number(const std::string& key, std::pair<int, int> range) {
        const auto [least, most] = range;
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
            require(node->is_array() && (node->as_array()->empty() || node->is_homogeneous<std::string>()),
                    key, what);
            for (const toml::node& word : *node->as_array()) {
                words.push_back(*word.value<std::string>());
            }
        }
        return words;
    }

    std::vector<int> numbers(const std::string& key, std::string_view what) {
        std::vector<int> numbers;
        if (const toml::node* node = find(key)) {
            require(node->is_array(), key, what);
            for (const toml::node& item : *node->as_array()) {
                require(item.is_integer() && item.value<int>(), key, what);
                numbers.push_back(*item.value<int>());
            }
        }
        return numbers;
    }

    std::optional<double> decimal(const std::string& key) {
        const toml::node* node = find(key);
        const auto number = node && node->is_number() ? node->value<double>() : std::nullopt;
        require(!node || (number && std::isfinite(*number)), key, "a number");
        return number;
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

    /// Reads each table within the one under `key`, and gives `read` its name.
    template <class Read>
    void each(const std::string& key, Read read) {
        const toml::node* outer = find(key);
        if (!outer) {
            return;
        }
        const Section group(*outer, title_.empty() ? key : title_ + "." + key);
        for (const auto& [name, node] : *group.table_) {
            const std::string id(name.str());
            group.require(node.is_table(), id,
                          fmt::format("in a table with a name, such as [{}.main]", group.title_));
            Section inner(node, group.title_ + "." + id);
            read(id, inner);
            inner.finish();
        }
    }

    /// Reads each table of the list under `key`.
    template <class Read>
    void list(const std::string& key, Read read) {
        const toml::node* outer = find(key);
        require(!outer || outer->is_array(), key, fmt::format("a list of tables, each under [[{}]]", key));
        for (std::size_t i = 0; outer && i < outer->as_array()->size(); ++i) {
            Section inner(outer->as_array()->at(i), key);
            read(inner);
            inner.finish();
        }
    }

    [[nodiscard]] int line() const { return static_cast<int>(table_->source().begin.line); }

    [[nodiscard]] int lineOf(const std::string& key) const {
        return static_cast<int>(table_->get(key)->source().begin.line);
    }

    [[noreturn]] void refuse(const std::string& why) const { refuse(*table_, why); }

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

} // namespace headgate
