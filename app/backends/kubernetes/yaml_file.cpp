#include "app/backends/kubernetes/yaml_file.h"

#include "app/os/text_file.h"
#include "models/core/base/text.h"

#include <yaml-cpp/yaml.h>

namespace headgate::kubernetes {

namespace {

/// As kubectl reads it: only a value without quotes can be anything but text.
Json scalarOf(const YAML::Node& node) {
    bool flag = false;
    std::int64_t whole = 0;
    const Json number = Json::parse(node.Scalar(), nullptr, false);
    if (node.Tag() != "?") {
        return node.Scalar();
    }
    return YAML::convert<bool>::decode(node, flag)            ? Json(flag)
           : YAML::convert<std::int64_t>::decode(node, whole) ? Json(whole)
           : number.is_number()                               ? number
                                                              : Json(node.Scalar());
}

Json convert(const YAML::Node& node, const Json::json_pointer& where, int depth,
             std::map<std::string, int>& lines) {
    // An alias repeats what it names, and may name itself.
    constexpr int deepest = 50;
    constexpr std::size_t mostValues = 100'000;
    if (depth > deepest || lines.size() > mostValues) {
        throw YAML::Exception(node.Mark(), fmt::format("it is nested over {} deep, or has over {} values",
                                                       deepest, mostValues));
    }
    lines.try_emplace(where.to_string(), node.Mark().line + 1);
    Json json = node.IsMap()        ? Json::object()
                : node.IsSequence() ? Json::array()
                : node.IsScalar()   ? scalarOf(node)
                                    : Json();
    for (const auto& entry : node) {
        if (node.IsSequence()) {
            json.push_back(convert(entry, where / json.size(), depth + 1, lines));
            continue;
        }
        const std::string key = entry.first.Scalar();
        if (!lines.try_emplace((where / key).to_string(), entry.first.Mark().line + 1).second) {
            throw YAML::Exception(entry.first.Mark(), "a key is given twice");
        }
        json[key] = convert(entry.second, where / key, depth + 1, lines);
    }
    if (json.is_object() && json.contains("<<")) {
        const Json merged = json["<<"].is_array() ? json["<<"] : Json::array({json["<<"]});
        json.erase("<<");
        for (const Json& other : merged) {
            for (const auto& item : other.items()) {
                json.emplace(item.key(), Json(item.value()));
            }
        }
    }
    return json;
}

} // namespace

Result<YamlFile> YamlFile::read(const std::filesystem::path& path) {
    const auto text = readTextFile(path, 4);
    HEADGATE_TRY(text);
    YamlFile file;
    file.path_ = path;
    try {
        std::vector<YAML::Node> documents = YAML::LoadAll(*text);
        std::erase_if(documents, [](const YAML::Node& node) { return node.IsNull(); });
        if (documents.size() > 1) {
            throw YAML::Exception(documents[1].Mark(),
                                  "a second document begins here, and there must be only one");
        }
        file.json_ = documents.empty() ? Json::object()
                                       : convert(documents.front(), Json::json_pointer(), 0, file.lines_);
    } catch (const YAML::Exception& error) {
        return fail(Fault::Invalid, "{}, line {}: {}.", path.string(), error.mark.line + 1,
                    plainLine(error.msg));
    }
    return file.json_.is_object() ? Result<YamlFile>(file)
                                  : file.complain("", "it must hold keys and values");
}

tl::unexpected<Error> YamlFile::complain(std::string pointer, std::string_view what) const {
    while (!pointer.empty() && !lines_.contains(pointer)) {
        pointer.erase(pointer.rfind('/'));
    }
    return fail(Fault::Invalid, "{}, line {}: {}.", path_.string(),
                lines_.contains(pointer) ? lines_.at(pointer) : 1, what);
}

const Json& at(const Json& json, const std::string& pointer) {
    static const Json none;
    const Json::json_pointer where(pointer);
    return json.contains(where) ? json.at(where) : none;
}

std::string textAt(const Json& json, const std::string& pointer) {
    return at(json, pointer).is_string() ? at(json, pointer).get<std::string>() : "";
}

const Json& listAt(const Json& json, const std::string& pointer) {
    static const Json none = Json::array();
    return at(json, pointer).is_array() ? at(json, pointer) : none;
}

} // namespace headgate::kubernetes
