#pragma once

#include "models/core/base/enums.h"

#include <fmt/core.h>
#include <tl/expected.hpp>

#include <string>

namespace headgate {

enum class Fault { Invalid, NotFound, Conflict, Forbidden, Unavailable, TooMany };

constexpr auto enumNames(Fault) {
    return spelled("invalid", "not_found", "conflict", "forbidden", "unavailable", "too_many");
}

/// An expected failure. The message is for a person: it names the cause and, where there is one, the fix.
struct Error {
    Fault fault = Fault::Invalid;
    std::string message;
};

template <class T = void>
class [[nodiscard]] Result : public tl::expected<T, Error> {
public:
    using tl::expected<T, Error>::expected;
};

inline tl::unexpected<Error> fail(Error error) {
    return tl::unexpected(std::move(error));
}

template <class... Args>
tl::unexpected<Error> fail(Fault fault, fmt::format_string<Args...> format, Args&&... args) {
    return fail({fault, fmt::format(format, std::forward<Args>(args)...)});
}

} // namespace headgate

/// Returns the error of a failed Result from the enclosing function.
#define HEADGATE_TRY(result)                                                                                 \
    do {                                                                                                     \
        if (const auto& tried = (result); !tried) {                                                          \
            return ::headgate::fail(tried.error());                                                          \
        }                                                                                                    \
    } while (false)
