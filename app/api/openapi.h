#pragma once

#include <string>

namespace headgate::http {

/// The text of docs/openapi.yaml, made from the declarations of the operations and their answers.
std::string openApiText();

} // namespace headgate::http
