#include "app/api/openapi.h"
#include "app/cli/shell.h"
#include "app/cli/verbs.h"

#include <QString>

// The manual page and the shell's completions are made from the parser, so neither can fall behind it.

namespace headgate::cli {

namespace {

std::vector<const CLI::App*> verbsOf(const CLI::App& app) {
    return app.get_subcommands([](const CLI::App* verb) { return !verb->get_group().empty(); });
}

std::string roff(const std::string& text) {
    return "\\&" + QString::fromStdString(text).replace('\\', "\\e").replace('-', "\\-").toStdString();
}

void printVerb(const CLI::App& verb, const std::string& path) {
    for (const CLI::App* inner : verbsOf(verb)) {
        printVerb(*inner, path + ' ' + inner->get_name());
    }
    if (!verbsOf(verb).empty()) {
        return;
    }
    fmt::print(".SS \"{}\"\n{}.\n", roff(path), roff(verb.get_description()));
    for (const CLI::Option* option : verb.get_options()) {
        if (!option->check_lname("help") && !option->check_lname("json") && !option->check_lname("demo")) {
            const bool takesValue = option->nonpositional() && option->get_items_expected_max() > 0;
            const std::string type = option->get_type_name();
            fmt::print(".TP\n.B {}\n{}{}.\n",
                       roff(option->get_name() + (takesValue ? ' ' + type.substr(0, type.find(':')) : "")),
                       roff(option->get_description()), option->get_required() ? " (required)" : "");
        }
    }
}

void printCompletions(const CLI::App& root, const std::vector<std::string>& typed) {
    const CLI::App* current = &root;
    for (const std::string& word : typed) {
        const auto verbs = verbsOf(*current);
        const auto found = std::ranges::find(verbs, word, &CLI::App::get_name);
        current = found == verbs.end() ? current : *found;
    }
    for (const CLI::App* verb : verbsOf(*current)) {
        say(verb->get_name());
    }
    for (const CLI::Option* option : current->get_options()) {
        for (const std::string& name : option->get_lnames()) {
            say("--" + name);
        }
    }
}

} // namespace

void addManualVerbs(Shell& shell) {
    shell.verb("manual-commands", "", [&] { printVerb(shell.root(), "headgate"); }).group("");
    shell.verb("openapi", "", [] { fmt::print("{}", http::openApiText()); }).group("");
    auto& typed = shell.make<std::vector<std::string>>();
    shell.verb("completions-after", "", [&] { printCompletions(shell.root(), typed); })
        .group("")
        ->add_option("WORD", typed);
}

} // namespace headgate::cli
