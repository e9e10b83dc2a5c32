#include "app/api/api.h"
#include "tests/support/served.h"

namespace headgate {

class StrictnessTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    // A route names its fields when it is given one that it does not know, so a new field cannot escape.
    void noFieldOfAnyRouteTakesAnEmptyValue() {
        Sandbox box;
        Served served(box);
        const auto token = served.bearer(Role::Admin);
        int checked = 0;
        for (const http::Route& route : http::operationRoutes()) {
            const ops::Parameter* inPath =
                route.parameters.empty() ? nullptr : route.operation->parameter(route.parameters[0]);
            const std::string url = served.url(
                pathOf(route.pattern, inPath && !inPath->choices.empty() ? inPath->choices[0].data() : "9")
                    .toStdString());
            const auto send = [&](const Json& fields) {
                std::string query;
                for (const auto& [name, value] : fields.items()) {
                    query += (query.empty() ? "?" : "&") + name + "=" +
                             (value.is_string() ? value.get<std::string>() : "");
                }
                return route.method == "GET"
                           ? fetch("GET", url + query, {}, token)
                           : fetch(std::string(route.method).c_str(), url, dump(fields), token);
            };
            VERIFY_HAS(send({{"unknown", "x"}}).json()["error"]["message"], "The fields are: ");
            Json base = Json::object();
            for (const ops::Parameter* parameter : route.otherFields()) {
                if (parameter->field.is(Field::Required)) {
                    base[std::string(parameter->field.name)] =
                        parameter->type == ops::Parameter::Type::Number ? Json(1)
                        : parameter->choices.empty()                    ? Json("1h")
                                                                        : Json(parameter->choices[0]);
                }
            }
            for (const ops::Parameter* parameter : route.otherFields()) {
                const Field& field = parameter->field;
                for (const Json& empty : {Json(""), Json(" "), Json()}) {
                    if (field.is(empty.is_null() ? Field::Nullable : Field::File)) {
                        continue;
                    }
                    Json fields = base;
                    fields[std::string(field.name)] = empty;
                    const Answered answer = send(fields);
                    QCOMPARE(answer.status, 400);
                    VERIFY_HAS(url + dump(answer.json()["error"]["message"]),
                               fmt::format("{}\\\" is empty", field.name));
                    ++checked;
                }
            }
        }
        QVERIFY(checked > 250);
        QCOMPARE(box.sql("SELECT count(*) FROM audit WHERE via = 'http'"), "0");
    }

    void everyRouteThatCreatesHonoursTheKey() {
        Sandbox box;
        box.run(SaveApp{"shop", {}});
        Served served(box);
        auto token = served.bearer(Role::Operator);
        for (const auto& [path, body] :
             std::map<std::string, std::string>{{"/v1/claims", R"({"app":"shop"})"},
                                                {"/v1/sites", R"({"name":"a"})"},
                                                {"/v1/pause", R"({"reason":"r"})"}}) {
            token["Idempotency-Key"] = path;
            const Answered first = fetch("POST", served.url(path), body, token);
            const Answered again = fetch("POST", served.url(path), " " + body, token);
            QVERIFY(first.status / 100 == 2 && again.status == first.status);
            COMPARE_JSON(again.json().front(), first.json().front());
        }
        QCOMPARE(box.state().all<Instance>().size(), 1U);
        QCOMPARE(box.state().all<Control>().size(), 1U);
        QCOMPARE(fetch("POST", served.url("/v1/claims"), R"({"app":"shop"})", token).status, 409);
    }

    void pastTheWaitingLimitARequestIsAnswered429() {
        Sandbox box;
        box.run(
            Together{{AddSite{{.name = "a"}}, SetLimit{{LimitKind::WaitingLimit}, 1}, Submit{"a", "main"}}});
        Served served(box);
        const Answered refused = fetch("POST", served.url("/v1/builds"), R"({"site":"a","branch":"b"})",
                                       served.bearer(Role::Submitter));
        QCOMPARE(refused.status, 429);
        COMPARE_JSON(refused.json()["error"]["code"], "too_many");
    }
};

} // namespace headgate

HEADGATE_TEST(StrictnessTest)
#include "strictness_test.moc"
