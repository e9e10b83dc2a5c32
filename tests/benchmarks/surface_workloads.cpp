#include "app/api/routes.h"
#include "app/backends/explanations.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/served.h"

namespace headgate {

namespace {

/// `headgate serve` on the rig's database, with an admin's token.
struct Serving {
    explicit Serving(Rig& rig)
        : serve(rig.box.start({"serve", "--listen", "0"}, rig.environment)), address(serve.address()) {
        const std::string token = newToken();
        rig.seed(1, [&](int) -> Command { return CreateToken{"admin", Role::Admin, hashOfToken(token)}; });
        bearer = {{"Authorization", "Bearer " + token}};
        waitUntil([&] { return fetch("GET", address + "/v1/controls", {}, bearer).status == 200; });
    }

    Program serve;
    std::string address;
    std::map<QByteArray, std::string> bearer;
};

/// A value that most operations accept for a field that they require.
std::string exampleOf(const ops::Parameter& parameter) {
    using enum ops::Parameter::Type;
    static const std::map<std::string_view, std::string> byName{
        {"site", "f7"}, {"branch", "main"}, {"commit", Rig::commitOf(1)}, {"from", Rig::commitOf(1)}};
    const auto named = byName.find(parameter.field.name);
    return parameter.type == Choice ? std::string(parameter.choices.front())
           : parameter.type == Span ? "1h"
           : parameter.type != Text ? "1"
           : named == byName.end()  ? "f7"
                                    : named->second;
}

} // namespace

Measured causes(Rig& rig) {
    rig.seedFleet();
    rig.seedFailures();
    const Serving served(rig);
    const Stopwatch route;
    const Json listed = fetch("GET", served.address + "/v1/causes", {}, served.bearer).json();
    Measured figures{{"route_ms", route.ms()}};
    for (const Json& cause : listed) {
        figures["failures"] += cause.at("builds").get<double>();
    }
    const Stopwatch verb;
    rig.runCommand({"causes"});
    figures["verb_ms"] = verb.ms();
    return figures;
}

Measured tellingLine(Rig& /*rig*/) {
    std::string log;
    for (int line = 0; log.size() < logHeadBytes + logTailBytes; ++line) {
        log += fmt::format("\x1b[32m[{}/90000]\x1b[0m Rendering pages/section-{}/{:x}.html{}\n", line,
                           line % 97, line * 7919, line % 50 == 0 ? " warning: no title" : "");
    }
    const std::string failed = log + "Error: ENOSPC: no space left on device, write\nmake: *** Error 1\n";
    Measured figures;
    for (const auto& [figure, successful] :
         {std::pair{"alone_ms", std::string_view()}, {"beside_a_successful_log_ms", log}}) {
        const Stopwatch clock;
        const bool found = quoteFrom(failed, successful).ends_with("write");
        figures[figure] = found ? clock.ms() : throw std::runtime_error("It quoted another line.");
    }
    return figures;
}

// Changes are dry runs. One that is refused for want of a thing to act on is timed all the same, and counted.
Measured everyOperation(Rig& rig) {
    rig.seedFleet();
    const Serving served(rig);
    Measured figures;
    for (const ops::Operation& operation : ops::allOperations()) {
        QString path = QString::fromStdString(std::string(operation.path()));
        Json body{{"dry_run", true}};
        QStringList query;
        Strings words;
        std::ranges::transform(
            QString::fromStdString(std::string(operation.about.verb)).split(' ', Qt::SkipEmptyParts),
            std::back_inserter(words), &QString::toStdString);
        for (const ops::Parameter& parameter : operation.parameters) {
            const std::string name(parameter.field.name);
            const std::string value = exampleOf(parameter);
            if (!parameter.field.is(Field::Required) && parameter.type != ops::Parameter::Type::Ids) {
                continue;
            }
            const std::string option = ops::optionOf(parameter.field);
            words.push_back(option.starts_with('-') ? fmt::format("{}={}", option, value) : value);
            if (const QString place = QString::fromStdString('{' + name + '}'); path.contains(place)) {
                path.replace(place, value.c_str());
            } else {
                query << QString::fromStdString(fmt::format("{}={}", name, value));
                body[name] = parameter.type == ops::Parameter::Type::Ids ? Json::array({1})
                             : value == "1"                              ? Json(1)
                                                                         : Json(value);
            }
        }
        const Stopwatch route;
        const Answered answer =
            fetch(std::string(operation.method()).c_str(),
                  served.address + (operation.changes() ? path : path + '?' + query.join('&')).toStdString(),
                  operation.changes() ? dump(body) : "", served.bearer);
        figures[std::string(operation.about.route)] = route.ms();
        figures["refused"] += answer.status / 100 == 2 ? 0 : 1;
        if (!operation.about.verb.empty() && operation.about.flag.empty()) {
            words.insert(words.end(), operation.changes() ? 1 : 0, "--dry-run");
            const Stopwatch verb;
            rig.box.start(words, rig.environment).finish();
            figures[std::string(operation.about.verb)] = verb.ms();
        }
    }
    return figures;
}

} // namespace headgate
