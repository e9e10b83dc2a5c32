#pragma once

#include "app/import/json_value.h"
#include "app/net/server/message.h"

namespace headgate::http {

/// Ends the handling of a request with this answer.
struct Rejection {
    Response response;
};

Response refusal(const Error& error);

[[noreturn]] void reject(int status, const std::string& message);

template <class T>
T orReject(Result<T> result) {
    if (!result) {
        throw Rejection{refusal(result.error())};
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

} // namespace headgate::http
