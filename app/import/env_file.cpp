#include "app/import/env_file.h"

#include "models/core/base/text.h"
#include "models/core/base/variable_rules.h"

#include <QRegularExpression>

namespace headgate {

namespace {

class EnvReader {
public:
    explicit EnvReader(std::string_view text)
        : whole_(replaced(replaced(std::string(text), "\r\n", "\n"), "\r", "\n")), rest_(whole_) {
        rest_.remove_prefix(rest_.starts_with("\uFEFF") ? 3 : 0);
    }

    Result<std::vector<SetVariables::Item>> read() {
        constexpr std::size_t mostItems = 1000;
        for (skipBlanks(" \t\n"); !rest_.empty(); skipBlanks(" \t\n")) {
            if (rest_.starts_with('#')) {
                takeLine();
                continue;
            }
            const std::size_t begin = whole_.size() - rest_.size();
            const Result<> done =
                items_.size() < mostItems
                    ? readAssignment()
                    : fail(Fault::Invalid, "That is over the limit of {} variables.", mostItems);
            if (!done) {
                return fail(Fault::Invalid, "Nothing was imported. Line {}: {}",
                            std::ranges::count(std::string_view(whole_).substr(0, begin), '\n') + 1,
                            done.error().message);
            }
        }
        if (items_.empty()) {
            return fail(Fault::Invalid, "The file sets no variable. Each line is NAME=VALUE.");
        }
        return items_;
    }

private:
    void skipBlanks(std::string_view blanks = " \t") {
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(blanks)));
    }

    std::string_view takeLine() {
        const std::string_view line = rest_.substr(0, rest_.find('\n'));
        rest_.remove_prefix(line.size());
        return line;
    }

    Result<> readAssignment() {
        if (rest_.starts_with("export ") || rest_.starts_with("export\t")) {
            rest_.remove_prefix(std::string_view("export").size());
        }
        const std::size_t sign = rest_.find_first_of("=:\n");
        if (sign == std::string_view::npos || rest_[sign] == '\n' ||
            (rest_[sign] == ':' && rest_.substr(sign + 1, 1) != " ")) {
            return fail(
                Fault::Invalid,
                "It is not NAME=VALUE. Begin a comment with #, and put a value of several lines in quotes.");
        }
        const std::string name(trimmed(rest_.substr(0, sign)));
        HEADGATE_TRY(checkVariableName(name));
        rest_.remove_prefix(sign + 1);
        const auto value = readValue();
        HEADGATE_TRY(value);
        HEADGATE_TRY(checkVariableValue(name, *value));
        std::erase_if(items_, [&](const SetVariables::Item& earlier) { return earlier.name == name; });
        items_.push_back({name, *value});
        return {};
    }

    Result<std::string> readValue() {
        const std::string_view untrimmed = rest_;
        skipBlanks();
        if (rest_.starts_with("“") || rest_.starts_with("‘")) {
            return fail(Fault::Invalid, "The value is in curly quotes. Use straight ones.");
        }
        if (rest_.empty() || std::string_view("\"'`").find(rest_.front()) == std::string_view::npos) {
            rest_ = untrimmed;
            const std::string_view line = takeLine();
            return expand(trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#")))), false);
        }
        const char mark = rest_.front();
        std::size_t end = 1;
        while (end < rest_.size() && rest_[end] != mark) {
            end += mark == '"' && rest_[end] == '\\' ? 2 : 1;
        }
        if (end >= rest_.size()) {
            return fail(Fault::Invalid, "The quote that the value begins with is never closed.");
        }
        const std::string_view quoted = rest_.substr(1, end - 1);
        rest_.remove_prefix(end + 1);
        if (const std::string_view after = trimmed(takeLine()); !after.empty() && !after.starts_with('#')) {
            return fail(Fault::Invalid, "Something follows the value's closing quote. Put the whole value in "
                                        "the other kind of quotes.");
        }
        return mark == '"' ? expand(quoted, true) : std::string(quoted);
    }

    /// Tools agree that ${NAME} is an earlier line's value. They differ on $NAME, so that stays as it is only
    /// where it could mean nothing else.
    [[nodiscard]] Result<std::string> expand(std::string_view text, bool withEscapes) const {
        constexpr std::string_view escapes = "nrt\"\\$";
        constexpr std::string_view escaped = "\n\r\t\"\\$";
        static const QRegularExpression reference(R"(^\$(\{?)(\w*)(\}?))");
        std::string value;
        while (!text.empty() && value.size() <= mostVariableBytes) {
            const std::size_t escape = withEscapes && text.size() > 1 && text[0] == '\\'
                                           ? escapes.find(text[1])
                                           : std::string_view::npos;
            const auto match = text[0] == '$'
                                   ? reference.match(QString::fromStdString(std::string(text.substr(0, 140))))
                                   : QRegularExpressionMatch();
            const auto earlier = match.hasMatch() ? std::ranges::find(items_, match.captured(2).toStdString(),
                                                                      &SetVariables::Item::name)
                                                  : items_.end();
            const bool braced = match.capturedLength(1) > 0;
            if (braced && match.capturedLength(3) > 0 && earlier != items_.end()) {
                value += earlier->value;
                text.remove_prefix(static_cast<std::size_t>(match.capturedLength()));
            } else if (braced || earlier != items_.end()) {
                return fail(
                    Fault::Invalid,
                    "The value seems to refer to a variable. Write ${{NAME}} for one of an earlier line, "
                    "or put the value in single quotes to keep it as it is.");
            } else {
                value += escape == std::string_view::npos ? text[0] : escaped[escape];
                text.remove_prefix(escape == std::string_view::npos ? 1 : 2);
            }
        }
        return value;
    }

    std::string whole_;
    std::string_view rest_;
    std::vector<SetVariables::Item> items_;
};

} // namespace

Result<std::vector<SetVariables::Item>> parseEnvFile(std::string_view text) {
    if (text.size() > std::size_t{1} << 20U) {
        return fail(Fault::Invalid, "The file is larger than the limit of 1 MiB.");
    }
    return EnvReader(text).read();
}

} // namespace headgate
