#include "models/core/environments/errors.h"
#include "models/core/environments/shapes.h"
#include "tests/support/test.h"

namespace headgate {

class ShapesTest : public QObject {
    Q_OBJECT

    static QString shape(const char* site, const QString& line) {
        return QString::fromStdString(
            gistOf(shapeOf(site, "The command exited with status 1. Its log says: " + line.toStdString())));
    }

private Q_SLOTS:

    void likeErrorsHaveOneShape_data() {
        QTest::addColumn<QString>("one");
        QTest::addColumn<QString>("other");
        QTest::addColumn<QString>("expected");
        QTest::newRow("paths") << "ENOSPC: no space left on device, write '/work/12/dist/map.js'"
                               << "ENOSPC: no space left on device, write '/home/my site/a'"
                               << "ENOSPC: no space left on device, write '…'";
        QTest::newRow("addresses") << "request to https://a.example/x?v=b failed: ETIMEDOUT 10.0.0.1:443"
                                   << "request to http://b.example:8080/ failed: ETIMEDOUT 10.9.9.9:80"
                                   << "request to … failed: ETIMEDOUT …";
        QTest::newRow("files") << "menu.c:12:5: error: expected ';'"
                               << "src/ui/page.cpp:7: error: expected ';'" << "…: error: expected ';'";
        QTest::newRow("times") << "[Sat Jan  2 10:56:23 UTC 2027] gave up after 30 s."
                               << "[Mon Feb 14 09:00:00 UTC 2028] gave up after 2 min."
                               << "[…] gave up after ….";
        QTest::newRow("sites") << "cannot find the config of a" << "cannot find the config of blog"
                               << "cannot find the config of …";
    }

    void likeErrorsHaveOneShape() {
        QFETCH(QString, one);
        QFETCH(QString, other);
        QFETCH(QString, expected);
        QCOMPARE(shape("a", one), expected);
        QCOMPARE(shape("blog", other), expected);
    }

    void otherErrorsStayApart() {
        QVERIFY(shape("a", R"(Class "Basket" not found in /a.php)") !=
                shape("a", R"(Class "Menu" not found in /a.php)"));
        QVERIFY(shape("a", "npm error code E404") != shape("a", "npm error code E401"));
        QVERIFY(shapeOf("a", "The command exited with status 1.") !=
                shapeOf("a", "The command exited with status 137."));
    }

    void theKindOfBackEndDoesNotCount() {
        QCOMPARE(shapeOf("a", "Lagoon says that b-1 ended as failed. Its log says: boom"),
                 shapeOf("b", "The command exited with status 2. Its log says: boom"));
    }
};

HEADGATE_TEST(ShapesTest)

} // namespace headgate

#include "shapes_test.moc"
