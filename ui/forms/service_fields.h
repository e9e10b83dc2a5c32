#pragma once

#include "models/ports/service_config.h"
#include "ui/forms/form_dialog.h"

namespace headgate::ui {

/// The fields of one kind of outside service, made from its keys.
class ServiceFields {
public:
    ServiceFields(FormDialog& dialog, KindForm form, ServiceConfig before);

    /// Only the fields that apply, or none.
    void show(bool chosen);

    [[nodiscard]] Result<ServiceConfig> compose(const std::string& name) const;

    /// The secret that has been typed, which is for the keychain.
    [[nodiscard]] std::string typedSecret() const;

private:
    struct Field {
        ConfigKey key;
        QWidget* widget = nullptr;
        QLineEdit* secretCommand = nullptr;
    };

    Field add(const ConfigKey& key);
    [[nodiscard]] bool isTicked(const std::string& key) const;
    [[nodiscard]] bool lacksItsFlag(const Field& field) const;
    [[nodiscard]] Result<> read(const Field& field, ServiceConfig& config) const;

    FormDialog& dialog_;
    KindForm form_;
    ServiceConfig before_;
    std::vector<Field> fields_;
};

/// "the variable X", "the keychain".
QString whereIs(const SecretSource& source);

} // namespace headgate::ui
