#include "app/api/refusals.h"

#include "app/formats/json.h"

namespace headgate::http {

Response refusal(int status, const std::string& message) {
    const Fault fault = status == 404                    ? Fault::NotFound
                        : status == 409                  ? Fault::Conflict
                        : status == 401 || status == 403 ? Fault::Forbidden
                        : status == 429                  ? Fault::TooMany
                        : status >= 500                  ? Fault::Unavailable
                                                         : Fault::Invalid;
    Response response{status, dump(toJson(Error{fault, message}))};
    if (status == 401) {
        response.headers["WWW-Authenticate"] = "Bearer";
    } else if (status == 503 || status == 429) {
        response.headers["Retry-After"] = status == 429 ? "30" : "1";
    }
    return response;
}

Response refusal(const Error& error) {
    return refusal(std::array{400, 404, 409, 403, 503, 429}.at(static_cast<std::size_t>(error.fault)),
                   error.message);
}

void reject(int status, const std::string& message) {
    throw Rejection{refusal(status, message)};
}

} // namespace headgate::http
