#pragma once

#include "models/core/base/result.h"

#include <string_view>

namespace headgate {

/// Describes one named value of an operation, a site or an app. The API's field, the verb's option and their
/// documentation are all made from it. Its type is that of the member that it is declared with.
struct Field {
    enum Trait : unsigned {
        Required = 1U << 0U,
        Granted = 1U << 1U,   ///< A confined token may give it. It must leave every other field out.
        Nullable = 1U << 2U,  ///< A null stands for its default. In any other field a null is refused.
        ApiOnly = 1U << 3U,   ///< The verb has no such option, as for the cursor of a page.
        File = 1U << 4U,      ///< The verb takes a file's name, and the API takes the file's text.
        AsFlags = 1U << 5U,   ///< The verb has a flag for each choice.
        Verbatim = 1U << 6U,  ///< The verb does not split the items of this list at commas.
        MayBeZero = 1U << 7U, ///< A span of time may be zero.
        SiteOrTeam = 1U << 8U ///< A scope cannot be a gate or a back end.
    };

    constexpr Field(std::string_view givenName, std::string_view givenHelp, unsigned givenTraits = 0)
        : name(givenName), help(givenHelp), traits(givenTraits) {}

    [[nodiscard]] constexpr bool is(Trait trait) const { return (traits & trait) != 0; }

    [[nodiscard]] constexpr Field with(unsigned more) const {
        Field changed = *this;
        changed.traits |= more;
        return changed;
    }

    /// Names the verb's option, such as "--backlog", or its argument, such as "SITE".
    [[nodiscard]] constexpr Field option(std::string_view spelling) const {
        Field changed = *this;
        changed.optionName = spelling;
        return changed;
    }

    [[nodiscard]] constexpr Field argument(std::string_view spelling) const {
        return option(spelling).with(Required);
    }

    /// Gives the verb a flag that sets the field back to its default.
    [[nodiscard]] constexpr Field clearedBy(std::string_view flag, std::string_view flagHelp) const {
        Field changed = *this;
        changed.clearFlag = flag;
        changed.clearHelp = flagHelp;
        return changed;
    }

    /// Names an option, declared earlier, that cannot be given with this one.
    [[nodiscard]] constexpr Field excluding(std::string_view other) const {
        Field changed = *this;
        changed.excluded = other;
        return changed;
    }

    /// Gives the value for callers of the API who leave the field out. The verb keeps the member's own
    /// default.
    [[nodiscard]] constexpr Field forApiByDefault(std::string_view value) const {
        Field changed = *this;
        changed.apiDefault = value;
        return changed;
    }

    /// The name is spelt as in JSON. By default the option has the same name, with dashes.
    std::string_view name;
    std::string_view help;
    unsigned traits = 0;
    std::string_view optionName;
    std::string_view clearFlag;
    std::string_view clearHelp;
    std::string_view excluded;
    std::string_view apiDefault;
};

/// A field of a site or an app. Its name is also that of its column, and its key in a fleet file.
struct StoredField {
    Field field;
    std::string_view words; ///< What the audit log and refusals call it.
    Result<> (*check)(std::string_view) =
        nullptr;               ///< Checks a text that is not empty, or each item of a list.
    std::pair<int, int> range; ///< The least and the most that a number may be.
    std::string_view alias;    ///< Another heading that its column may have in an import.
};

/// Lists the fields of a record. `forEach(visit)` calls `visit(field, stored, given)` for each. `stored`
/// points to its member in the record, and `given` to its optional member in `Changes`, which is what an edit
/// carries.
template <class Record>
struct FieldTable;

} // namespace headgate
