#include "app/store/relay_codec.h"

#include "models/core/base/kinds_of_value.h"

#include <QByteArray>

#include <boost/pfr/core.hpp>
#include <nlohmann/json.hpp>

namespace headgate {

namespace {

using Tree = nlohmann::json;

template <class T>
concept IsMap = requires { typename T::mapped_type; };

template <class T>
concept IsScalar = std::is_arithmetic_v<T> || std::is_enum_v<T> || std::same_as<T, std::string>;

/// The fields of a struct go by position, so a new command or field needs no code here.
template <class T>
Tree pack(const T& value) {
    if constexpr (IsScalar<T>) {
        return value;
    } else if constexpr (std::same_as<T, CompactText>) {
        return value.str();
    } else if constexpr (std::same_as<T, Duration>) {
        return value.count();
    } else if constexpr (std::same_as<T, Time>) {
        return value.time_since_epoch().count();
    } else if constexpr (std::same_as<T, Command>) {
        return Tree::array(
            {value.index(), std::visit([](const auto& kind) { return pack(kind); }, value.kind())});
    } else {
        Tree parts = Tree::array();
        const auto add = [&](const auto& part) { parts.push_back(pack(part)); };
        if constexpr (IsOptional<T>) {
            if (value) {
                add(*value);
            }
        } else if constexpr (IsMap<T>) {
            for (const auto& [key, mapped] : value) {
                add(key);
                add(mapped);
            }
        } else if constexpr (std::ranges::range<T>) {
            std::ranges::for_each(value, add);
        } else {
            boost::pfr::for_each_field(value, add);
        }
        return parts;
    }
}

template <class T>
void unpack(const Tree& tree, T& value);

template <std::size_t... Index>
void unpackCommand(const Tree& tree, Command& command, std::index_sequence<Index...> /*kinds*/) {
    if (!((tree.at(0) == Index && (unpack(tree.at(1), command.emplace<Index>()), true)) || ...)) {
        throw std::out_of_range("an unknown command");
    }
}

template <class T>
void unpack(const Tree& tree, T& value) {
    if constexpr (IsScalar<T>) {
        tree.get_to(value);
    } else if constexpr (std::same_as<T, CompactText>) {
        value = tree.get<std::string>();
    } else if constexpr (std::same_as<T, Duration> || std::same_as<T, Time>) {
        value = T(Duration(tree.get<std::int64_t>()));
    } else if constexpr (std::same_as<T, Command>) {
        unpackCommand(tree, value, std::make_index_sequence<std::variant_size_v<CommandKinds>>());
    } else if constexpr (IsOptional<T>) {
        if (tree.empty()) {
            value.reset();
        } else {
            unpack(tree.at(0), value.emplace());
        }
    } else if constexpr (IsMap<T>) {
        for (std::size_t i = 0; i < tree.size(); i += 2) {
            typename T::key_type key;
            unpack(tree.at(i), key);
            unpack(tree.at(i + 1), value[key]);
        }
    } else if constexpr (std::ranges::range<T>) {
        for (const Tree& element : tree) {
            unpack(element, value.emplace_back());
        }
    } else {
        boost::pfr::for_each_field(value,
                                   [&](auto& field, std::size_t index) { unpack(tree.at(index), field); });
    }
}

/// CBOR, unlike JSON, carries text that is not UTF-8, which the rules must see in order to refuse it.
std::string textOf(const Tree& tree) {
    std::string bytes;
    Tree::to_cbor(tree, bytes);
    return QByteArray::fromStdString(bytes).toBase64().toStdString();
}

template <class T, class Read>
Result<T> readText(std::string_view text, Read read) {
    try {
        return read(Tree::from_cbor(QByteArray::fromBase64({text.data(), std::ssize(text)}).toStdString()));
    } catch (const std::exception&) {
        return fail(Fault::Unavailable, "The scheduler and this program do not understand each other. "
                                        "Install the same version of Headgate for both.");
    }
}

} // namespace

std::string encodeCommand(const Command& command) {
    return textOf(Tree::array({HEADGATE_VERSION, pack(command)}));
}

Result<Command> decodeCommand(std::string_view text) {
    return readText<Command>(text, [](const Tree& tree) {
        if (tree.at(0) != HEADGATE_VERSION) {
            throw std::out_of_range("another version");
        }
        Command command;
        unpack(tree.at(1), command);
        return command;
    });
}

std::string encodeAnswer(const Result<Receipt>& answer) {
    return textOf(answer ? Tree::array({pack<Outcome>(*answer), pack(answer->views), pack(answer->instance),
                                        pack(answer->siteView), pack(answer->rolloutView)})
                         : Tree::array({pack(answer.error())}));
}

Result<Receipt> decodeAnswer(std::string_view text) {
    return readText<Receipt>(text, [](const Tree& tree) -> Result<Receipt> {
        if (Error error; tree.size() == 1) {
            unpack(tree.at(0), error);
            return fail(error);
        }
        Receipt receipt;
        unpack<Outcome>(tree.at(0), receipt);
        unpack(tree.at(1), receipt.views);
        unpack(tree.at(2), receipt.instance);
        unpack(tree.at(3), receipt.siteView);
        unpack(tree.at(4), receipt.rolloutView);
        return receipt;
    });
}

} // namespace headgate
