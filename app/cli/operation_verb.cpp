#include "app/cli/operation_verb.h"

#include "app/cli/options.h"
#include "app/import/cells.h"
#include "app/os/text_file.h"
#include "models/core/base/text.h"

namespace headgate::cli {

namespace {

ops::Values itemsOf(const ops::Parameter& parameter, const std::vector<std::string>& words) {
    ops::Values items = ops::Values::array();
    for (const std::string& word : words) {
        if (parameter.type == ops::Parameter::Type::Ids) {
            items.push_back(parseId(word));
            continue;
        }
        for (const std::string& item :
             parameter.field.is(Field::Verbatim) ? std::vector{word} : splitList(word)) {
            if (item.empty()) {
                throw CLI::ValidationError(
                    fmt::format("An item of {} is empty", ops::optionOf(parameter.field)));
            }
            items.push_back(item);
        }
    }
    return items;
}

} // namespace

const ops::Operation& operationAt(std::string_view route) {
    const auto& all = ops::allOperations();
    const auto found =
        std::ranges::find(all, route, [](const ops::Operation& each) { return each.about.route; });
    return all.at(static_cast<std::size_t>(found - all.begin()));
}

OperationVerb::OperationVerb(Shell& givenShell, const ops::Operation& givenOperation, std::string_view words,
                             std::string_view help, const std::vector<std::string_view>& leftOut)
    : shell(givenShell), operation(&givenOperation), app(shell.verb(words, help, [this] { action(); })) {
    action = [this] {
        const bool paged = std::ranges::any_of(operation->parameters, [](const ops::Parameter& each) {
            return each.field.is(Field::ApiOnly) &&
                   (each.field.name == ops::beforeField.name || each.field.name == ops::afterField.name);
        });
        shell.print(paged ? ops::Reply{.list = callForPages()} : call());
    };
    for (const ops::Parameter& parameter : operation->parameters) {
        if (!parameter.field.is(Field::ApiOnly) && std::ranges::count(leftOut, parameter.field.name) == 0) {
            addOption(parameter);
        }
    }
    if (operation->changes()) {
        app.add_option("--idempotency-key", key_,
                       "A repeat with the same key changes nothing, and gets the first answer")
            ->type_name("KEY")
            ->check([](const std::string& key) {
                return plainLine(key, 255) == key ? "" : "Give at most 255 bytes of text";
            });
    }
}

void OperationVerb::addForm(const ops::Operation& other) {
    const std::string flag(other.about.flag);
    std::vector<CLI::Option*> own;
    for (const ops::Parameter& parameter : other.parameters) {
        if (!operation->parameter(parameter.field.name) && !parameter.field.is(Field::ApiOnly)) {
            own.push_back(addOption(parameter)->required(false));
        }
    }
    CLI::Option* chooser = app.get_option_no_throw(flag);
    chooser = (chooser ? chooser : app.add_flag(flag))->description(std::string(other.about.help));
    for (CLI::Option* option : own) {
        if (option != chooser) {
            option->needs(chooser);
        }
    }
    for (const ops::Parameter& parameter : operation->parameters) {
        const ops::Parameter* shared = other.parameter(parameter.field.name);
        const std::string name = ops::optionOf(parameter.field);
        if (shared && ops::optionOf(shared->field) != name) {
            // One form has the field as an argument, and the other as an option.
            addOption(*shared)->required(false)->needs(chooser);
        }
        if (CLI::Option* option = app.get_option_no_throw(name);
            option && (!shared || ops::optionOf(shared->field) != name)) {
            option->required(false)->excludes(chooser); // The form's reader asks for what it requires.
        }
    }
    chooser->each([this, &other](const std::string&) { operation = &other; });
}

CLI::Option* OperationVerb::addOption(const ops::Parameter& parameter) {
    const Field& field = parameter.field;
    CLI::Option* option = addValue(parameter)->required(field.is(Field::Required));
    if (!field.excluded.empty()) {
        option->excludes(std::string(field.excluded));
    }
    if (!field.clearFlag.empty()) {
        const ops::Values none =
            parameter.type == ops::Parameter::Type::List ? ops::Values::array() : ops::Values();
        app.add_flag_callback(
               std::string(field.clearFlag),
               [this, name = std::string(field.name), none] { values[name] = none; },
               std::string(field.clearHelp))
            ->excludes(option);
    }
    return option;
}

CLI::Option* OperationVerb::addValue(const ops::Parameter& parameter) {
    using enum ops::Parameter::Type;
    const std::string name(parameter.field.name);
    const std::string option = ops::optionOf(parameter.field);
    const std::string help(parameter.field.help);
    const auto addWord = [&](auto convert) {
        return app.add_option_function<std::string>(
            option, [=, this](const std::string& word) { values[name] = convert(word); }, help);
    };
    switch (parameter.type) {
    case Flag:
        return app.add_flag_callback(option, [=, this] { values[name] = true; }, help);
    case Switch:
        return app.add_flag_function(
            fmt::format("{},!--no-{}", option, option.substr(2)),
            [=, this](std::int64_t count) { values[name] = count > 0; }, help);
    case Choice:
        return addChoices(parameter);
    case List:
    case Ids:
        return app
            .add_option_function<std::vector<std::string>>(
                option,
                [=, this](const std::vector<std::string>& words) {
                    values[name] = itemsOf(parameter, words);
                },
                help)
            ->allow_extra_args(!option.starts_with('-'));
    case Number:
        return addWord(parseNumber)->type_name("N");
    case Id:
        return addWord(parseId);
    default:
        return addWord(std::identity())->type_name(parameter.type == Span ? "DURATION" : "TEXT");
    }
}

CLI::Option* OperationVerb::addChoices(const ops::Parameter& parameter) {
    const Field& field = parameter.field;
    const std::string name(field.name);
    std::vector<std::string> words(parameter.choices.begin(), parameter.choices.end());
    if (field.is(Field::AsFlags)) {
        std::vector<CLI::Option*> flags;
        for (const std::string& word : words) {
            CLI::Option* flag = app.add_flag_callback(
                "--" + word, [=, this] { values[name] = word; }, std::string(field.help));
            std::ranges::for_each(flags, [&](CLI::Option* other) { flag->excludes(other); });
            flags.push_back(flag);
        }
        return flags.back();
    }
    if (field.is(Field::Nullable)) {
        words.emplace_back("default");
    }
    const auto choose = [=, this](const std::string& word) {
        values[name] = word == "default" ? ops::Values() : ops::Values(word);
    };
    return app.add_option_function<std::string>(ops::optionOf(field), choose, std::string(field.help))
        ->transform(CLI::IsMember(words, CLI::ignore_case));
}

ops::Reply OperationVerb::call() {
    try {
        ops::FormReader reader(values, ops::FormReader::Naming::Verb);
        operation->read(reader);
    } catch (const Refusal& refusal) {
        orMisuse(Result<>(fail(refusal.error)));
    }
    ops::Values sent = values;
    for (const ops::Parameter& parameter : operation->parameters) {
        if (const std::string name(parameter.field.name);
            parameter.field.is(Field::File) && values.contains(name)) {
            sent[name] = orRefuse(readTextFile(values[name].get<std::string>(), 64));
        }
    }
    return shell.client().call(*operation, sent, key_);
}

ops::Listing OperationVerb::callForPages(int most, const std::function<bool(const std::string&)>& counts) {
    const ops::Values first = values;
    ops::Listing all;
    for (bool more = true; more;) {
        values["limit"] = std::clamp(counts ? unlimited : most, 1, shell.client().longestPage());
        ops::Reply page = call();
        ops::Listing& list = page.list.value();
        bool isFull = false;
        for (std::size_t i = 0; i < list.items.size(); ++i) {
            const bool counted = !counts || counts(list.items[i]);
            if (!counted || most > 0) {
                all.items.push_back(std::move(list.items[i]));
                all.rows.push_back(std::move(list.rows.at(i)));
                most -= counted ? 1 : 0;
            }
            isFull = counted && most <= 0;
        }
        all.headings = list.headings;
        all.whenEmpty = list.whenEmpty;
        more = !isFull && !page.next.is_null();
        for (const auto& member : page.next.items()) {
            values[member.key()] = member.value();
        }
    }
    values = first;
    if (operation->parameter(ops::beforeField.name)) {
        std::ranges::reverse(all.items);
        std::ranges::reverse(all.rows);
    }
    return all;
}

} // namespace headgate::cli
