#include "ui/context/console_context.h"

#include "ui/context/notices.h"

#include <QPointer>

namespace headgate::ui {

void ConsoleContext::perform(Command command) const {
    session.execute(std::move(command), [target = QPointer(notices)](const Result<Receipt>& result) {
        if (target) {
            target->report(result);
        }
    });
}

} // namespace headgate::ui
