#pragma once

#include "app/formats/json_writer.h"
#include "models/core/insight/cause_views.h"
#include "models/core/insight/commit_ways.h"
#include "models/core/insight/handover.h"
#include "models/core/insight/release_figures.h"
#include "models/core/insight/troubles.h"
#include "models/ports/usage.h"

namespace headgate {

void write(JsonWriter& out, const CauseView& view);
void write(JsonWriter& out, const TroubleView& view);
void write(JsonWriter& out, const CommitWays& found);
void write(JsonWriter& out, const Handover& handover, const std::string& installation);
void write(JsonWriter& out, const std::vector<TrendStep>& steps, const ReleaseFigures& releases);

Json jsonOf(const auto&... subject) {
    return JsonWriter::values([&](JsonWriter& out) { write(out, subject...); });
}

} // namespace headgate
