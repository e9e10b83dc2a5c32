#pragma once

#include <string>

namespace headgate {

/// Turns a URL or a list of keywords into a connection string with our defaults, and the password if one is
/// given apart. Throws StoreError, without repeating what may be a password.
std::string connectionStringFor(const std::string& url, const std::string& password = {});

/// A connection string without the URL's password, and that password; empty if it has none.
std::pair<std::string, std::string> splitPassword(const std::string& url);

/// The hosts and ports of a URL, which say where the database is whoever connects to it.
std::string addressOf(const std::string& url);

} // namespace headgate
