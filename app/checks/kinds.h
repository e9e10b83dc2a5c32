#pragma once

#include "app/checks/probe.h"
#include "models/ports/config.h"

namespace headgate {

std::vector<KindForm> checkForms();

/// Refuses values that their keys' types let through, but that make no sense.
Result<> validateCheck(const ServiceConfig& config);

/// Returns the check as the database is to know it.
Check describeCheck(const ServiceConfig& config);

std::unique_ptr<Probe> makeProbe(const ServiceConfig& config, const Config& whole,
                                 const SecretReader& secrets, const std::string& token = {});

/// The test of `doctor` and of Settings: it runs the check once on an example, if there is one. It blocks.
Result<std::string> tryCheck(const ServiceConfig& config, const Config& whole, const SecretReader& secrets,
                             const std::optional<CheckSubject>& example, const std::string& token = {});

} // namespace headgate
