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
        const Json required{{"site", "a"},     {"branch", "b"},    {"name", "n"},
                            {"from", "01:00"}, {"until", "02:00"}, {"role", "viewer"},
                            {"app", "x"},      {"by", "1h"},       {"value", 1}};
        const std::set<std::string> documentedNulls{"/v1/builds commit", "/v1/limits/* value"};
        const auto mayBeNull = [&](const QString& pattern, const QString& name) {
            return documentedNulls.contains((pattern + ' ' + name).toStdString()) ||
                   (pattern.startsWith("/v1/sites") && (name == "team" || name == "overlap")) ||
                   (pattern.startsWith("/v1/apps") && (name == "pool" || name.endsWith("_days")));
        };
        int checked = 0;
        for (const http::Route& route : http::Api::routes()) {
            const QString pattern = route.pattern.data();
            const QString argument = pattern.contains("limits")    ? "site_cap"
                                     : pattern.contains("passes")  ? "pending"
                                     : pattern.contains("imports") ? "sites"
                                                                   : "9";
            const std::string url = served.url(QString(pattern).replace('*', argument).toStdString());
            const auto send = [&](const Json& fields) {
                std::string query;
                for (const auto& [name, value] : fields.items()) {
                    query += (query.empty() ? "?" : "&") + name + "=" +
                             (value.is_string() ? value.get<std::string>() : "");
                }
                return route.method == "GET" ? fetch("GET", url + query, {}, token)
                                             : fetch(route.method.data(), url, dump(fields), token);
            };
            Json base = Json::object();
            QString complaint;
            for (const auto& [name, value] : required.items()) {
                for (int round = 0; round < 2; ++round) {
                    Json probe = base;
                    probe["unknown"] = "x";
                    complaint = QString::fromStdString(send(probe).json()["error"]["message"]);
                    if (complaint.startsWith(QString::fromStdString('"' + name + '"')) ||
                        (complaint.startsWith("Give either") && name == "site")) {
                        base[name] = value;
                    }
                }
            }
            if (complaint.startsWith("Give either")) {
                base["site"] = "a";
            }
            Json probe = base;
            probe["unknown"] = "x";
            complaint = QString::fromStdString(send(probe).json()["error"]["message"]);
            QVERIFY2(complaint.contains("The fields are: "), qPrintable(pattern + ": " + complaint));
            for (const QString& name : complaint.section("The fields are: ", 1).chopped(1).split(", ")) {
                for (const Json& empty : {Json(""), Json(" "), Json()}) {
                    if (name == "none" || (empty.is_null() && mayBeNull(pattern, name))) {
                        continue;
                    }
                    Json fields = base;
                    fields[name.toStdString()] = empty;
                    const Answered answer = send(fields);
                    QCOMPARE(answer.status, 400);
                    VERIFY_HAS(answer.json()["error"]["message"], name.toStdString() + "\" is empty");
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
