#include "app/os/text_file.h"

#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>

namespace headgate {

Result<std::string> readTextFile(const std::filesystem::path& path, std::size_t maxMebibytes) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        return fail(Fault::NotFound, "Cannot read {}: {}.", path.string(), file.errorString().toStdString());
    }
    const auto most = static_cast<qint64>(maxMebibytes) * 1024 * 1024;
    QByteArray bytes;
    for (QByteArray piece;
         file.size() <= most && bytes.size() <= most && !(piece = file.read(1 << 20)).isEmpty();) {
        bytes += piece;
    }
    if (std::max(file.size(), qint64{bytes.size()}) > most) {
        return fail(Fault::Invalid, "{} is larger than the limit of {} MiB.", path.string(), maxMebibytes);
    }
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8),
                           QStringConverter::Flag::Stateless);
    const QString text = decoder(bytes);
    if (decoder.hasError() || text.contains(QChar::Null)) {
        return fail(Fault::Invalid,
                    "{} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: \"CSV UTF-8\").",
                    path.string());
    }
    return text.toStdString();
}

Result<> writeFile(const std::filesystem::path& path, std::string_view content) {
    QSaveFile file(QString::fromStdString(path));
    if (!file.open(QIODevice::WriteOnly) || file.write(content.data(), std::ssize(content)) < 0 ||
        !file.commit()) {
        return fail(Fault::Unavailable, "Cannot write {}: {}.", path.string(),
                    file.errorString().toStdString());
    }
    return {};
}

} // namespace headgate
