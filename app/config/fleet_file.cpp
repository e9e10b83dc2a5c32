#include "app/config/fleet_file.h"

#include "app/config/toml_section.h"
#include "models/core/base/kinds_of_value.h"
#include "models/core/state/limits.h"

#include <ranges>
#include <sstream>

namespace headgate {

namespace {

constexpr std::array scopesOfLimits{ScopeKind::Gate, ScopeKind::Backend, ScopeKind::Team};
constexpr std::pair anyNumber{0, 1'000'000'000};

/// Puts a field in a table, unless it has its default. As a form it writes all the fields of a command.
struct TableWriter {
    template <class Value>
    void put(std::string_view key, const Value& value, const Value& byDefault = {}) {
        if (value != byDefault) {
            insert(key, value);
        }
    }

    template <class Value>
    void insert(std::string_view key, const Value& value) {
        if constexpr (IsOptional<Value>) {
            insert(key, *value);
        } else if constexpr (IsVector<Value>) {
            toml::array items;
            items.insert(items.end(), value.begin(), value.end());
            table.insert(key, std::move(items));
        } else if constexpr (NamedEnum<Value>) {
            table.insert(key, nameOf(value));
        } else if constexpr (std::is_same_v<Value, Duration>) {
            table.insert(key, fmt::format("{}m", value / 1min));
        } else if constexpr (std::is_same_v<Value, Scope>) {
            table.insert(nameOf(value.kind), value.name);
        } else {
            table.insert(key, value);
        }
    }

    template <class Value>
    void operator()(const Field& field, const Value& value) {
        if (field.name != "name") { // The table's own name says it.
            put(field.name, value);
        }
    }

    template <class Record>
    void putFields(const Record& record) {
        static const Record defaults;
        FieldTable<Record>::forEach([&](const StoredField& declared, auto stored, auto) {
            put(declared.field.name, record.*stored, defaults.*stored);
        });
    }

    toml::table& table;
};

toml::table& tableWithin(toml::table& outer, std::string_view name) {
    return *outer.emplace<toml::table>(name).first->second.as_table();
}

/// The reverse of TableWriter. A key that is left out keeps its default.
struct TableReader {
    template <class Value>
    Value take(const std::string& key) {
        if constexpr (IsOptional<Value>) {
            return take<typename Value::value_type>(key);
        } else if constexpr (IsVector<Value>) {
            return section.words(key, R"(a list of texts in quotes, such as ["main"])");
        } else if constexpr (std::is_same_v<Value, bool>) {
            return section.flag(key);
        } else if constexpr (std::is_same_v<Value, int>) {
            return *section.number(key, anyNumber);
        } else if constexpr (std::is_same_v<Value, Duration>) {
            const auto span = parseDuration(section.text(key));
            section.require(span.has_value(), key, R"(a length of time, such as "30m")");
            return *span;
        } else if constexpr (NamedEnum<Value>) {
            const auto choice = parseEnum<Value>(foldCase(section.text(key)));
            section.require(choice.has_value(), key,
                            fmt::format("one of {}", fmt::join(enumNames(Value{}), ", ")));
            return *choice;
        } else {
            std::string text = section.text(key);
            section.require(!trimmed(text).empty(), key, "left out, or not be empty");
            return text;
        }
    }

    template <class Value>
    void get(std::string_view key, Value& value) {
        if (section.find(std::string(key))) {
            value = take<Value>(std::string(key));
        }
    }

    template <class Value>
    void operator()(const Field& field, Value& value) {
        if (field.name != "name") {
            section.require(!field.is(Field::Required) || section.find(std::string(field.name)),
                            std::string(field.name), "given");
            get(field.name, value);
        }
    }

    void operator()(const Field& /*field*/, Scope& scope) {
        for (const ScopeKind kind : allOf<ScopeKind>()) {
            if (const std::string key(nameOf(kind)); kind != ScopeKind::All && section.find(key)) {
                section.require(scope == Scope::all(), key, "the only one of site, gate, backend and team");
                scope = {kind, take<std::string>(key)};
            }
        }
    }

    template <class Record>
    void getFields(Record& record) {
        FieldTable<Record>::forEach([&](const StoredField& declared, auto stored, auto) {
            get(declared.field.name, record.*stored);
        });
    }

    Section& section;
};

void readLimits(Section& section, const Scope& scope, FleetSettings& settings) {
    for (const LimitKind kind : allOf<LimitKind>()) {
        const std::string key(nameOf(kind));
        // Only the limits that this scope can have are its keys.
        if (checkLimit({kind, scope}, rangeOf(kind).first)) {
            if (const auto value = section.number(key, rangeOf(kind))) {
                settings.limits.push_back({section.lineOf(key), {kind, scope}, *value});
            }
        }
    }
}

FleetSettings readFleet(Section root) {
    FleetSettings settings;
    root.each("sites", [&](const std::string& name, Section& section) {
        FleetSettings::SiteEntry entry{section.line(), {.name = name}};
        TableReader reader{section};
        reader.getFields(entry.site);
        reader.get("cap", entry.cap);
        reader.get("build_timeout", entry.buildTimeout);
        reader.get("platform_name", entry.site.platformName);
        settings.sites.push_back(std::move(entry));
    });
    root.each("apps", [&](const std::string& name, Section& section) {
        TableReader{section}.getFields(
            settings.apps.emplace_back(FleetSettings::AppEntry{section.line(), name}).policy);
    });
    root.section("limits", [&](Section& limits) {
        readLimits(limits, Scope::all(), settings);
        for (const ScopeKind kind : scopesOfLimits) {
            limits.each(std::string(nameOf(kind)), [&](const std::string& name, Section& section) {
                readLimits(section, {kind, name}, settings);
            });
        }
    });
    root.each("windows", [&](const std::string& name, Section& section) {
        TableReader reader{section};
        AddWindow::fields(
            settings.windows.emplace_back(FleetSettings::WindowEntry{section.line(), {.name = name}}).window,
            reader);
    });
    root.section("schedules", [&](Section& schedules) {
        for (const Pass pass : allOf<Pass>()) {
            schedules.section(std::string(nameOf(pass)), [&](Section& section) {
                TableReader reader{section};
                CadenceChange::fields(
                    settings.schedules.emplace_back(FleetSettings::ScheduleEntry{section.line(), pass})
                        .cadence,
                    reader);
            });
        }
    });
    root.list("variables", [&](Section& section) {
        auto& entry = settings.variables.emplace_back(FleetSettings::VariableEntry{section.line()});
        TableReader reader{section};
        VariableScope::fields(entry.scope, reader);
        for (const char* key : {"name", "value"}) {
            section.require(section.find(key), key, "given");
        }
        entry.name = section.text("name");
        entry.value = section.text("value");
    });
    root.finish();
    // The library sorts a table's keys. A fault, or a site that is listed twice, is told in the order of the
    // file.
    std::ranges::stable_sort(settings.sites, {}, &FleetSettings::SiteEntry::line);
    return settings;
}

/// Whether a line is a variable's value as `export` writes it, with no place in it where a key could begin.
bool isOnlyAValue(std::string_view line) {
    constexpr std::string_view start = "value = \"";
    const std::string bare = replaced(replaced(std::string(line), "\\\\", ""), "\\\"", "");
    return bare.starts_with(start) && bare.find('"', start.size()) == bare.size() - 1 &&
           bare.find("'''") == std::string::npos;
}

/// Each dot of a key is a table within a table, and toml++ walks those by recursion, with no limit of its
/// own.
Result<> checkKeyLengths(std::string_view text) {
    constexpr int mostDots = 100;
    for (int number = 1; const auto part : text | std::views::split('\n')) {
        const std::string_view line = trimmed({part.begin(), part.end()});
        if (std::ranges::count(line.starts_with('[') ? line : line.substr(0, line.rfind('=') + 1), '.') >
                mostDots &&
            !isOnlyAValue(line)) {
            return fail(Fault::Invalid,
                        "Nothing was applied.\nLine {}: a key has more than the limit of {} dots.", number,
                        mostDots);
        }
        ++number;
    }
    return {};
}

} // namespace

std::string writeFleetFile(const FleetSettings& settings) {
    toml::table root;
    for (const auto& entry : settings.sites) {
        TableWriter writer{tableWithin(tableWithin(root, "sites"), entry.site.name)};
        writer.putFields(entry.site);
        writer.put("cap", entry.cap);
        writer.put("build_timeout", entry.buildTimeout);
        writer.put("platform_name", entry.site.platformName);
    }
    for (const auto& entry : settings.apps) {
        TableWriter{tableWithin(tableWithin(root, "apps"), entry.name)}.putFields(entry.policy);
    }
    for (const auto& [line, key, value] : settings.limits) {
        toml::table& limits = tableWithin(root, "limits");
        (key.scope == Scope::all() ? limits
                                   : tableWithin(tableWithin(limits, nameOf(key.scope.kind)), key.scope.name))
            .insert(nameOf(key.limitKind), value);
    }
    for (const auto& entry : settings.windows) {
        TableWriter writer{tableWithin(tableWithin(root, "windows"), entry.window.name)};
        AddWindow::fields(entry.window, writer);
    }
    for (const auto& entry : settings.schedules) {
        TableWriter writer{tableWithin(tableWithin(root, "schedules"), nameOf(entry.pass))};
        CadenceChange::fields(entry.cadence, writer);
    }
    for (const auto& entry : settings.variables) {
        toml::table table{{"name", entry.name}, {"value", entry.value}};
        TableWriter writer{table};
        VariableScope::fields(entry.scope, writer);
        root.emplace<toml::array>("variables").first->second.as_array()->push_back(std::move(table));
    }
    std::ostringstream text;
    text << toml::toml_formatter(root, toml::format_flags::allow_unicode_strings |
                                           toml::format_flags::indent_array_elements);
    return root.empty() ? "" : text.str() + '\n';
}

Result<FleetSettings> parseFleetFile(std::string_view text) {
    HEADGATE_TRY(checkKeyLengths(text));
    try {
        const toml::table table = toml::parse(text);
        return readFleet({table, ""});
    } catch (const toml::parse_error& error) {
        return fail(Fault::Invalid, "Nothing was applied.\nLine {}: {}.", error.source().begin.line,
                    plainLine(error.description()));
    }
}

} // namespace headgate
