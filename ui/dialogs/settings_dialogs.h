#pragma once

#include "ui/context/console_context.h"

namespace headgate::ui {

class FormDialog;

/// Called once headgate.toml has changed.
using Saved = std::function<void()>;

// service_dialogs.cpp; a back end or a forge without a name is a new one
void openBackend(ConsoleContext& context, const ServiceConfig& backend, const Saved& saved);
void openForge(ConsoleContext& context, const ServiceConfig& forge, const Saved& saved);
void openCheck(ConsoleContext& context, const ServiceConfig& check, const Saved& saved);
/// Sets an HTTP check up for one site, from its address.
void openCheckOfSite(ConsoleContext& context, const Site& site);
/// Returns a test that runs the check on a site to which it applies.
std::function<Result<std::string>(Workstation&)>
testOfCheck(ConsoleContext& context, const ServiceConfig& check, const std::string& token);
void openLagoonImport(ConsoleContext& context, const std::string& backend);

// connection_dialogs.cpp; a profile without a name is a new one
void openDatabase(ConsoleContext& context, const DatabaseProfile& profile, const Saved& saved);
void openListening(ConsoleContext& context, const Config& config, const Saved& saved);
void openAlertAddress(ConsoleContext& context, const Saved& saved);
void openRemoval(ConsoleContext& context, const QString& what, const QString& consequence,
                 const std::function<void(Config&)>& remove, const Saved& saved);

// token_dialogs.cpp
void openNewToken(ConsoleContext& context);
void openRevokeTokens(ConsoleContext& context, const std::vector<Token>& tokens);

// settings_forms.cpp
/// Asks for a secret that the keychain could not give. `done` gets none if the user declines.
void askForSecret(QWidget* parent, const QString& key, const QString& why,
                  const std::function<void(std::optional<std::string>)>& done);
/// Runs a connection test, and shows its result in the dialog.
void runTest(FormDialog* dialog, const std::function<Result<std::string>(Workstation&)>& test);
/// Writes the configuration, then stores the secret if there is one, and closes the dialog.
void saveWithSecret(FormDialog* dialog, const std::function<Result<>(Workstation&)>& save,
                    const std::string& key, const std::string& secret, const Saved& saved);

} // namespace headgate::ui
