#include "app/cli/shell.h"
#include "app/service/process_setup.h"

#include <QCoreApplication>

int main(int argc, char** argv) {
    headgate::setUpProcess();
    int withoutArguments = 1;
    const QCoreApplication application(withoutArguments, argv);
    return headgate::cli::Shell().run(argc, argv);
}
