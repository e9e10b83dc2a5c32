#include "app/service/process_setup.h"

#include <QCoreApplication>
#include <QSocketNotifier>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>

#include <sys/eventfd.h>

namespace headgate {

void setUpProcess() {

    spdlog::set_default_logger(spdlog::stderr_logger_mt("headgate"));
    spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    // With no locale set, as under cron, newer Qt tells at every start that it has switched to UTF-8 by
    // itself.
    static const QtMessageHandler usual =
        qInstallMessageHandler([](QtMsgType type, const QMessageLogContext& context, const QString& message) {
            if (!message.contains("has switched to \"C.UTF-8\"")) {
                usual(type, context, message);
            }
        });
}

void quitOnSignals() {
    static const int signalled = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    auto* notifier = new QSocketNotifier(signalled, QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, notifier, [notifier] {
        notifier->setEnabled(false);
        QCoreApplication::exit(0);
    });
    std::signal(SIGPIPE, SIG_IGN);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // Under nohup, SIGHUP stays ignored.
        if (std::signal(number, [](int) { ::eventfd_write(signalled, 1); }) == SIG_IGN && number == SIGHUP) {
            std::signal(number, SIG_IGN);
        }
    }
}

} // namespace headgate
