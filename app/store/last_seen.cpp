#include "app/store/last_seen.h"

#include <QCryptographicHash>

#include <fmt/format.h>

#include <charconv>

namespace headgate {
namespace {

/// The file has the sequence and the stamp, padded to one width so that a write replaces them whole.
constexpr std::size_t digitsOfANumber = 19;

} // namespace

LastSeen::LastSeen(const std::filesystem::path& folder, const std::string& database) {
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    const QByteArray name =
        QCryptographicHash::hash(QByteArray::fromStdString(database), QCryptographicHash::Sha256)
            .toHex()
            .left(16);
    file_ = Descriptor(folder / name.toStdString(), O_RDWR | O_CREAT);
}

Position LastSeen::readLocked() const {
    std::array<char, 2 * digitsOfANumber + 1> text{};
    Position position;
    if (::pread(file_.get(), text.data(), text.size(), 0) == std::ssize(text)) {
        std::from_chars(text.begin(), text.begin() + digitsOfANumber, position.sequence);
        std::from_chars(text.end() - digitsOfANumber, text.end(), position.stamp);
    }
    return position;
}

// A process that is frozen while it has the lock must not stop the others, so nobody waits for it.

Position LastSeen::read() const {
    if (!file_ || !file_.lock(LOCK_SH | LOCK_NB)) {
        return {};
    }
    const Position position = readLocked();
    std::ignore = file_.lock(LOCK_UN);
    return position;
}

void LastSeen::advanceTo(Position position) const {
    if (!file_ || !file_.lock(LOCK_EX | LOCK_NB)) {
        return;
    }
    if (position.sequence > readLocked().sequence) {
        const std::string text = fmt::format("{:0{}} {:0{}}\n", position.sequence, digitsOfANumber,
                                             position.stamp, digitsOfANumber);
        std::ignore = ::pwrite(file_.get(), text.data(), text.size(), 0);
    }
    std::ignore = file_.lock(LOCK_UN);
}

} // namespace headgate
