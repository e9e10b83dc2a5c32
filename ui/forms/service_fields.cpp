#include "ui/forms/service_fields.h"

#include "models/support/command_line.h"
#include "ui/forms/fields.h"

#include <QCheckBox>

namespace headgate::ui {

using Type = ConfigKey::Type;

namespace {

Result<> readFigures(const ConfigKey& key, const QLineEdit* line, ServiceConfig& config) {
    bool sound = true;
    if (key.type == Type::Decimal) {
        config.set(key.name, textOf(line).empty()
                                 ? std::nullopt
                                 : std::optional(line->text().replace(',', '.').toDouble(&sound)));
    } else {
        std::vector<int> numbers;
        for (const std::string& word : wordsOf(line)) {
            numbers.push_back(sound ? qt(word).toInt(&sound) : 0);
        }
        config.set(key.name, numbers);
    }
    return sound ? Result<>() : fail(Fault::Invalid, "{} must be like {}.", key.label, key.example);
}

} // namespace

ServiceFields::ServiceFields(FormDialog& dialog, KindForm form, ServiceConfig before)
    : dialog_(dialog), form_(std::move(form)), before_(std::move(before)) {
    if (before_.kind != form_.kind) {
        before_ = {};
    }
    for (const ConfigKey& key : form_.keys) {
        fields_.push_back(add(key));
    }
}

ServiceFields::Field ServiceFields::add(const ConfigKey& key) {
    const QString name = qt(key.name);
    const QString label = qt(key.label);
    const bool isNew = before_.name.empty();
    switch (key.type) {
    case Type::Flag:
        return {key, dialog_.addCheck(name, label, isNew ? key.onAtFirst : before_.flag(key.name))};
    case Type::Switch:
        return {key, dialog_.addCheck(name, label, before_.isSwitchedOn(key.name))};
    case Type::Number:
        return {key,
                dialog_.add(name, label, optionalNumberField(before_.number(key.name), qt(key.example)))};
    case Type::Numbers:
        return {key,
                dialog_.add(
                    name, label,
                    lineField(qt(fmt::format("{}", fmt::join(before_.get<std::vector<int>>(key.name), ", "))),
                              qt(key.example)))};
    case Type::Decimal: {
        const auto number = before_.decimal(key.name);
        return {key, dialog_.add(name, label,
                                 lineField(qt(number ? fmt::to_string(*number) : ""), qt(key.example)))};
    }
    case Type::Words:
    case Type::Command:
        return {key, dialog_.add(name, label,
                                 lineField(qt(joinCommand(before_.words(key.name))), qt(key.example)))};
    case Type::Folder:
        return {key,
                dialog_.add(name, label,
                            new PathField(PathField::Use::Folder, isNew ? "~" : qt(before_.text(key.name))))};
    case Type::Secret: {
        const auto source = before_.get<SecretSource>(key.name);
        QLineEdit* command = key.example.empty()
                                 ? nullptr
                                 : dialog_.add(name + "_command", QObject::tr("%1 from").arg(label),
                                               lineField(qt(joinCommand(source.command)), qt(key.example)));
        const QString hint = source.empty() ? QObject::tr("Kept in the keychain")
                                            : QObject::tr("Unchanged: from %1").arg(whereIs(source));
        return {key, dialog_.add(name, label, secretField(hint)), command};
    }
    case Type::Text:
    case Type::Url:
    case Type::Span:
        break;
    }
    return {key, dialog_.add(name, label, lineField(qt(before_.text(key.name)), qt(key.example)))};
}

bool ServiceFields::isTicked(const std::string& key) const {
    const auto flag = std::ranges::find(fields_, key, [](const Field& field) { return field.key.name; });
    return flag != fields_.end() && qobject_cast<QCheckBox*>(flag->widget)->isChecked();
}

bool ServiceFields::lacksItsFlag(const Field& field) const {
    return !field.key.needs.empty() && !isTicked(field.key.needs);
}

void ServiceFields::show(bool chosen) {
    for (const Field& field : fields_) {
        const bool hidden = isTicked(field.key.hiddenBy) || lacksItsFlag(field);
        dialog_.showField(field.widget,
                          chosen && !hidden && (!field.secretCommand || textOf(field.secretCommand).empty()));
        if (field.secretCommand) {
            dialog_.showField(field.secretCommand, chosen && !hidden);
        }
    }
}

Result<> ServiceFields::read(const Field& field, ServiceConfig& config) const {
    const std::string& key = field.key.name;
    const auto* line = qobject_cast<QLineEdit*>(field.widget);
    const QLineEdit* command =
        field.key.type == Type::Command || field.key.type == Type::Words ? line : field.secretCommand;
    const auto words =
        command && !textOf(command).empty() ? splitCommand(textOf(command)) : std::vector<std::string>();
    HEADGATE_TRY(words);
    switch (field.key.type) {
    case Type::Flag:
        config.set(key, isTicked(key));
        break;
    case Type::Switch:
        config.setSwitch(key, isTicked(key));
        break;
    case Type::Number: {
        const auto number = numberOf(line);
        HEADGATE_TRY(number);
        config.set(key, *number);
        break;
    }
    case Type::Numbers:
    case Type::Decimal:
        HEADGATE_TRY(readFigures(field.key, line, config));
        break;
    case Type::Words:
    case Type::Command:
        config.set(key, *words);
        break;
    case Type::Folder: {
        const auto* folder = qobject_cast<PathField*>(field.widget);
        config.set(key, textOf(folder->line()) == before_.text(key) ? before_.text(key) : folder->path());
        break;
    }
    case Type::Secret: {
        SecretSource source =
            textOf(line).empty() ? before_.get<SecretSource>(key) : SecretSource{.keychain = true};
        if (command) {
            source = words->empty() ? SecretSource{source.variable, source.file, {}, source.keychain}
                                    : SecretSource{.command = *words};
        }
        config.set(key, source);
        break;
    }
    case Type::Text:
    case Type::Url:
    case Type::Span:
        config.set(key, textOf(line));
        break;
    }
    if (field.key.required && !config.values.contains(key)) {
        return fail(Fault::Invalid, "{} is empty. Fill it in.", field.key.label);
    }
    return {};
}

Result<ServiceConfig> ServiceFields::compose(const std::string& name) const {
    ServiceConfig config{name, form_.kind};
    for (const Field& field : fields_) {
        HEADGATE_TRY(lacksItsFlag(field) ? Result<>() : read(field, config));
    }
    return config;
}

std::string ServiceFields::typedSecret() const {
    const auto field = std::ranges::find(fields_, Type::Secret, [](const Field& f) { return f.key.type; });
    return field == fields_.end() ? "" : textOf(qobject_cast<QLineEdit*>(field->widget));
}

QString whereIs(const SecretSource& source) {
    if (!source.variable.empty()) {
        return QObject::tr("the variable %1").arg(qt(source.variable));
    }
    if (!source.file.empty()) {
        return QObject::tr("the file %1").arg(qt(source.file));
    }
    return source.keychain          ? QObject::tr("the keychain")
           : source.command.empty() ? QObject::tr("nowhere")
                                    : QObject::tr("a command");
}

} // namespace headgate::ui
