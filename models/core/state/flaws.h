#pragma once

#include "models/core/records/rows.h"

namespace headgate {

// What the rules rely on, beyond the types of the columns. Only a row that was edited by hand lacks it.

/// Says what is wrong with a row, and makes a build or a control fit for the rules all the same.
std::optional<std::string> mendFlaw(Build& build);
std::optional<std::string> mendFlaw(Control& control);
std::optional<std::string> mendFlaw(Setting& setting);

template <class Row>
std::optional<std::string> mendFlaw(Row& /*row*/) {
    return std::nullopt;
}

} // namespace headgate
