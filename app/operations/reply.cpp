#include "app/operations/reply.h"

#include "models/core/base/log_line.h"

namespace headgate::ops {

void Reply::removeLogLines() {
    headgate::removeLogLines(json);
    std::ranges::for_each(lines, removeLogLine);
    removeLogLine(progress);
    if (list) {
        for (std::string& item : list->items) {
            item = withoutLogLines(std::move(item));
        }
        for (Cells& row : list->rows) {
            std::ranges::for_each(row, removeLogLine);
        }
    }
}

std::string Reply::encode() const {
    Json all{{"json", json}, {"lines", lines}, {"next", next}, {"asides", asides}, {"progress", progress}};
    if (list) {
        all["list"] = {{"headings", list->headings},
                       {"when_empty", list->whenEmpty},
                       {"items", list->items},
                       {"rows", list->rows}};
    }
    if (document) {
        all["document"] = {{"media_type", document->mediaType}, {"text", document->text}};
    }
    std::string bytes;
    Json::to_cbor(all, bytes);
    return bytes;
}

Result<Reply> Reply::decode(std::string_view bytes) {
    try {
        const Json all = Json::from_cbor(bytes);
        Reply reply;
        reply.json = all.at("json");
        reply.next = all.at("next");
        all.at("lines").get_to(reply.lines);
        all.at("asides").get_to(reply.asides);
        all.at("progress").get_to(reply.progress);
        if (const auto found = all.find("list"); found != all.end()) {
            reply.list = {found->at("headings").get<Cells>(), found->at("when_empty").get<std::string>(),
                          found->at("items").get<std::vector<std::string>>(),
                          found->at("rows").get<std::vector<Cells>>()};
        }
        if (const auto found = all.find("document"); found != all.end()) {
            reply.document = {found->at("media_type").get<std::string>(),
                              found->at("text").get<std::string>()};
        }
        return reply;
    } catch (const Json::exception&) {
        return fail(Fault::Unavailable, "The server's answer cannot be read.");
    }
}

std::string relative(std::optional<Time> time, Time now) {
    return time ? describeRelative(*time, now) : "-";
}

std::string figure(std::optional<int> number) {
    return number && number != unlimited ? std::to_string(*number) : "-";
}

std::string toTheSecond(Time time) {
    return formatTime(time).substr(0, 19) + 'Z';
}

} // namespace headgate::ops
