#include "tests/ui/console_driver.h"
#include "ui/widgets/theme.h"

#include <QPlainTextEdit>
#include <QTextBlock>

namespace headgate {

class LogViewTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void aFailedLogOpensAtItsErrorInColourAndIsSearched() {
        Sandbox box;
        box.buildWith(
            R"(seq 3000; printf '\033]0;title\007\033[2J\033[31merror:\033[0m no theme\n'; seq 5000 9000; exit 1)");
        box.run(AddSite{{.name = "a"}});
        const ConsoleDriver driver(box);
        box.await(box.submit("a"), BuildState::Error);
        driver.run("go to builds");
        driver.clickRow("buildTable", 1);
        driver.awaitText("buildLog", "9000");
        const auto* pane = driver.find<QPlainTextEdit>("buildLog");
        QCOMPARE(pane->textCursor().block().text(), "error: no theme");
        QCOMPARE(pane->textCursor().charFormat().foreground().color(), ui::theme().of(Tone::Danger));
        QVERIFY(pane->viewport()->rect().intersects(pane->cursorRect()));
        QCOMPARE(pane->extraSelections().value(0).cursor.selectedText(), "error: no theme");
        driver.type("logSearch", "7777");
        QCOMPARE(pane->textCursor().block().text(), "7777");
    }
};

} // namespace headgate

HEADGATE_TEST(LogViewTest)
#include "log_test.moc"
