#pragma once

#include <malloc.h>

namespace headgate {

// The allocator keeps what each thread has freed for that thread. The console has a dozen, which take turns
// at large jobs, so it would stay as large as the sum of their peaks.

/// Has each large block go back to the system when it is freed. By itself the allocator soon stops doing so.
inline void returnLargeBlocksAtOnce() {
    constexpr int large = 256 * 1024;
    ::mallopt(M_MMAP_THRESHOLD, large);
}

/// Gives the free pages of every thread back to the system. That can take some milliseconds.
inline void returnFreeMemory() {
    ::malloc_trim(0);
}

} // namespace headgate
