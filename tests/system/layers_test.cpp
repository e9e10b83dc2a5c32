#include "tests/support/test.h"

#include <QRegularExpression>

namespace headgate {

/// The top of the checkout is on the include path, so nothing else stops a wrong include.
class LayersTest : public QObject {
    Q_OBJECT

    /// By folder, a pattern of what it may include besides itself and the standard library.
    static std::map<QString, QString> layers() {
        const QString qtCore =
            R"(models/|fmt/|Q(?!.*(Widget|Application|Dialog|Painter|Layout|Label|Network)))";
        const QString io = qtCore + "|app/(posix|masking)|spdlog/|nlohmann/|sys/|[a-z]+[.]h$";
        return {{"models/core", "fmt/|tl/|fnmatch.h|utf8proc.h"},
                {"models/simulation", "models/core|fmt/"},
                {"models/ports", "models/(core|simulation)|fmt/"},
                {"models/qt", qtCore},
                {"app/posix", io},
                {"app/masking", "^$"},
                {"app/runner", io},
                {"app/engine", "models/(core|ports)|spdlog/|fmt/"},
                {"app/store", io + "|pqxx/|libpq-fe|boost/pfr"},
                {"app/files", io + "|toml|openssl/"},
                {"app/backends", io + "|app/(files|runner)|QNetwork"},
                {"app/http", io + "|app/files|boost/|prometheus/|netinet/"},
                {"app/host", io + "|app/(backends|engine|files|http|store)|QCoreApplication"},
                {"app/cli", io + "|app/(?!desktop)|CLI/|QCoreApplication"},
                {"app/desktop", io + "|app/(?!cli)|ui/|Q|qt6keychain/"},
                {"ui", "models/|fmt/|Q(?!Network|Process|Settings)"}};
    }

private Q_SLOTS:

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
