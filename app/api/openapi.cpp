#include "app/api/openapi.h"

#include "app/api/api.h"
#include "app/formats/event_json.h"

#include <yaml-cpp/yaml.h>

namespace headgate::http {

namespace {

Json reference(std::string_view group, std::string_view name) {
    return {{"$ref", fmt::format("#/components/{}/{}", group, name)}};
}

Json schemaOf(const ops::Parameter& parameter) {
    using enum ops::Parameter::Type;
    const auto type = parameter.type;
    Json schema{{"type", type == Number || type == Id     ? "integer"
                         : type == Flag || type == Switch ? "boolean"
                         : type == List || type == Ids    ? "array"
                                                          : "string"}};
    if (type == List || type == Ids) {
        schema["items"] = {{"type", type == List ? "string" : "integer"}};
    } else if (type == Choice) {
        schema["enum"] = parameter.choices;
    }
    if (parameter.field.is(Field::Nullable)) {
        schema["type"] = Json::array({schema["type"], "null"});
        if (type == Choice) {
            schema["enum"].push_back(nullptr);
        }
    }
    schema["description"] =
        fmt::format("{}{}", parameter.field.help, parameter.field.is(Field::File) ? ", as text" : "");
    return schema;
}

Json contentOf(std::string_view answer) {
    if (answer.find('/') != std::string_view::npos) {
        return {{answer, {{"schema", {{"type", "string"}}}}}};
    }
    const Json schema = reference("schemas", answer.substr(0, answer.find('[')));
    return {{"application/json",
             {{"schema", answer.ends_with("[]") ? Json{{"type", "array"}, {"items", schema}} : schema}}}};
}

std::string whoMay(const Rights& rights) {
    return fmt::format("{}{}{}{}", rights.role ? nameOf(*rights.role) : "any role",
                       rights.confined ? ", also confined" : "",
                       rights.submitters ? "; a submitter, for its own builds" : "",
                       rights.retriers ? "; a viewer with retry" : "");
}

Json pathParameters(const Route& route) {
    Json parameters = Json::array();
    for (const std::string_view name : route.parameters) {
        const ops::Parameter* declared = route.operation ? route.operation->parameter(name) : nullptr;
        parameters.push_back({{"name", name},
                              {"in", "path"},
                              {"required", true},
                              {"schema", declared ? schemaOf(*declared)
                                                  : Json{{"type", name == "id" ? "integer" : "string"}}}});
    }
    return parameters;
}

Json describeOperation(const Route& route) {
    const About& about = route.operation->about;
    Json parameters = pathParameters(route);
    Json body{{"type", "object"}, {"additionalProperties", false}};
    for (const ops::Parameter* parameter : route.otherFields()) {
        const Field& field = parameter->field;
        if (!route.operation->changes()) {
            parameters.push_back({{"name", field.name},
                                  {"in", "query"},
                                  {"required", field.is(Field::Required)},
                                  {"schema", schemaOf(*parameter)}});
            continue;
        }
        body["properties"][std::string(field.name)] = schemaOf(*parameter);
        if (field.is(Field::Required)) {
            body["required"].push_back(field.name);
        }
    }
    Json described{{"summary", fmt::format("{} ({})", about.help, whoMay(about.rights))}};
    if (route.operation->changes()) {
        parameters.push_back(reference("parameters", "key"));
    }
    if (!parameters.empty()) {
        described["parameters"] = parameters;
    }
    if (route.operation->changes()) {
        described["requestBody"]["content"]["application/json"]["schema"] = body;
    }
    described["responses"] = {
        {std::to_string(about.status), {{"description", "Done"}, {"content", contentOf(about.answer)}}},
        {"default", reference("responses", "Refused")}};
    return described;
}

/// What fits a line is written on one.
void emit(YAML::Emitter& out, const Json& json) {
    constexpr std::size_t longestLine = 170;
    const auto text = [&](const std::string& words) {
        // Without quotes, a reader of YAML would take these for numbers.
        if (!words.empty() && std::isdigit(static_cast<unsigned char>(words.front())) != 0) {
            out << YAML::DoubleQuoted;
        }
        out << words;
    };
    if (json.is_string()) {
        text(json.get<std::string>());
    } else if (json.is_boolean()) {
        out << json.get<bool>();
    } else if (json.is_null()) {
        out << YAML::Null;
    } else {
        const bool flat = std::ranges::none_of(json, &Json::is_structured);
        out << (flat || dump(json).size() < longestLine ? YAML::Flow : YAML::Block)
            << (json.is_array() ? YAML::BeginSeq : YAML::BeginMap);
        for (const auto& member : json.items()) {
            if (json.is_object()) {
                text(member.key());
            }
            emit(out, member.value());
        }
        out << (json.is_array() ? YAML::EndSeq : YAML::EndMap);
    }
}

Json describeOpenRoute(const Api::OpenRoute& open) {
    Json described{
        {"summary", open.help}, {"security", Json::array()}, {"parameters", pathParameters(open.route)}};
    for (const Field& field : open.body) {
        described["requestBody"]["content"]["application/json"]["schema"]["properties"]
                 [std::string(field.name)] = schemaOf({field});
    }
    described["responses"] = {{"200", {{"description", "Done"}}},
                              {"default", reference("responses", "Refused")}};
    if (!open.answer.empty()) {
        described["responses"]["200"]["content"] = contentOf(open.answer);
    }
    return described;
}

Json describeEvent(EventType type) {
    Json described{
        {"summary",
         "Signed as Standard Webhooks says, in webhook-id, webhook-timestamp and webhook-signature"},
        {"security", Json::array()}};
    described["requestBody"]["content"]["application/json"]["schema"] = schemaOfEvent(type);
    described["responses"]["2XX"]["description"] = "Delivered. Any other answer has it sent again";
    return described;
}

} // namespace

std::string openApiText() {
    std::map<std::string, Json> paths;
    for (const Route& route : operationRoutes()) {
        paths[std::string(route.pattern)][foldCase(route.method)] = describeOperation(route);
    }
    for (const Api::OpenRoute& open : Api::openRoutes()) {
        paths[std::string(open.route.pattern)][foldCase(open.route.method)] = describeOpenRoute(open);
    }
    Json all{{"openapi", "3.1.0"},
             {"info",
              {{"title", "Headgate"},
               {"version", HEADGATE_VERSION},
               {"description", "Each summary ends with the tokens that may call it; an operator may call all "
                               "but an admin's. An empty or null field is "
                               "refused, unless its type says otherwise. A list with more pages has a Link "
                               "header. A 2xx answer to a change means that it is on disk."}}},
             {"security", Json::array({{{"token", Json::array()}}})},
             {"paths", paths}};
    for (const EventType type : allOf<EventType>()) {
        if (type < EventType::ProductionFailing || type == EventType::Test) {
            all["webhooks"][std::string(nameOf(type))]["post"] = describeEvent(type);
        }
    }
    Json& components = all["components"];
    components["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
    components["parameters"]["key"] = {{"name", "Idempotency-Key"},
                                       {"in", "header"},
                                       {"description", "A repeat changes nothing, and gets the first answer"},
                                       {"schema", {{"type", "string"}}}};
    components["responses"]["Refused"] = {{"description", "A refusal"}, {"content", contentOf("Error")}};
    components["schemas"] = answerSchemas();
    YAML::Emitter out;
    emit(out, all);
    return fmt::format("# Made by `headgate openapi`, from the declarations of the operations.\n{}\n",
                       out.c_str());
}

} // namespace headgate::http
