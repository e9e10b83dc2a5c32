#pragma once

#include "models/ports/builders.h"

#include <QProcessEnvironment>

#include <map>
#include <set>

namespace headgate {

/// What every build is told, by the variables' full names.
std::map<std::string, std::string> variablesOf(const Job& job, const std::string& workFolder,
                                               const std::string& commitFile, const std::string& urlFile);

/// Where the builder of this job reports to a server at `address`.
std::string callbackOf(const Job& job, const std::string& address);

/// Whether a variable's name and value suggest that a log must not show it.
bool looksSecret(std::string_view name, std::string_view value);

/// Ours, without Headgate's own variables, libpq's, and any that the configuration names as a secret.
QProcessEnvironment environmentWithout(std::set<std::string> secrets);

} // namespace headgate
