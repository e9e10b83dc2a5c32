#include "app/api/openapi.h"
#include "app/api/routes.h"
#include "tests/support/served.h"

#include <fmt/format.h>

namespace headgate {

/// Holds the server, and the published description of it, against the declarations of the operations.
class RoutesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void theOpenApiFileIsWhatTheDeclarationsGive() {
        QVERIFY2(contentOf(HEADGATE_SOURCE "/docs/openapi.yaml") == http::openApiText(),
                 "Run: headgate openapi > docs/openapi.yaml");
    }

    void noTwoOperationsShareARoute() {
        std::set<QString> seen;
        for (const http::Route& route : http::operationRoutes()) {
            const QString name = pathOf(fmt::format("{} {}", route.method, route.pattern), "*");
            QVERIFY2(seen.insert(name).second, qPrintable(name));
        }
        QVERIFY(seen.size() > 60);
    }

    /// What each role may do is worked out here from the manual's rules, so that a wrong declaration is
    /// caught.
    void eachRouteAdmitsExactlyItsRoles() {
        Sandbox box;
        Served served(box);
        const std::array tokens{served.bearer(Role::Submitter), served.bearer(Role::Viewer),
                                served.bearer(Role::Operator), served.bearer(Role::Admin)};
        const QRegularExpression forSubmitters(
            "^(GET /v1/builds.*|POST /v1/(claims|builds((/9)?/(retry|cancel))?))$");
        for (const http::Route& route : http::operationRoutes()) {
            const QString path = pathOf(route.pattern, "9");
            const QByteArray method = std::string(route.method).c_str();
            const QString name = method + ' ' + path;
            const std::string url = served.url(path.toStdString());
            QCOMPARE(fetch(method, url).status, 401);
            QString admitted = "SVOA";
            for (int role = 0; const auto& token : tokens) {
                admitted[role] = fetch(method, url, {}, token).status == 403 ? QChar('-') : admitted.at(role);
                ++role;
            }
            const QString wanted = path.startsWith("/v1/tokens")
                                       ? "---A"
                                       : QString(forSubmitters.match(name).hasMatch() ? "S" : "-") +
                                             (method == "GET" && !path.endsWith("/log") ? "V" : "-") + "OA";
            QCOMPARE(name + ' ' + admitted, name + ' ' + wanted);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(RoutesTest)
#include "routes_test.moc"
