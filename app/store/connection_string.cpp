#include "app/store/connection_string.h"

#include "app/secrets/masking/masker.h"
#include "models/ports/store.h"

#include <map>

#include <libpq-fe.h> // libpqxx has nothing that parses a connection string.

namespace headgate {
namespace {

std::string spell(const std::map<std::string, std::string>& keywords) {
    std::string result;
    for (const auto& [keyword, value] : keywords) {
        result += keyword + "='";
        for (const char c : value) {
            result += c == '\'' || c == '\\' ? std::string{'\\', c} : std::string{c};
        }
        result += "' ";
    }
    return result;
}

std::map<std::string, std::string> keywordsOf(const std::string& url) {
    const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(
        PQconninfoParse(url.c_str(), nullptr), &PQconninfoFree);
    std::map<std::string, std::string> keywords;
    for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
        if (option->val) {
            keywords[option->keyword] = option->val;
        }
    }
    // An unescaped @ or / in a password spills it into other fields, which libpq's errors then repeat.
    const auto spilled = [&](const char* field) {
        return keywords.contains(field) && keywords[field].find('@') != std::string::npos;
    };
    if (!options || spilled("host") || spilled("port") || spilled("dbname")) {
        throw StoreError(
            "The database URL is not valid. Write postgresql://user:password@host:5432/database, "
            "with any @, / or % in the password percent-encoded.");
    }
    return keywords;
}

} // namespace

std::string connectionStringFor(const std::string& url, const std::string& password) {
    auto keywords = keywordsOf(url);
    keywords.try_emplace("connect_timeout", "5");
    keywords.try_emplace("application_name", "headgate");
    // Of several servers, libpq would otherwise take the first that answers, even if it is a replica.
    if (const auto hosts = keywords.find("host");
        hosts != keywords.end() && hosts->second.find(',') != std::string::npos) {
        keywords.try_emplace("target_session_attrs", "primary");
    }
    if (!password.empty()) {
        keywords["password"] = password;
    }
    if (keywords.contains("password")) {
        rememberSecret(keywords["password"]);
    }
    return spell(keywords);
}

std::pair<std::string, std::string> splitPassword(const std::string& url) {
    auto keywords = keywordsOf(url);
    const auto password = keywords.extract("password");
    return {spell(keywords), password ? password.mapped() : ""};
}

std::string addressOf(const std::string& url) {
    auto keywords = keywordsOf(url);
    return fmt::format("{} {} {} {}", keywords["service"], keywords["host"], keywords["hostaddr"],
                       keywords["port"]);
}

} // namespace headgate
