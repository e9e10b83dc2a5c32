#include "app/cli/arguments.h"

#include "app/cli/options.h"
#include "models/core/commands/context.h"

namespace headgate::cli {

namespace {

void requireValue(std::string_view name, std::string_view value) {
    orMisuse(checkNotEmpty(name, value));
}

std::string nameOfArgument(const CLI::App& verb, std::size_t index) {
    const auto arguments =
        verb.get_options([](const CLI::Option* option) { return option->get_positional(); });
    return arguments.empty() ? "An argument" : arguments[std::min(index, arguments.size() - 1)]->get_name();
}

} // namespace

void checkArguments(const CLI::App& root, std::span<const char* const> words) {
    const CLI::App* verb = &root;
    std::size_t arguments = 0;
    bool optionsEnded = false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string word = words[i];
        const std::string name = word.substr(0, word.find('='));
        const CLI::Option* option =
            !optionsEnded && word.starts_with('-') ? verb->get_option_no_throw(name) : nullptr;
        const auto inner =
            verb->get_subcommands([&](const CLI::App* other) { return other->check_name(word); });
        if (!inner.empty() && inner.front()->get_group().empty()) {
            return; // The shell's completion passes on whatever has been typed.
        }
        if (!inner.empty()) {
            verb = inner.front();
        } else if (word == "--") {
            optionsEnded = true;
        } else if (!option) {
            requireValue(nameOfArgument(*verb, arguments++), word);
        } else if (name != word) {
            requireValue(name, word.substr(name.size() + 1));
        } else if (option->get_items_expected_max() > 0 && ++i < words.size()) {
            const std::string value = words[i];
            if (value.starts_with("--") || (value.starts_with('-') && verb->get_option_no_throw(value))) {
                throw CLI::ValidationError(
                    fmt::format("{0} has no value. For one that starts with dashes, write {0}=VALUE", name));
            }
            requireValue(name, value);
        }
    }
}

} // namespace headgate::cli
