#include "app/net/server/server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http.hpp>

#include <list>
#include <mutex>
#include <thread>

#include <fcntl.h>

namespace headgate::http {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;

namespace {

class Connection;

/// Lets other threads reach the server for as long as there is one.
struct Mailbox {
    std::mutex mutex;
    asio::io_context* context = nullptr;
};

constexpr std::size_t smallBodyBytes = std::size_t{64} << 10U;

} // namespace

struct Server::Core {
    Handler& handler;
    Limits limits;
    std::size_t largeBytes = 0;
    asio::io_context context{1};
    tcp::acceptor acceptor{context};
    asio::steady_timer pause{context};
    std::list<std::shared_ptr<Connection>> connections; ///< The one whose request began longest ago first.
    std::shared_ptr<Mailbox> mailbox = std::make_shared<Mailbox>();
    std::jthread thread;

    void accept();
};

namespace {

class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Server::Core& core, tcp::socket socket) : core_(core), stream_(std::move(socket)) {}

    void start() {
        place_ = core_.connections.insert(core_.connections.end(), shared_from_this());
        readHead();
    }

    void close() {
        if (std::exchange(open_, false)) {
            holdBytes(0);
            stream_.close();
            core_.connections.erase(place_);
        }
    }

    [[nodiscard]] bool beingServed() const { return beingServed_; }

private:
    /// A completion handler that keeps the connection alive, and goes on with `next` while it is open.
    auto then(void (Connection::*next)(const beast::error_code&)) {
        return [self = shared_from_this(), next](const beast::error_code& error, std::size_t /*bytes*/) {
            if (self->open_) {
                ((*self).*next)(error);
            }
        };
    }

    /// The stream's own time-outs close the socket, and a slow client is owed a reason.
    void allow(Duration time, bool explain) {
        timer_.expires_after(time);
        timer_.async_wait([self = shared_from_this(), explain](const beast::error_code& error) {
            if (!error && self->open_ && self->timer_.expiry() <= asio::steady_timer::clock_type::now()) {
                if (explain) {
                    self->stream_.cancel();
                } else {
                    self->close();
                }
            }
        });
    }

    void readHead() {
        core_.connections.splice(core_.connections.end(), core_.connections, place_);
        parser_.emplace();
        parser_->header_limit(16 << 10);
        parser_->body_limit(std::numeric_limits<std::uint64_t>::max());
        allow(core_.limits.head, true);
        beast::http::async_read_header(stream_, buffer_, *parser_, then(&Connection::headRead));
    }

    void headRead(const beast::error_code& error) {
        if (error) {
            failed(error);
            return;
        }
        const auto& head = parser_->get();
        request_ = {std::string(head.method_string()), std::string(head.target())};
        for (const auto& field : head) {
            request_.headers.emplace(foldCase(std::string(field.name_string())), std::string(field.value()));
        }
        auto admission = core_.handler.admit(request_);
        if (auto* refused = std::get_if<Response>(&admission)) {
            write(std::move(*refused), parser_->is_done() && head.keep_alive());
            return;
        }
        limit_ = std::get<std::size_t>(admission);
        parser_->body_limit(limit_);
        if (parser_->content_length().value_or(0) > limit_) {
            failed(beast::http::error::body_limit);
            return;
        }
        allow(core_.limits.body, true);
        if (foldCase(request_.header("expect")) == "100-continue") {
            static constexpr std::string_view goOn = "HTTP/1.1 100 Continue\r\n\r\n";
            asio::async_write(stream_, asio::buffer(goOn), then(&Connection::readBody));
        } else {
            readBody({});
        }
    }

    void readBody(const beast::error_code& error) {
        holdBytes(std::max(parser_->get().body().size(), smallBodyBytes) - smallBodyBytes);
        if (error) {
            failed(error);
        } else if (held_ > 0 && core_.largeBytes > core_.limits.largeBodyBytes) {
            write(refusal(503, "Too many large requests are arriving at once. Try again shortly."), false);
        } else if (!parser_->is_done()) {
            buffer_.reserve(smallBodyBytes /
                            4); // Beast reads no more at a time than the buffer has room for.
            beast::http::async_read_some(stream_, buffer_, *parser_, then(&Connection::readBody));
        } else {
            serve();
        }
    }

    void serve() {
        beingServed_ = true;
        timer_.expires_at(asio::steady_timer::time_point::max());
        request_.body = std::move(parser_->get().body());
        core_.handler.handle(std::move(request_), [mailbox = core_.mailbox, weak = weak_from_this(),
                                                   keep = parser_->get().keep_alive()](Response response) {
            const std::scoped_lock lock(mailbox->mutex);
            if (mailbox->context) {
                asio::post(*mailbox->context, [weak, keep, response = std::move(response)]() mutable {
                    if (const auto self = weak.lock(); self && self->open_) {
                        if (response.status == 0) {
                            self->close();
                        } else {
                            self->write(std::move(response), keep);
                        }
                    }
                });
            }
        });
    }

    void failed(const beast::error_code& error) {
        using enum beast::http::error;
        const bool begun = parser_->got_some();
        if (error == body_limit) {
            write(refusal(413, fmt::format("The body is larger than the limit of {} bytes.", limit_)), false);
        } else if (error == header_limit || error == buffer_overflow) {
            write(refusal(431, "The request's head is larger than the limit of 16 KiB."), false);
        } else if (error == asio::error::operation_aborted && begun) {
            write(refusal(408, "The request took too long to arrive."), false);
        } else if (error.category() == beast::error_code(bad_method).category() && error != end_of_stream &&
                   error != partial_message) {
            write(refusal(400, fmt::format("This is not valid HTTP: {}.", error.message())), false);
        } else {
            close();
        }
    }

    void write(Response response, bool keepAlive) {
        const bool headOnly = parser_->is_header_done() && parser_->get().method() == beast::http::verb::head;
        beingServed_ = false;
        parser_.reset();
        holdBytes(0);
        response_ = {};
        response_.result(static_cast<unsigned>(response.status));
        for (const auto& [name, value] : response.headers) {
            response_.set(name, value);
        }
        response_.keep_alive(keepAlive);
        response_.content_length(response.body.size());
        response_.body() = headOnly ? std::string() : std::move(response.body);
        allow(core_.limits.body, false);
        beast::http::async_write(stream_, response_, then(&Connection::written));
    }

    void written(const beast::error_code& error) {
        if (error) {
            close();
        } else if (response_.keep_alive()) {
            readHead();
        } else {
            // Closing with bytes unread would reset the connection, and the client would lose the answer.
            beast::error_code ignored;
            std::ignore = stream_.socket().shutdown(tcp::socket::shutdown_send, ignored);
            allow(2s, false);
            discard({});
        }
    }

    void discard(const beast::error_code& error) {
        buffer_.clear();
        if (error) {
            close();
        } else {
            stream_.async_read_some(buffer_.prepare(smallBodyBytes / 4), then(&Connection::discard));
        }
    }

    void holdBytes(std::size_t bytes) { core_.largeBytes += bytes - std::exchange(held_, bytes); }

    Server::Core& core_;
    beast::tcp_stream stream_;
    asio::steady_timer timer_{core_.context};
    beast::flat_buffer buffer_{smallBodyBytes};
    std::optional<beast::http::request_parser<beast::http::string_body>> parser_;
    beast::http::response<beast::http::string_body> response_;
    Request request_;
    std::list<std::shared_ptr<Connection>>::iterator place_;
    std::size_t limit_ = 0;
    std::size_t held_ = 0;
    bool open_ = true;
    bool beingServed_ = false;
};

} // namespace

void Server::Core::accept() {
    acceptor.async_accept([this](const beast::error_code& error, tcp::socket socket) {
        if (error) { // Most likely there are no descriptors left, and trying at once would only spin.
            pause.expires_after(100ms);
            pause.async_wait([this](const beast::error_code&) { accept(); });
            return;
        }
        const auto slowest = std::ranges::find_if_not(connections, &Connection::beingServed);
        if (connections.size() >= limits.connections && slowest != connections.end()) {
            std::shared_ptr(*slowest)->close();
        }
        if (connections.size() < limits.connections) {
            const int on = 1;
            ::fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
            ::setsockopt(socket.native_handle(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
            std::make_shared<Connection>(*this, std::move(socket))->start();
        }
        accept();
    });
}

Result<std::unique_ptr<Server>> Server::listen(const Endpoint& endpoint, Handler& handler,
                                               const Limits& limits) {
    std::unique_ptr<Server> server(new Server);
    server->core_ =
        std::unique_ptr<Core>(new Core{handler, limits}); // NOLINT(modernize-make-unique): an aggregate.
    Core& core = *server->core_;
    try {
        core.acceptor = tcp::acceptor(
            core.context,
            *tcp::resolver(core.context).resolve(endpoint.host, std::to_string(endpoint.port)).begin());
    } catch (const boost::system::system_error& error) {
        return fail(Fault::Unavailable, "Cannot listen on {}: {}. Choose another address.", endpoint.text(),
                    error.code().message());
    }
    ::fcntl(core.acceptor.native_handle(), F_SETFD,
            FD_CLOEXEC); // Builds outlive us, and must not keep the port.
    server->endpoint_ = {endpoint.host, core.acceptor.local_endpoint().port()};
    core.mailbox->context = &core.context;
    core.accept();
    core.thread = std::jthread([&core] { core.context.run(); });
    return server;
}

Server::~Server() {
    {
        const std::scoped_lock lock(core_->mailbox->mutex);
        core_->mailbox->context = nullptr;
    }
    // After the answers that were posted before now.
    asio::post(core_->context, [this] { core_->context.stop(); });
    if (core_->thread.joinable()) {
        core_->thread.join();
    }
}

} // namespace headgate::http
