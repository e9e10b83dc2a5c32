#pragma once

#include "models/core/base/result.h"
#include "models/core/base/text.h"

#include <charconv>

namespace headgate {

/// Where the HTTP server listens.
struct Endpoint {
    std::string host = "127.0.0.1";
    std::uint16_t port = 0;

    /// "HOST:PORT", "[::1]:PORT", or a port alone, which is on loopback.
    static Result<Endpoint> parse(std::string_view text) {
        Endpoint endpoint;
        const std::size_t colon = text.rfind(':');
        const std::string_view digits = text.substr(colon + 1);
        std::string_view host = colon == std::string_view::npos ? "" : text.substr(0, colon);
        host = host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
        const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), endpoint.port);
        if (problem != std::errc() || end != digits.end() ||
            host.find_first_of("/ []") != std::string_view::npos) {
            return fail(Fault::Invalid,
                        "{} is not an address to listen on. Write HOST:PORT, such as 127.0.0.1:8470.",
                        quote(text));
        }
        if (!host.empty() && host != "localhost") {
            endpoint.host = host;
        }
        return endpoint;
    }

    [[nodiscard]] std::string text() const {
        return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                                   : fmt::format("[{}]:{}", host, port);
    }

    /// As a client on this machine reaches it.
    [[nodiscard]] std::string reachable() const {
        return host == "0.0.0.0" || host == "::" ? Endpoint{.port = port}.text() : text();
    }
};

} // namespace headgate
