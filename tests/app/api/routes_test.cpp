#include "app/api/api.h"
#include "app/cli/shell.h"
#include "tests/support/served.h"

#include <QRegularExpression>

#include <fmt/format.h>

namespace headgate {

/// Holds the command line's verbs, the API's routes and their roles, and openapi.yaml against each other.
class RoutesTest : public QObject {
    Q_OBJECT

    struct Row {
        std::string route;
        std::string roles; ///< Those that may call it: Submitter, Viewer, Operator, Admin.
        Strings verbs;     ///< Those that do the same.
    };

    static std::vector<Row> table() {
        return {{"POST /v1/builds", "S-OA", {"submit"}},
                {"GET /v1/builds", "-VOA", {"builds"}},
                {"GET /v1/builds/*", "SVOA", {"builds"}},
                {"GET /v1/builds/*/log", "S-OA", {"log"}},
                {"POST /v1/builds/move-to-front", "--OA", {"promote"}},
                {"POST /v1/builds/*/move-to-front", "--OA", {"promote"}},
                {"POST /v1/builds/start-now", "--OA", {"promote"}},
                {"POST /v1/builds/*/start-now", "--OA", {"promote"}},
                {"POST /v1/builds/cancel", "--OA", {"cancel"}},
                {"POST /v1/builds/*/cancel", "--OA", {"cancel"}},
                {"POST /v1/builds/retry", "--OA", {"retry"}},
                {"POST /v1/builds/*/retry", "--OA", {"retry"}},
                {"POST /v1/builds/release", "--OA", {"release"}},
                {"POST /v1/builds/*/release", "--OA", {"release"}},
                {"GET /v1/status", "-VOA", {"status"}},
                {"GET /metrics", "-VOA", {"status"}},
                {"GET /v1/limits", "-VOA", {"limits"}},
                {"POST /v1/limits/*",
                 "--OA",
                 {"cap set", "cap reset", "gate set", "gate reset", "limit set", "limit reset"}},
                {"POST /v1/pause", "--OA", {"pause"}},
                {"POST /v1/resume", "--OA", {"resume"}},
                {"POST /v1/drain", "--OA", {"drain"}},
                {"GET /v1/controls", "-VOA", {"controls"}},
                {"POST /v1/controls/*/end", "--OA", {"control end"}},
                {"POST /v1/controls/*/extend", "--OA", {"control extend"}},
                {"GET /v1/audit", "-VOA", {"audit"}},
                {"POST /v1/audit/*/undo", "--OA", {"undo"}},
                {"GET /v1/timeline", "-VOA", {"timeline"}},
                {"GET /v1/usage", "-VOA", {"usage"}},
                {"GET /v1/deliveries", "-VOA", {"deliveries"}},
                {"GET /v1/sites", "-VOA", {"sites"}},
                {"GET /v1/sites/*", "-VOA", {"sites"}},
                {"POST /v1/sites", "--OA", {"site add"}},
                {"PATCH /v1/sites/*", "--OA", {"site edit"}},
                {"DELETE /v1/sites/*", "--OA", {"site remove"}},
                {"POST /v1/sites/*/rename", "--OA", {"site rename"}},
                {"POST /v1/imports/*", "--OA", {"import"}},
                {"GET /v1/apps", "-VOA", {"apps"}},
                {"POST /v1/apps", "--OA", {"app add"}},
                {"PATCH /v1/apps/*", "--OA", {"app edit"}},
                {"DELETE /v1/apps/*", "--OA", {"app remove"}},
                {"GET /v1/branches", "-VOA", {"site show"}},
                {"POST /v1/sites/*/rollback", "--OA", {"rollback"}},
                {"GET /v1/rollouts", "-VOA", {"rollouts"}},
                {"POST /v1/rollouts", "--OA", {"rollout start"}},
                {"GET /v1/rollouts/*", "-VOA", {"rollout show"}},
                {"POST /v1/rollouts/*/pause", "--OA", {"rollout pause"}},
                {"POST /v1/rollouts/*/resume", "--OA", {"rollout resume"}},
                {"POST /v1/rollouts/*/cancel", "--OA", {"rollout cancel"}},
                {"POST /v1/rollouts/*/retry", "--OA", {"rollout retry"}},
                {"POST /v1/rollouts/*/revert", "--OA", {"rollout revert"}},
                {"GET /v1/teams", "-VOA", {"teams"}},
                {"GET /v1/windows", "-VOA", {"windows"}},
                {"POST /v1/windows", "--OA", {"window add"}},
                {"DELETE /v1/windows/*", "--OA", {"window remove"}},
                {"GET /v1/instances", "-VOA", {"instances"}},
                {"DELETE /v1/instances/*", "--OA", {"instance remove"}},
                {"POST /v1/claims", "S-OA", {"claim"}},
                {"GET /v1/gates", "-VOA", {"gates"}},
                {"GET /v1/passes", "-VOA", {"pass list"}},
                {"POST /v1/passes/*/run", "--OA", {"pass run"}},
                {"POST /v1/passes/*/schedule", "--OA", {"pass schedule"}},
                {"GET /v1/tokens", "---A", {"tokens"}},
                {"POST /v1/tokens", "---A", {"token create"}},
                {"DELETE /v1/tokens/*", "---A", {"token revoke"}}};
    }

    static std::string lines(const std::set<std::string>& all) {
        return fmt::format("{}", fmt::join(all, "\n"));
    }

    static void gatherVerbs(const CLI::App& app, const std::string& prefix, std::set<std::string>& verbs) {
        for (const CLI::App* verb :
             app.get_subcommands([](const CLI::App* a) { return !a->get_group().empty(); })) {
            const std::size_t before = verbs.size();
            gatherVerbs(*verb, prefix + verb->get_name() + " ", verbs);
            if (verbs.size() == before) {
                verbs.insert(prefix + verb->get_name());
            }
        }
    }

private Q_SLOTS:

    void everyVerbHasARouteUnlessItWorksOnThisMachine() {
        std::set<std::string> listed{"serve",    "doctor",      "backup",       "restore",
                                     "simulate", "roles grant", "roles revoke", "roles list"};
        for (const Row& row : table()) {
            listed.insert(row.verbs.begin(), row.verbs.end());
        }
        cli::Shell shell;
        std::set<std::string> verbs;
        gatherVerbs(shell.root(), "", verbs);
        QCOMPARE(lines(verbs), lines(listed));
    }

    void theTableTheServerAndTheOpenApiFileHaveTheSameRoutes() {
        std::set<std::string> listed;
        std::ranges::transform(table(), std::inserter(listed, listed.end()), &Row::route);
        std::set<std::string> served;
        for (const http::Route& route : http::Api::routes()) {
            served.insert(fmt::format("{} {}", route.method, route.pattern));
        }
        QCOMPARE(lines(served), lines(listed));

        std::set<std::string> documented;
        QString path;
        for (const QString& line :
             QString::fromStdString(contentOf(HEADGATE_SOURCE "/docs/openapi.yaml")).split('\n')) {
            if (line.startsWith("  /")) {
                path = line.trimmed().chopped(1).replace(QRegularExpression("{\\w+}"), "*");
            } else if (const auto verb = QRegularExpression("^    (get|post|patch|delete):").match(line);
                       verb.hasMatch()) {
                documented.insert((verb.captured(1).toUpper() + ' ' + path).toStdString());
            }
        }
        served.insert({"GET /healthz", "GET /readyz", "POST /v1/webhooks/*", "POST /v0/build/*/status/*",
                       "POST /v0/build/*/status/*/log"});
        QCOMPARE(lines(documented), lines(served));
    }

    void eachRouteAdmitsExactlyItsRoles() {
        Sandbox box;
        Served served(box);
        const std::array tokens{served.bearer(Role::Submitter), served.bearer(Role::Viewer),
                                served.bearer(Role::Operator), served.bearer(Role::Admin)};
        for (const Row& row : table()) {
            const QList<QByteArray> words = QByteArray::fromStdString(row.route).replace('*', '9').split(' ');
            const std::string url = served.url(words[1].toStdString());
            QCOMPARE(fetch(words[0], url).status, 401);
            std::string admitted = "SVOA";
            for (std::size_t role = 0; role < tokens.size(); ++role) {
                admitted[role] = fetch(words[0], url, {}, tokens[role]).status == 403 ? '-' : admitted[role];
            }
            QCOMPARE(row.route + ' ' + admitted, row.route + ' ' + row.roles);
        }
    }
};

} // namespace headgate

HEADGATE_TEST(RoutesTest)
#include "routes_test.moc"
