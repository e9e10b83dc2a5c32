#include "models/core/base/repository_name.h"

#include "models/core/base/enums.h"
#include "models/core/base/names.h"
#include "models/core/base/text.h"

namespace headgate {

Result<RepositoryName> RepositoryName::parse(std::string_view text) {
    constexpr auto none = std::string_view::npos;
    text = trimmed(text);
    std::string_view host;
    if (const std::size_t scheme = text.find("://"); scheme != none) {
        text.remove_prefix(scheme + 3);
        host = text.substr(0, text.find('/'));
        text.remove_prefix(host.size());
    } else if (const std::size_t colon = text.find(':', text.find('@') + 1); colon != none) {
        host = text.substr(0, colon);
        text.remove_prefix(colon + 1);
    }
    host.remove_prefix(host.rfind('@') + 1);
    host = host.substr(0, host.find(':'));
    text.remove_prefix(std::min(text.find_first_not_of('/'), text.size()));
    text = text.substr(0, text.find_last_not_of('/') + 1);
    text.remove_suffix(text.ends_with(".git") ? 4 : 0);
    // The message does not repeat the text, which may hold a password.
    if (!checkSiteName(text) || text.find_first_of("%#@") != none ||
        (!host.empty() && !checkBackendName(host))) {
        return fail(Fault::Invalid,
                    "That is not a repository. Give owner/name, or the address that git clones.");
    }
    return RepositoryName{foldCase(host), std::string(text)};
}

std::string cloneAddressIn(std::string_view text) {
    text = trimmed(text);
    const std::size_t scheme = text.find("://");
    if (text.starts_with('-') || plainLine(text) != text) {
        return "";
    }
    if (scheme == std::string_view::npos) {
        return std::string(text.find('@') < text.find(':') && text.find(':') != std::string_view::npos ? text
                                                                                                       : "");
    }
    const std::string_view kind = text.substr(0, scheme);
    if (std::ranges::count(spelled("https", "http", "ssh", "git"), foldCase(kind)) == 0) {
        return "";
    }
    const std::string_view rest = text.substr(scheme + 3);
    const std::size_t at = rest.substr(0, rest.find('/')).rfind('@');
    // Over HTTP the user is often a token, so it is dropped. Over ssh the user is needed, and is no secret.
    const std::string user = at != std::string_view::npos && foldCase(kind) == "ssh"
                                 ? std::string(rest.substr(0, std::min(at, rest.find(':')))) + '@'
                                 : "";
    return fmt::format("{}://{}{}", kind, user, rest.substr(at + 1));
}

} // namespace headgate
