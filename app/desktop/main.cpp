#include "app/desktop/console.h"
#include "app/service/process_setup.h"
#include "models/core/commands/context.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QMessageBox>

#include <spdlog/spdlog.h>

namespace {

void reportAndQuit(const headgate::Error& error) {
    spdlog::error("{}", error.message);
    auto* box = new QMessageBox(QMessageBox::Critical, "Headgate cannot start",
                                QString::fromStdString(error.message));
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(box, &QDialog::finished, [] { QApplication::exit(1); });
    box->show();
}

} // namespace

int main(int argc, char** argv) {
    using namespace headgate;
    setUpProcess();
    QCommandLineParser parser;
    parser.setApplicationDescription("Watch and steer Headgate's builds.");
    parser.addOptions(
        {{"demo", "Open the demo, in a data folder of its own."},
         {"profile", "Open this database of headgate.toml; by default the one that was open last.", "NAME"},
         {"schedule", "Schedule from this console even in a shared database."},
         {{"h", "help"}, "Show this help."},
         {"version", "Show the version."}});
    {
        // Help and wrong usage must not need a display.
        const QCoreApplication plain(argc, argv);
        if (!parser.parse(QCoreApplication::arguments()) || !parser.positionalArguments().isEmpty()) {
            fmt::print(stderr, "headgate-console: {} Add --help to see the usage.\n",
                       parser.errorText().isEmpty() ? "It takes only options."
                                                    : plainLine(parser.errorText().toStdString()));
            return 2;
        }
        if (const QString name = parser.value("profile");
            parser.isSet("profile") && (name.trimmed().isEmpty() || name.startsWith("--"))) {
            fmt::print(stderr, "headgate-console: {}\n", checkNotEmpty("--profile", "").error().message);
            return 2;
        }
        if (parser.isSet("help") || parser.isSet("version")) {
            fmt::print("{}", parser.isSet("help") ? parser.helpText().toStdString()
                                                  : "headgate-console " HEADGATE_VERSION "\n");
            return 0;
        }
    }
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        fmt::print(
            stderr,
            "headgate-console: there is no display. To schedule without a window, run headgate serve.\n");
        return 1;
    }

    const QApplication application(argc, argv);
    QApplication::setApplicationName("Headgate");
    QApplication::setDesktopFileName("headgate");
    QApplication::setQuitOnLastWindowClosed(false);
    quitOnSignals();
    const auto home = Home::fromEnvironment();
    if (!home) {
        reportAndQuit(home.error());
        return QApplication::exec();
    }
    Console console(*home);
    const bool demo = parser.isSet("demo");
    console.open({demo,
                  demo                      ? ""
                  : parser.isSet("profile") ? parser.value("profile").toStdString()
                                            : console.lastProfile(),
                  parser.isSet("schedule")},
                 reportAndQuit);
    return QApplication::exec();
}
