#pragma once

#include "models/core/base/result.h"

namespace headgate::ops {

/// Ends an operation, or a verb, with this error.
struct Refusal {
    Error error;
};

template <class T>
T orRefuse(Result<T> result) {
    if (!result) {
        throw Refusal{result.error()};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

} // namespace headgate::ops
