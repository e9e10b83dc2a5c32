#pragma once

#include "models/core/records/rows.h"

namespace headgate {

// These checks cover what the rules rely on beyond the columns' types. Only a row edited by hand fails them.

/// Says what is wrong with a row, and makes a build or a control fit for the rules all the same.
std::optional<std::string> mendFlaw(Build& build);
std::optional<std::string> mendFlaw(Control& control);
std::optional<std::string> mendFlaw(Setting& setting);

template <class Row>
std::optional<std::string> mendFlaw(Row& /*row*/) {
    return std::nullopt;
}

} // namespace headgate
