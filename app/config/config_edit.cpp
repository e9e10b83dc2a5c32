#include "app/config/config_edit.h"

#include "app/config/config_file.h"
#include "app/os/text_file.h"

#include <QLockFile>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <map>
#include <sstream>

namespace headgate {
namespace {

using Path = std::vector<std::string>;
using Keys = std::map<std::string, std::string>; ///< Each value as TOML spells it.

std::string quoted(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

struct KeyWriter {
    Keys& keys;

    void operator()(const std::string& key, const std::string& text) const {
        put(key, !text.empty(), quoted(text));
    }

    void operator()(const std::string& key, bool flag) const { put(key, flag, "true"); }

    void operator()(const std::string& key, int number) const { put(key, true, std::to_string(number)); }

    void operator()(const std::string& key, double number) const { put(key, true, fmt::to_string(number)); }

    void operator()(const std::string& key, const std::vector<int>& numbers) const {
        put(key, !numbers.empty(), fmt::format("[{}]", fmt::join(numbers, ", ")));
    }

    void operator()(const std::string& key, std::vector<std::string> words) const {
        std::ranges::transform(words, words.begin(), [](const std::string& word) { return quoted(word); });
        put(key, !words.empty(), fmt::format("[{}]", fmt::join(words, ", ")));
    }

    void operator()(const std::string& key, const SecretSource& source) const {
        (*this)(key + "_env", source.variable);
        (*this)(key + "_file", source.file);
        (*this)(key + "_command", source.command);
        (*this)(key + "_keychain", source.keychain);
    }

    void put(const std::string& key, bool given, const std::string& value) const {
        if (given) {
            keys[key] = value;
        }
    }
};

std::map<Path, Keys> tablesOf(const Config& config) {
    std::map<Path, Keys> tables;
    KeyWriter{tables[{}]}("environment", config.environment);
    KeyWriter{tables[{}]}("default_backend",
                          config.backend(config.defaultBackend) ? config.defaultBackend : "");
    for (const auto& [group, services] :
         {std::pair{"backends", &config.backends}, {"forges", &config.forges}, {"checks", &config.checks}}) {
        for (const ServiceConfig& service : *services) {
            const KeyWriter write{tables[Path{group, service.name}]};
            write("kind", service.kind);
            for (const auto& entry : service.values) {
                std::visit([&](const auto& value) { write(entry.first, value); }, entry.second);
                write.put(entry.first, entry.second == ServiceConfig::Value(false), "false");
            }
        }
    }
    for (const DatabaseProfile& profile : config.databases) {
        const KeyWriter write{tables[Path{"databases", profile.name}]};
        write("url", profile.url);
        write("schedule", profile.schedule);
        write("password_keychain", profile.passwordInKeychain);
    }
    KeyWriter{tables[{"http"}]}("listen", config.listen);
    KeyWriter{tables[{"http"}]}("public_url", config.publicUrl);
    KeyWriter{tables[{"webhooks"}]}("secret", config.webhookSecret);
    KeyWriter{tables[{"alerts"}]}("url", config.alertUrl);
    KeyWriter{tables[{"secrets"}]}("key", config.secretsKey);
    return tables;
}

/// The file's lines. An edit changes a line's text but never their number, so the parser's positions hold.
class Lines {
public:
    explicit Lines(const std::string& text) : parsed_(toml::parse(text)), lines_(1) {
        std::istringstream in(text);
        for (std::string line; std::getline(in, line);) {
            lines_.push_back(line + '\n');
        }
    }

    /// `after` is null for a table that is to go.
    void edit(const Path& path, const Keys& before, const Keys* after) {
        const toml::table* table = &parsed_;
        for (auto name = path.begin(); table && name != path.end(); ++name) {
            table = table->get_as<toml::table>(*name);
        }
        if (!table) {
            append(path, after ? *after : Keys{});
            return;
        }
        std::string& header = lines_.at(path.empty() ? 0 : table->source().begin.line);
        for (const auto& [key, node] : *table) {
            if (!after ||
                (before.contains(std::string(key.str())) && !after->contains(std::string(key.str())))) {
                replace(node, "");
            }
        }
        if (!after) {
            header.clear();
            return;
        }
        for (const auto& [key, value] : *after) {
            const std::string line = fmt::format("{} = {}\n", key, value);
            if (const toml::node* node = table->get(key); !node) {
                header += before.contains(key) && before.at(key) == value ? "" : line;
            } else if (!before.contains(key) || before.at(key) != value) {
                replace(*node, line);
            }
        }
    }

    [[nodiscard]] std::string text() const { return fmt::format("{}", fmt::join(lines_, "")); }

private:
    void append(const Path& path, const Keys& keys) {
        const bool bare = path.back().find('.') == std::string::npos;
        std::string table = fmt::format("\n[{}{}]\n", path.size() > 1 ? path.front() + "." : "",
                                        bare ? path.back() : quoted(path.back()));
        for (const auto& [key, value] : keys) {
            table += fmt::format("{} = {}\n", key, value);
        }
        lines_.push_back(table);
    }

    void replace(const toml::node& value, const std::string& line) {
        const toml::source_region& region = value.source();

        const std::string& last = lines_.at(region.end.line);
        const std::size_t comment = last.find(" #", byteOf(last, region.end.column - 1));
        const std::string kept = comment == std::string::npos ? "" : last.substr(comment);
        std::fill(lines_.begin() + region.begin.line, lines_.begin() + region.end.line + 1, "");
        lines_.at(region.begin.line) =
            kept.empty() ? line : line.substr(0, line.size() - (line.empty() ? 0 : 1)) + kept;
    }

    static std::size_t byteOf(const std::string& line, std::size_t column) {
        return QString::fromStdString(line).left(static_cast<qsizetype>(column)).toStdString().size();
    }

    toml::table parsed_;
    std::vector<std::string> lines_; ///< From 1, as the parser counts; 0 is room above the first.
};

} // namespace

Result<> editConfig(const std::filesystem::path& file, const std::function<void(Config&)>& change) {
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    QLockFile turn(QString::fromStdString(file) + ".lock");
    if (!turn.tryLock(5000)) {
        return fail(Fault::Unavailable,
                    "Cannot edit {}: its folder is not writable, or another program is editing it.",
                    file.string());
    }
    const auto text = readConfigText(file);
    HEADGATE_TRY(text);
    const auto current = parseConfig(*text, file);
    HEADGATE_TRY(current);
    Config wanted = *current;
    change(wanted);

    auto before = tablesOf(*current);
    const auto after = tablesOf(wanted);
    Lines lines(*text);
    for (const auto& [path, keys] : after) {
        before.try_emplace(path);
    }
    for (const auto& [path, keys] : before) {
        if (const auto found = after.find(path); found == after.end() || found->second != keys) {
            lines.edit(path, keys, found == after.end() ? nullptr : &found->second);
        }
    }

    const auto result = parseConfig(lines.text(), file);
    if (!result) {
        return fail(Fault::Invalid, "Not saved, because the file would then be wrong. {}",
                    result.error().message);
    }
    if (*result != wanted) {
        return fail(Fault::Invalid, "Not saved: {} uses inline tables or dotted keys here. Edit it by hand.",
                    file.string());
    }
    return writeFile(file, lines.text());
}

} // namespace headgate
