#pragma once

#include "app/os/descriptor.h"
#include "models/ports/store.h"

namespace headgate {

/// A file in the data folder with the latest commit that any process there has seen of one database. It lets
/// a process that starts later notice that the database has gone back in time. It is only evidence, so it is
/// not flushed to disk, and a folder that cannot be written to does without it.
class LastSeen {
public:
    LastSeen() = default;
    /// `database` is any text that tells this database from others.
    LastSeen(const std::filesystem::path& folder, const std::string& database);

    [[nodiscard]] Position read() const;
    /// Does nothing if the file has a later commit already.
    void advanceTo(Position position) const;

private:
    [[nodiscard]] Position readLocked() const;

    Descriptor file_;
};

} // namespace headgate
