#include "tests/support/test.h"

#include <QRegularExpression>

namespace headgate {

/// The top of the checkout is on the include path, so nothing else stops a wrong include.
class LayersTest : public QObject {
    Q_OBJECT

    /// Adds folders of which each may include those before it, and what `others` matches.
    static void stack(std::map<QString, QString>& layers, const QString& parent, const QStringList& folders,
                      QString others) {
        for (const QString& folder : folders) {
            layers[parent + folder] = others;
            others += '|' + parent + folder + '/';
        }
    }

    /// By folder, a pattern of what it may include besides itself and the standard library.
    static std::map<QString, QString> layers() {
        const QString qtCore =
            R"(fmt/|Q(?!.*(Widget|Application|Dialog|Painter|Layout|Label|Network|Model)))";
        const QString shared = qtCore + "|models/(?!qt)";
        const QString io = shared + "|app/(os/descriptor|secrets/masking)|spdlog/|nlohmann/|sys/|[a-z]+[.]h$";
        std::map<QString, QString> all{
            {"models/simulation", "models/core|fmt/|boost/unordered/"},
            {"models/ports", "models/(core|simulation)|fmt/"},
            {"models/support", shared},
            {"models/logs", "fmt/|pcre2.h"},
            {"app/secrets/masking", "models/core/base/terminal"},
            {"app/runner", io},
            {"app/engine", "models/(core|ports)|spdlog/|fmt/"},
            {"app/store", io + "|libpq-fe|pqxx/pqxx|boost/pfr"},
            {"app/net/server", io + "|boost/|netinet/"},
            {"app/operations",
             io + "|app/(os|import|formats|config|store/excerpt|secrets/sealing)|prometheus/|boost/mp11"},
            {"app/api", io + "|app/(os|secrets|import|formats|operations|net/server)|yaml-cpp/"},
            {"app/service", io + "|app/(?!cli|desktop)|QCoreApplication"},
            {"app/cli", io + "|app/(?!desktop)|CLI/|QCoreApplication"},
            {"app/desktop", io + "|app/(?!cli)|models/qt|ui/|Q|qt6keychain/"}};
        stack(all, "models/core/",
              {"base", "records", "state", "commands", "environments", "access", "scheduling", "controls",
               "fleet", "pushes", "releases", "checks", "events", "insight", "cycle"},
              "fmt/|tl/|boost/(unordered|container_hash|container|smart_ptr|mp11)/"
              "|fnmatch.h|pcre2.h|utf8proc.h");
        // A pin or a rollout that drops a build must end it, and the intake ends all builds.
        all["models/core/environments"] += "|models/core/scheduling/intake";
        stack(all, "models/qt/", {"session", "tables"}, shared + "|QAbstractTableModel");
        stack(all, "app/",
              {"os", "secrets/reading", "secrets/sealing", "import", "formats", "net/client", "forges",
               "backends", "checks", "events", "config"},
              io + "|app/runner|openssl/|toml|yaml-cpp/|QNetwork");
        stack(all, "ui/", {"widgets", "context", "forms", "dialogs", "panels", "menus", "pages", "window"},
              "models/|fmt/|Q(?!Network|Process|Settings)");
        return all;
    }

private Q_SLOTS:

    void everySourceFileIsInAListedFolder() {
        const auto all = layers();
        for (const char* top : {"/models", "/app", "/ui"}) {
            for (const auto& file :
                 std::filesystem::recursive_directory_iterator(HEADGATE_SOURCE + std::string(top))) {
                const QString path = file.path().lexically_relative(HEADGATE_SOURCE).c_str();
                QVERIFY2(!(path.endsWith(".h") || path.endsWith(".cpp")) ||
                             std::ranges::any_of(
                                 all, [&](const auto& layer) { return path.startsWith(layer.first + '/'); }),
                         qPrintable(path));
            }
        }
    }

    void includesPointOneWay() {
        const QRegularExpression include("^#include .(.*).$", QRegularExpression::MultilineOption);
        QStringList wrong;
        int seen = 0;
        for (const auto& [folder, others] : layers()) {
            const QRegularExpression allowed("^(" + folder + "/|[a-z_]+$|" + others + ")");
            for (const auto& file :
                 std::filesystem::recursive_directory_iterator(HEADGATE_SOURCE "/" + folder.toStdString())) {
                for (const auto& match : include.globalMatch(
                         QString::fromStdString(file.is_regular_file() ? contentOf(file) : ""))) {
                    ++seen;
                    if (!allowed.match(match.captured(1)).hasMatch()) {
                        wrong << file.path().c_str() + (": " + match.captured(1));
                    }
                }
            }
        }
        QVERIFY(seen > 500);
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }
};

} // namespace headgate

HEADGATE_TEST(LayersTest)
#include "layers_test.moc"
