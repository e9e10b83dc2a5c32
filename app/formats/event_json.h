#pragma once

#include "app/formats/json.h"

namespace headgate {

/// The body of an event, as Standard Webhooks lays it out.
Json toJson(const Event& event);
/// The schema of that body for one type.
Json schemaOfEvent(EventType type);

/// What a chat is told of an event.
std::string describe(const Event& event);
/// The body of a message for a Slack-compatible chat, in which no text is a link or a mention.
std::string chatMessageOf(const std::string& environment, const std::string& text);

} // namespace headgate
