#include "app/service/process_setup.h"
#include "tests/checkers/safety.h"
#include "tests/support/test.h"

#ifdef HEADGATE_TESTS_WITH_WINDOW
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

#include <QRegularExpression>

#include <csignal>

namespace {

/// Qt 6.4's moc loses its place in a raw string with an odd number of quotes, and silently skips the tests
/// that follow.
void requireEveryTestKnown(const QObject& tests, const std::string& name) {
    const auto source =
        QString::fromStdString(headgate::contentOf(HEADGATE_SOURCE "/tests/" + name + "_test.cpp"));
    const QRegularExpression slot("^    void (\\w+\\(\\)) {", QRegularExpression::MultilineOption);
    for (const auto& match : slot.globalMatch(source, source.indexOf("private Q_SLOTS:"))) {
        if (tests.metaObject()->indexOfSlot(qPrintable(match.captured(1))) < 0) {
            throw std::logic_error("moc has missed " + match.captured(1).toStdString());
        }
    }
}

} // namespace

// PROGRAM FOLDER/NAME [Qt Test's arguments]
int main(int argc, char** argv) {
    const auto found = headgate::testClasses().find(argc > 1 ? argv[1] : "");
    if (found == headgate::testClasses().end()) {
        for (const auto& [name, make] : headgate::testClasses()) {
            fmt::print(stderr, "{}\n", name);
        }
        return 2;
    }
    // Nothing of the developer's own installation may leak in.
    for (const char* name : {"HEADGATE_SERVER", "HEADGATE_TOKEN", "HEADGATE_DATABASE_URL", "HEADGATE_HOME",
                             "HEADGATE_ALERT_URL", "HEADGATE_WEBHOOK_SECRET", "HEADGATE_SITE_CAP",
                             "HEADGATE_GLOBAL_CAP", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        qunsetenv(name);
    }
    std::signal(SIGPIPE, SIG_IGN);
    headgate::setUpProcess();
    const Application application(argc, argv);
    try {
        const auto tests = found->second();
        requireEveryTestKnown(*tests, found->first);
        return QTest::qExec(tests.get(), argc - 1, argv + 1);
    } catch (const headgate::Violation& violation) {
        fmt::print(stderr, "A rule was broken: {}\n", violation.rule);
        return 1;
    } catch (const std::exception& error) {
        fmt::print(stderr, "The test ended early: {}\n", error.what());
        return 1;
    }
}
