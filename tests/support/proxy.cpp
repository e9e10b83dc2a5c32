#include "tests/support/proxy.h"

#include <deque>
#include <list>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace headgate {

struct Proxy::Pipe {
    using Clock = std::chrono::steady_clock;

    struct Packet {
        Clock::time_point due;
        std::size_t to = 0;
        std::string bytes; ///< Empty for the close.
    };

    /// Passes on what is due, without waiting for a reader: it may itself be waiting on another pipe. Returns
    /// whether the pipe is still open.
    bool deliver() {
        for (; !onTheWay.empty() && onTheWay.front().due <= Clock::now(); onTheWay.pop_front()) {
            auto& [due, to, bytes] = onTheWay.front();
            const auto sent =
                ::send(ends.at(to).get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
            if (bytes.empty() || (sent < 0 && errno != EAGAIN)) {
                return false;
            }
            if (sent < std::ssize(bytes)) {
                bytes.erase(0, static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
                due = Clock::now() + 1ms;
                break;
            }
        }
        return true;
    }

    std::array<Descriptor, 2> ends; ///< The client's, and the server's.
    std::deque<Packet> onTheWay;
    std::size_t spokeLast = 1;
    bool damaged = false; ///< Bytes were lost, so nothing after them may pass.
};

/// Returns whether the pipe is still open.
bool Proxy::take(Pipe& pipe, std::size_t from) {
    std::array<char, 65536> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto bytes = ::read(pipe.ends.at(from).get(), buffer.data(), buffer.size());
    pipe.damaged = pipe.damaged || swallowing;
    if (bytes <= 0) {
        pipe.ends.at(from) = Descriptor();
    } else {
        roundTrips += int{std::exchange(pipe.spokeLast, from) == 1 && from == 0};
        bytesAnswered += from == 1 ? bytes : 0;
    }
    if (!pipe.damaged) {
        pipe.onTheWay.push_back({Pipe::Clock::now() + std::chrono::microseconds(delay.load()) / 2,
                                 1 - from,
                                 {buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(bytes, 0))}});
    }
    return bytes > 0 || swallowing || !pipe.damaged; // While it swallows, not even the close gets through.
}

Proxy::Proxy(const Sandbox& sandbox) {
    (void)sandbox.database.connectionString();
    cluster_ = Descriptor(sandbox.home.cluster(), O_RDONLY | O_DIRECTORY);
    listen();
}

Proxy::Proxy(int serverPort) : serverPort_(serverPort) {
    listen();
}

void Proxy::silenceOpenConnections() {
    silencing_ = true;
    waitUntil([this] { return !silencing_; });
}

Descriptor Proxy::connect() const {
    const auto to = [](int family, auto address) {
        Descriptor socket(::socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
        return ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0
                   ? std::move(socket)
                   : Descriptor();
    };
    if (serverPort_ != 0) {
        return to(
            AF_INET,
            sockaddr_in{AF_INET, htons(static_cast<std::uint16_t>(serverPort_)), {htonl(INADDR_LOOPBACK)}});
    }
    sockaddr_un server{.sun_family = AF_UNIX};
    fmt::format_to(server.sun_path, "/proc/self/fd/{}/.s.PGSQL.5432", cluster_.get());
    return to(AF_UNIX, server);
}

void Proxy::listen() {
    listener_ = Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 64) != 0 ||
        ::getsockname(listener_.get(), generic, &size) != 0) {
        abandon("The proxy cannot listen.");
    }
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

std::string Proxy::url(const std::string& user, const std::string& name) const {
    return fmt::format("postgresql://{}@127.0.0.1:{}/{}?sslmode=disable", user, port_, name);
}

void Proxy::serve(const std::stop_token& stop) {
    std::list<Pipe> pipes;
    while (!stop.stop_requested()) {
        std::vector<pollfd> watched{{listener_.get(), POLLIN, 0}};
        std::chrono::nanoseconds wait = 50ms;
        for (const Pipe& pipe : pipes) {
            if (!pipe.onTheWay.empty()) {
                wait = std::clamp(pipe.onTheWay.front().due - Pipe::Clock::now(), 0ns, wait);
            }
            watched.insert(watched.end(), {{pipe.ends[0].get(), POLLIN, 0}, {pipe.ends[1].get(), POLLIN, 0}});
        }
        const timespec timeout{0, wait.count()};
        ::ppoll(watched.data(), watched.size(), &timeout, nullptr);
        if (silencing_) {
            std::ranges::for_each(pipes, [](Pipe& pipe) { pipe.damaged = true; });
            silencing_ = false;
        }
        auto ready = watched.begin() + 1;
        pipes.remove_if([&](Pipe& pipe) {
            const bool open =
                (ready[0].revents == 0 || take(pipe, 0)) && (ready[1].revents == 0 || take(pipe, 1));
            ready += 2;
            return !open || !pipe.deliver() ||
                   (pipe.damaged && !swallowing && (!pipe.ends[0] || !pipe.ends[1]));
        });
        if (watched.front().revents != 0) {
            Pipe pipe{{Descriptor(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)), connect()}};
            const int on = 1;
            for (const Descriptor& end : pipe.ends) {
                ::setsockopt(end.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
            }
            if (pipe.ends[1]) {
                pipes.push_back(std::move(pipe));
            }
        }
    }
}

} // namespace headgate
