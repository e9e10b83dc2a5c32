#include "app/secrets/reading/secret_reader.h"

#include "app/os/text_file.h"
#include "app/secrets/masking/masker.h"

#include <QProcess>

namespace headgate {

Result<std::string> outputOf(const std::vector<std::string>& command, const std::filesystem::path& folder,
                             const std::map<std::string, std::string>& variables) {
    constexpr int patienceMs = 20'000;
    QStringList words;
    std::ranges::transform(command, std::back_inserter(words), &QString::fromStdString);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const auto& [name, value] : variables) {
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    }
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.setStandardInputFile(QProcess::nullDevice());
    process.start(words.front(), words.mid(1));
    if (!process.waitForFinished(patienceMs)) {
        const std::string why = process.errorString().toStdString();
        process.kill();
        process.waitForFinished();
        return fail(Fault::Unavailable, "{} failed: {}.", quote(command.front()), why);
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
        return fail(Fault::Unavailable, "{} ended with status {}. {}", quote(command.front()),
                    process.exitCode(),
                    plainLine(process.readAllStandardError().trimmed().toStdString(), 200));
    }
    return process.readAllStandardOutput().toStdString();
}

Result<std::string> SecretReader::read(const SecretSource& source, const std::string& key) const {
    Result<std::string> secret = qgetenv(source.variable.c_str()).toStdString();
    if (source.keychain && !keychain) {
        return fail(Fault::NotFound,
                    "The {} is in the desktop's keychain, which only the console reads. Name a variable or a "
                    "file for it in headgate.toml.",
                    key);
    }
    if (source.keychain) {
        secret = keychain->lookUp(key);
    } else if (!source.file.empty()) {
        secret = readTextFile(folder / source.file, 1);
    } else if (!source.command.empty()) {
        secret = outputOf(source.command, folder);
    }
    if (!secret) {
        return fail(secret.error().fault, "Cannot get the {}. {}", key, secret.error().message);
    }
    const std::string_view value = trimmed(*secret);
    if (value.empty()) {
        return fail(Fault::NotFound, "There is no {}: {}.", key,
                    source.variable.empty() ? "what should hold it is empty" : "set " + source.variable);
    }
    if (plainLine(value, 16'000) != value) {
        return fail(Fault::Invalid, "The {} must be one line of text.", key);
    }
    rememberSecret(value, key);
    return std::string(value);
}

} // namespace headgate
