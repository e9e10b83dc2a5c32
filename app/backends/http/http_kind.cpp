#include "app/backends/http/http_driver.h"
#include "app/backends/kinds.h"

namespace headgate {

namespace {

Result<std::string> checkBuilder(const Contact& contact) {
    const std::string url = contact.config.text("url");
    BearerClient client(contact.secrets);
    client.configure(contact.config.token(), backendKey(contact.config.name));
    client.useToken(contact.token);
    const auto reply = waitFor<WebReply>(
        [&](auto done) { client.send({.verb = "OPTIONS", .url = url, .patience = 10s}, done); });
    // A builder need not know OPTIONS. Any answer but these shows that it is there.
    if (reply.status == 0 || reply.status == 401 || reply.status == 403 ||
        (reply.status >= 502 && reply.status <= 504)) {
        return fail(Fault::Unavailable,
                    "The builder at {} cannot be used: {}. Check its address and its token.", url,
                    reply.words());
    }
    return fmt::format("The builder at {} answers.", url);
}

} // namespace

BackendKind httpKind() {
    using enum ConfigKey::Type;
    return {.form = {"http",
                     "A remote builder, over HTTP",
                     {{.name = "url",
                       .type = Url,
                       .label = "Address",
                       .example = "http://127.0.0.1:9000/builds",
                       .required = true},
                      {"token", Secret, "Token"},
                      {"asks_to_publish", Flag, "It asks for its turn before it publishes"}}},
            .makeDriver = [](const DriverParts& parts) -> std::unique_ptr<Driver> {
                return std::make_unique<HttpDriver>(parts.secrets, parts.timings, parts.permit, parts.sink);
            },
            .check = checkBuilder};
}

} // namespace headgate
