#include "app/secrets/sealing/key_pair.h"

#include "app/os/descriptor.h"
#include "models/core/base/variable_rules.h"
#include "models/core/environments/inputs.h"
#include "models/core/fleet/variable_edits.h"
#include "models/support/secrets.h"

#include <sodium.h>

namespace headgate {

namespace {

unsigned char* bytesIn(QByteArray& array) {
    return reinterpret_cast<unsigned char*>(array.data());
}

QByteArray fromBase64(const std::string& text) {
    return QByteArray::fromBase64(QByteArray::fromStdString(text));
}

/// The file appears whole or not at all, and the first of several processes wins.
void makeKeyFile(const std::filesystem::path& file) {
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    const std::string draft = fmt::format("{}.{}", file.string(), randomSecret().substr(0, 8));
    if (const Descriptor written(draft, O_WRONLY | O_CREAT | O_EXCL);
        written.writeAll(randomSecret() + '\n') && ::fsync(written.get()) == 0) {
        std::filesystem::create_hard_link(draft, file, ignored);
        ::fsync(Descriptor(file.parent_path(), O_RDONLY).get());
    }
    ::unlink(draft.c_str());
}

} // namespace

Result<KeyPair> KeyPair::read(const Home& home, const Config& config, const SecretReader& secrets,
                              bool mayMake) {
    if (std::error_code unknown;
        config.secretsKey.empty() && !std::filesystem::exists(home.secretsKey(), unknown)) {
        if (!mayMake) {
            return fail(Fault::NotFound, "There is no {}.", home.secretsKey().string());
        }
        makeKeyFile(home.secretsKey());
    }
    const auto digits =
        secrets.read(config.secretsKey.empty() ? SecretSource{.file = home.secretsKey()} : config.secretsKey,
                     secretsKeyName);
    if (!digits) {
        return fail({Fault::Unavailable, digits.error().message});
    }
    QByteArray seed = QByteArray::fromHex(QByteArray::fromStdString(*digits));
    KeyPair pair;
    if (digits->size() != 2UL * crypto_box_SEEDBYTES || seed.size() != crypto_box_SEEDBYTES ||
        sodium_init() < 0 ||
        crypto_box_seed_keypair(pair.public_.data(), pair.secret_.data(), bytesIn(seed)) != 0) {
        return fail(Fault::Invalid,
                    "The key for secrets must be 64 hexadecimal digits, as openssl rand -hex 32 prints.");
    }
    return pair;
}

std::string KeyPair::publicKey() const {
    return QByteArray(reinterpret_cast<const char*>(public_.data()), std::ssize(public_))
        .toBase64()
        .toStdString();
}

Result<std::string> KeyPair::open(const Variable& secret) const {
    QByteArray box = fromBase64(secret.value);
    QByteArray text(std::max<qsizetype>(0, box.size() - qsizetype{crypto_box_SEALBYTES}), '\0');
    const QByteArray binding = QByteArray::fromStdString(secret.binding());
    if (crypto_box_seal_open(bytesIn(text), bytesIn(box), static_cast<std::size_t>(box.size()),
                             public_.data(), secret_.data()) != 0 ||
        !text.startsWith(binding)) {
        return fail(Fault::Invalid,
                    "The secret {} cannot be opened: it was sealed to another key, or for another place. Set "
                    "it again.",
                    secret.name);
    }
    return text.mid(binding.size()).toStdString();
}

Result<SetVariables> sealed(SetVariables command, const State& state, Time now, const Scope& confinement,
                            const std::string& localKey) {
    const auto owner = ownerOf(state, confinement, command.scope);
    HEADGATE_TRY(owner);
    const auto publicKey = keyToSealTo(state, now, localKey);
    HEADGATE_TRY(publicKey);
    QByteArray key = fromBase64(*publicKey);
    for (auto& [name, value] : command.items) {
        HEADGATE_TRY(checkVariableName(name));
        HEADGATE_TRY(checkVariableValue(name, value));
        QByteArray text = QByteArray::fromStdString(
            Variable{.owner = *owner, .name = name, .branches = command.scope.branches}.binding() + value);
        QByteArray box(text.size() + qsizetype{crypto_box_SEALBYTES}, '\0');
        if (key.size() != crypto_box_PUBLICKEYBYTES || sodium_init() < 0 ||
            crypto_box_seal(bytesIn(box), bytesIn(text), static_cast<std::size_t>(text.size()),
                            bytesIn(key)) != 0) {
            return fail(Fault::Unavailable, "The schedulers' public key is damaged. Restart the scheduler.");
        }
        value = box.toBase64().toStdString();
    }
    command.sealedTo = *publicKey;
    command.sealedFor = *owner;
    return command;
}

} // namespace headgate
