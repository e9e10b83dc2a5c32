#pragma once

#include <cstddef>
#include <string_view>

namespace headgate {

/// What a line of a log does, which matters to the lines around it.
enum class LineRole {
    Other,
    /// It says that something went well, such as a test.
    Routine,
    /// It repeats a command, whose output follows.
    Command,
    /// It announces a cause, as in "error during build:".
    Heading,
    /// It announces the name of a test that failed, as in "1) Failure:".
    TestHeading,
    /// It is an error that a compiler or a linter found at a place in a file.
    Finding,
    /// It names a test that failed. The reason usually follows.
    FailedTest,
    /// It belongs to a message: a stack frame, quoted source code or advice.
    Detail,
    /// It says that the exception before it was caught, and that another follows.
    Rethrow,
    /// It says that something failed but not why, as in "make: *** Error 1". The cause comes before it.
    Verdict,
};

/// What a line says when it is read alone.
struct LineSigns {
    LineRole role = LineRole::Other;
    /// How much it looks like a cause: 0 or less for an ordinary line, and about 11 for a compiler's error.
    int weight = 0;
};

/// Only the start of a longer line is read, which bounds the time that a line can take.
constexpr std::size_t bytesReadForSigns = 300;

/// Takes a line without colour codes.
LineSigns signsOfLine(std::string_view text);

/// A quick test for the commonest words of failure, for the part of a long log that is not read in full.
bool mentionsFailure(std::string_view text);

} // namespace headgate
