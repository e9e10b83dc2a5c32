#pragma once

namespace headgate {

/// What both programs do first: logging to standard error, in UTC.
void setUpProcess();

/// Makes SIGINT, SIGTERM and SIGHUP end the event loop, so that the program shuts down in order.
void quitOnSignals();

} // namespace headgate
