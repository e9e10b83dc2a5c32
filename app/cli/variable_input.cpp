#include "app/cli/operation_verb.h"
#include "app/cli/verbs.h"
#include "models/core/base/variable_rules.h"

#include <iostream>

#include <termios.h>
#include <unistd.h>

namespace headgate::cli {

namespace {

/// From a terminal it reads one line, which is not shown. The line break that ends the input is no part of
/// it.
std::string readValueOf(const std::string& name) {
    std::string value;
    if (termios usual{}; ::tcgetattr(STDIN_FILENO, &usual) == 0) {
        termios hidden = usual;
        hidden.c_lflag = (hidden.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
        ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &hidden);
        fmt::print(stderr, "The value of {}: ", name);
        std::getline(std::cin, value);
        ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
        return value;
    }
    value.resize(mostVariableBytes + 3);
    value.resize(static_cast<std::size_t>(std::cin.read(value.data(), std::ssize(value)).gcount()));
    for (const char last : {'\n', '\r'}) {
        if (!value.ends_with(last)) {
            break;
        }
        value.pop_back();
    }
    return value;
}

} // namespace

void addValueInput(OperationVerb& verb) {
    verb.action = [&] {
        const std::string name = verb.values["name"];
        orRefuse(checkVariableName(name));
        if (verb.values.contains("value") && verb.values.contains("secret")) {
            throw Refusal{{Fault::Invalid,
                           "A secret comes from standard input, because others can read a command "
                           "line. Leave the value out, and consider this one exposed."}};
        }
        const std::string value =
            verb.values.contains("value") ? verb.values["value"].get<std::string>() : readValueOf(name);
        if (value.empty() && !verb.values.contains("value")) {
            throw Refusal{
                {Fault::Invalid, fmt::format("Standard input gave no value for {}. Nothing changed.", name)}};
        }
        orRefuse(checkVariableValue(name, value));
        verb.values["value"] = value;
        verb.shell.print(verb.call());
    };
}

} // namespace headgate::cli
