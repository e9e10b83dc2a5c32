#include "app/import/import_file.h"

#include "app/import/row_reader.h"
#include "app/os/text_file.h"
#include "models/core/base/kinds_of_value.h"
#include "models/core/base/text.h"

#include <QRegularExpression>

namespace headgate {
namespace {

constexpr std::size_t mostRows = 250'000;

std::vector<Heading> headingsOf(ImportKind kind) {
    if (kind == ImportKind::Sites) {
        std::vector<Heading> headings{{"name", true, {"site", "site name", "project name", "repository"}},
                                      {"cap", false, {"site cap"}},
                                      {"production environment"}};
        FieldTable<Site>::forEach([&](const StoredField& declared, auto, auto) {
            headings.push_back({std::string(declared.field.name), false,
                                std::vector(declared.alias.empty() ? 0 : 1, std::string(declared.alias))});
        });
        return headings;
    }
    return {{"name", true, {"instance", "instance name", "site", "project"}},
            {"app", true, {"app name"}},
            {"branch"},
            {"status", false, {"state"}},
            {"created_at", false, {"created", "created on"}},
            {"last_deployed_at", false, {"last deployed", "last deployed on", "last deploy"}},
            {"next_redeploy_at", false, {"next redeploy", "next redeploy on"}},
            {"trial", false, {"is trial"}},
            {"beta", false, {"is beta"}},
            {"team", false, {"team name"}},
            {"live_commit"}};
}

/// Yes, for the branch `main`; no; or the names of branches.
std::optional<std::vector<std::string>> readNightly(std::string_view cell) {
    if (const auto flag = readFlag(cell)) {
        return *flag ? std::optional(std::vector<std::string>(**flag ? 1 : 0, "main")) : std::nullopt;
    }
    static const QRegularExpression separators(R"([\s,;|]+)");
    std::vector<std::string> branches;
    for (const QString& branch :
         QString::fromUtf8(cell.data(), std::ssize(cell)).split(separators, Qt::SkipEmptyParts)) {
        branches.push_back(branch.toStdString());
    }
    return branches;
}

Result<std::optional<InstanceStatus>> readStatus(std::string_view cell) {
    const auto status = parseEnum<InstanceStatus>(foldCase(cell));
    if (!status && !isBlank(cell)) {
        return fail(Fault::Invalid, "{} is not a status. Use claimed, unclaimed, failed or removed.",
                    quote(cell));
    }
    return status;
}

/// Reads the cell of a site's field by the field's type. A blank cell gives none.
template <class Value>
Result<std::optional<Value>> readField(std::string_view cell) {
    if constexpr (IsOptional<Value>) {
        const auto value = readField<typename Value::value_type>(cell);
        HEADGATE_TRY(value);
        return *value ? std::optional<Value>(std::in_place, *value) : std::nullopt;
    } else if constexpr (std::is_same_v<Value, bool>) {
        return readFlag(cell);
    } else if (isBlank(cell)) {
        return std::nullopt;
    } else if constexpr (NamedEnum<Value>) {
        if (!parseEnum<Value>(foldCase(cell))) {
            return fail(Fault::Invalid, "{} is not one of {}.", quote(cell),
                        fmt::join(enumNames(Value{}), ", "));
        }
        return parseEnum<Value>(foldCase(cell));
    } else if constexpr (IsVector<Value>) {
        return splitList(cell);
    } else {
        return Value(cell);
    }
}

ImportSites::Row readSite(RowReader& reader, int line) {
    SiteFields site{.name = reader.required("name"), .cap = reader.value("cap", readWholeNumber)};
    FieldTable<Site>::forEach([&]<class Value>(const StoredField& declared, Value Site::*, auto given) {
        site.*given = reader.value(declared.field.name, readField<Value>);
    });
    site.nightly = readNightly(reader.cell("nightly"));
    // A file with no column of names has its repositories for names.
    site.repository = site.repository == site.name ? std::nullopt : site.repository;
    // Lagoon's list of projects has no branch rules, and building every branch would make environments
    // unasked.
    if (const auto production = reader.value("production environment", readField<std::string>)) {
        site.production = production;
        site.branches = {{*production}};
    }
    return {line, site};
}

ImportInstances::Row readInstance(RowReader& reader, int line) {
    return {.line = line,
            .name = reader.required("name"),
            .app = reader.required("app"),
            .branch = isBlank(reader.cell("branch")) ? std::nullopt : reader.text("branch"),
            .status = reader.value("status", readStatus),
            .createdAt = reader.date("created_at"),
            .lastDeployedAt = reader.date("last_deployed_at"),
            .nextRedeployAt = reader.date("next_redeploy_at"),
            .trial = reader.value("trial", readFlag),
            .beta = reader.value("beta", readFlag),
            .team = isBlank(reader.cell("team")) ? std::nullopt : reader.text("team"),
            .liveCommit = isBlank(reader.cell("live_commit")) ? std::nullopt : reader.text("live_commit")};
}

template <class Kind, class ReadRow>
Result<Import> readRows(const Sheet& sheet, ReadRow readRow, const Progress& progress) {
    Kind import;
    RowReader reader(sheet, {"created_at", "last_deployed_at", "next_redeploy_at"});
    const auto read = reader.forEachRow([&](int line) {
        import.rows.push_back(readRow(reader, line));
        if (progress && import.rows.size() % 1000 == 0) {
            progress(import.rows.size(), sheet.rows().size());
        }
    });
    if (!read) {
        return fail(Fault::Invalid, "Nothing was imported.\n{}", read.error().message);
    }
    Import result{std::move(import)};
    if (sheet.has("production environment")) {
        result.notes.emplace_back("The file has no branch rules, so only production builds. An import from "
                                  "Lagoon itself brings them.");
    }
    if (!sheet.ignored().empty()) {
        result.notes.push_back("Columns that were not used: " + listed(sheet.ignored()));
    }
    return result;
}

} // namespace

Result<Import> parseImport(ImportKind kind, std::string_view text, const Progress& progress) {
    const auto sheet = Sheet::parse(text, headingsOf(kind), mostRows);
    HEADGATE_TRY(sheet);
    return kind == ImportKind::Sites ? readRows<ImportSites>(*sheet, readSite, progress)
                                     : readRows<ImportInstances>(*sheet, readInstance, progress);
}

Result<Import> readImport(ImportKind kind, const std::filesystem::path& file, const Progress& progress) {
    const auto text = readTextFile(file, 64);
    HEADGATE_TRY(text);
    return parseImport(kind, *text, progress);
}

} // namespace headgate
