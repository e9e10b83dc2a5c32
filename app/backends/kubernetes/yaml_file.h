#pragma once

#include "app/formats/json.h"

#include <filesystem>

namespace headgate::kubernetes {

/// A YAML or JSON file of one document, as JSON, that remembers where each value stood.
class YamlFile {
public:
    static Result<YamlFile> read(const std::filesystem::path& path);

    [[nodiscard]] const Json& json() const { return json_; }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Names the line of the value at a pointer such as /spec/template or, if that is absent, of the nearest
    /// around it.
    [[nodiscard]] tl::unexpected<Error> complain(std::string pointer, std::string_view what) const;

private:
    std::filesystem::path path_;
    Json json_;
    std::map<std::string, int> lines_;
};

/// Null if there is none.
const Json& at(const Json& json, const std::string& pointer);
/// Empty if there is none, or it is no text.
std::string textAt(const Json& json, const std::string& pointer);
/// Empty if there is none, or it is no list.
const Json& listAt(const Json& json, const std::string& pointer);

} // namespace headgate::kubernetes
