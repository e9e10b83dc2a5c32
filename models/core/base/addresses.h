#pragma once

#include "models/core/base/result.h"

#include <string>

namespace headgate {

/// Whether a text is a plain http:// or https:// address, with no user or password.
bool isWebAddress(std::string_view text);

/// Accepts an address that may hold {site} and {branch}.
Result<> checkAddressTemplate(std::string_view text);

/// Turns a name into one label of a host name. If that changes it, a short hash keeps it apart from others.
std::string dnsLabelOf(std::string_view name);

std::string fillAddressIn(std::string_view pattern, std::string_view site, std::string_view branch);

} // namespace headgate
