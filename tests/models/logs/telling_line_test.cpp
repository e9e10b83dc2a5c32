#include "models/logs/telling_line.h"
#include "tests/support/test.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>

#include <future>
#include <random>

namespace headgate {

namespace {

/// In each log, the line that tells why is marked by an @ at its start.
constexpr std::pair<const char*, const char*> markedLogs[] = {
    {"node on a full disk", R"log(
> site@1.0.0 build
> node build.js

node:fs:2380
    return binding.writeFileUtf8(
                   ^

@Error: ENOSPC: no space left on device, write
    at Object.writeFileSync (node:fs:2380:20)
    at node:internal/main/run_main_module:28:49 {
  errno: -28,
  code: 'ENOSPC',
  syscall: 'write'
}

Node.js v20.20.2
)log"},
    {"node's own throw", R"log(
/app/build.js:1
const a={}; if(!a.b) throw new Error("API_URL is not set")
                     ^

@Error: API_URL is not set
    at Object.<anonymous> (/app/build.js:1:28)
)log"},
    {"node's fetch", R"log(
TypeError: fetch failed
    at node:internal/deps/undici/undici:14976:13
@  [cause]: Error: connect ECONNREFUSED 127.0.0.1:59999
      at TCPConnectWrap.afterConnect [as oncomplete] (node:net:1611:16) {
    code: 'ECONNREFUSED',
)log"},
    {"node out of memory", R"log(
<--- JS stacktrace --->

@FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
----- Native stack trace -----

 1: 0xb78db3 node::OOMErrorHandler(char const*, v8::OOMDetails const&) [node]
Aborted
)log"},
    {"npm's time-out", R"log(
npm warn deprecated inflight@1.0.6: This module is not supported, and leaks memory.
npm error code ETIMEDOUT
npm error syscall connect
npm error errno ETIMEDOUT
@npm error network request to https://registry.example/vite failed, reason: connect ETIMEDOUT
npm error network This is a problem related to network connectivity.
npm error network In most cases you are behind a proxy or have bad network settings.
npm error A complete log of this run can be found in: /root/.npm/_logs/debug-0.log
)log"},
    {"npm without a lock file", R"log(
npm error code EUSAGE
npm error
@npm error The `npm ci` command can only install with an existing package-lock.json or
npm error npm-shrinkwrap.json with lockfileVersion >= 1. Run an install with npm@5 or
npm error
npm error Usage:
npm error npm ci
)log"},
    {"npm's missing package", R"log(
npm error code E404
@npm error 404 Not Found - GET https://registry.example/lefft-pad - Not found
npm error 404
npm error 404  'lefft-pad@*' is not in this registry.
)log"},
    {"npm's conflict", R"log(
npm ERR! code ERESOLVE
@npm ERR! ERESOLVE unable to resolve dependency tree
npm ERR! Found: react@19.0.0
npm ERR! Fix the upstream dependency conflict, or retry
)log"},
    {"a script that npm wraps", R"log(
> site@1.0.0 build
> vite build

@sh: 1: vite: not found
npm ERR! code ELIFECYCLE
npm ERR! errno ENOENT
npm ERR! site@1.0.0 build: `vite build`
npm ERR! spawn ENOENT
npm ERR! Failed at the site@1.0.0 build script.
)log"},
    {"vite on a full disk", R"log(
✓ 212 modules transformed.
x Build failed in 1.92s
error during build:
@Error: ENOSPC: no space left on device, write '/x/y'
    at async writeOutputFile (file:///app/node_modules/rollup/dist/rollup.js:20:5)
make: *** [Makefile:4: site] Error 1
)log"},
    {"vite's import", R"log(
error during build:
@[vite]: Rollup failed to resolve import "dayjs" from "/app/src/main.js".
This is most likely unintended because it can break your application at runtime.
 ELIFECYCLE  Command failed with exit code 1.
)log"},
    {"vite's export", R"log(
error during build:
@src/main.js (1:9): "menu" is not exported by "src/nav.js", imported by "src/main.js".
error Command failed with exit code 1.
)log"},
    {"webpack", R"log(
ERROR in ./src/index.js 3:0-27
@Module not found: Error: Can't resolve './menu' in '/app/src'
resolve './menu' in '/app/src'
      /app/src/menu doesn't exist

webpack 5.90.0 compiled with 1 error in 812 ms
)log"},
    {"next", R"log(
Failed to compile.

./app/page.tsx:4:9
@Type error: Property 'title' does not exist on type 'Post'.

> 4 |   post.title
Next.js build worker exited with code: 1 and signal: null
)log"},
    {"tsc", R"log(
@src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
src/b.ts(9,1): error TS2304: Cannot find name 'menu'.
Found 2 errors in 2 files.
)log"},
    {"eslint", R"log(
/app/src/a.js
  1:1  warning  Unexpected console statement  no-console
@  4:7  error    'x' is assigned a value but never used  no-unused-vars

✖ 2 problems (1 error, 1 warning)
)log"},
    {"hugo", R"log(
WARN  found no layout file for "html" for kind "term"
Total in 41 ms
@Error: error building site: "/site/content/a.md:7:1": template for shortcode "tip" not found
)log"},
    {"jekyll", R"log(
      Generating...
@  Liquid Exception: Could not locate the included file 'nav.html' in /_layouts/default.html
                    ------------------------------------------------
      Jekyll 4.3.3   Please append `--trace` to the `build` command
)log"},
    {"bundler", R"log(
Fetching gem metadata from https://gems.example/..
@Could not find gem 'jekyll (= 9.0)' in locally installed gems.
Run `bundle install` to install missing gems.
)log"},
    {"composer", R"log(
Your requirements could not be resolved to an installable set of packages.

  Problem 1
@    - acme/cms 11.0.0 requires php >=8.3 -> your php version (8.1.2) does not satisfy that.
)log"},
    {"php", R"log(
PHP Warning:  Undefined variable $title in /app/web/index.php on line 3
@PHP Fatal error:  Uncaught Error: Class "X" not found in /app/web/index.php:9
Stack trace:
#0 {main}
  thrown in /app/web/index.php on line 9
Script php build.php handling the post-install-cmd event returned with error code 255
)log"},
    {"drush", R"log(
 [notice] Update started: node_update_9001

In Connection.php line 190:

@  SQLSTATE[HY000] [1045] Access denied for user 'site'@'10.0.0.4'

 [warning] Drush command terminated abnormally.
)log"},
    {"drush's own error", R"log(
 [success] Cache rebuild complete.
@ [error]  The import failed due to the following reasons: the site UUID differs.
make: *** [Makefile:9: deploy] Error 1
)log"},
    {"docker", R"log(
#8 [build 4/5] RUN npm run build
@#8 1.204 Error: Cannot find module 'sharp'
#8 1.204     at Module._load (node:internal/modules/cjs/loader:1038:27)
#8 ERROR: process "/bin/sh -c npm run build" did not complete successfully: exit code: 1
ERROR: failed to solve: process "/bin/sh -c npm run build" did not complete successfully: exit code: 1
)log"},
    {"pip", R"log(
@ERROR: Could not find a version that satisfies the requirement mkdocs (from versions: none)
ERROR: No matching distribution found for mkdocs
)log"},
    {"python", R"log(
Traceback (most recent call last):
  File "/app/build.py", line 3, in <module>
    {}["title"]
KeyError: 'title'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "/app/build.py", line 5, in <module>
    raise ValueError("page has no title")
@ValueError: page has no title
)log"},
    {"g++", R"log(
a.cpp: In function ‘int main()’:
@a.cpp:1:20: error: ‘foo’ was not declared in this scope
    1 | int main(){ int u; foo(); bar(); }
      |                    ^~~
a.cpp:1:27: error: ‘bar’ was not declared in this scope
make: *** [Makefile:2: all] Error 1
)log"},
    {"the linker", R"log(
@l.cpp:(.text+0x5): undefined reference to `f()'
collect2: error: ld returned 1 exit status
)log"},
    {"git", R"log(
Cloning into 'site'...
@fatal: repository '/srv/git/none' does not exist
)log"},
    {"a script's own words", R"log(
Checking pages
@about.md has two titles
make: *** [Makefile:10: check] Error 1
)log"},
    {"the kernel's killer", R"log(
rendering chunks...
@Killed
error Command failed with exit code 137.
)log"},
    {"jest", R"log(
  ✓ shows an error when the form is invalid (3 ms)
  ✕ adds the tax (2 ms)

  ● cart › adds the tax

@    expect(received).toBe(expected) // Object.is equality

Tests:       1 failed, 1 passed, 2 total
)log"},
    {"pytest", R"log(
=================================== FAILURES ===================================
__________________________________ test_slug ___________________________________

    def test_slug():
>       assert slug("A b") == "a-b"
@E       AssertionError: assert 'a b' == 'a-b'

========================= 1 failed, 3 passed in 0.02s ==========================
)log"},
    {"go test", R"log(
--- FAIL: TestSlug (0.00s)
@    slug_test.go:12: got "a b", want "a-b"
FAIL
FAIL	example.test/site	0.004s
)log"},
    {"rustc", R"log(
@error[E0425]: cannot find value `page` in this scope
 --> src/main.rs:2:5
error: could not compile `site` (bin "site") due to 1 previous error
)log"},
    {"a runner that carries on", R"log(
$ ./lint
error: no settings found, using the defaults
The command "./lint" exited with 0.
$ ./check
@3 pages have no title
The command "./check" exited with 1.
$ ./upload
Error: nothing to upload
)log"},
    {"no sign at all", R"log(
Copying pages
@Copying images
)log"},
    {"a full disk after an optional module failed to compile", R"log(
../src/watch.cc:12:3: error: ‘Handle’ does not name a type
npm warn optional SKIPPING OPTIONAL DEPENDENCY: watch@1.0.0
added 212 packages in 9s
vite v5.0.0 building for production...
transforming...
rendering chunks...
error during build:
@Error: ENOSPC: no space left on device, write
    at async writeOutputFile (file:///app/node_modules/rollup/dist/rollup.js:20:5)
)log"},
    {"npm on a full disk", R"log(
npm error code ENOSPC
npm error syscall write
npm error errno -28
@npm error nospc ENOSPC: no space left on device, write
npm error nospc There appears to be insufficient space on your system to finish.
)log"},
};

} // namespace

class TellingLineTest : public QObject {
    Q_OBJECT

    static std::string textOf(std::string_view log, const KnownLines& successful = {}) {
        const auto line = findTellingLine(log, successful);
        return line ? line->text : "(none)";
    }

    static std::string repeated(std::string_view text, std::size_t times) {
        std::string all;
        for (std::size_t i = 0; i < times; ++i) {
            all += text;
        }
        return all;
    }

    static bool excerptHolds(const TellingLine& line) {
        return line.excerptStart <= line.number && line.number < line.excerptStart + excerptLines;
    }

    /// The labels have lost their escape bytes, so colour codes are dropped with or without one.
    static QString lettersAndDigits(QString text) {
        static const QRegularExpression others(R"(\x1b\[[0-9;?]*[A-Za-z]|\[[0-9;]*[mK]|[^A-Za-z0-9])");
        return text.remove(others);
    }

    /// Fewer than ten letters and digits could be found in the other text by accident.
    static bool isPartOfReason(const QString& line, const QString& reason) {
        const QString letters = lettersAndDigits(line);
        return (letters.size() >= 10 && reason.contains(letters)) ||
               (reason.size() >= 10 && letters.contains(reason));
    }

private Q_SLOTS:

    void theCauseIsChosenOverWhatWrapsIt_data() {
        QTest::addColumn<QByteArray>("marked");
        for (const auto& [name, log] : markedLogs) {
            QTest::newRow(name) << QByteArray(log);
        }
    }

    void theCauseIsChosenOverWhatWrapsIt() {
        QFETCH(QByteArray, marked);
        const qsizetype mark = marked.indexOf("\n@") + 1;
        marked.remove(mark, 1);
        const auto line = findTellingLine(marked.toStdString());
        QVERIFY(line);
        QCOMPARE(line->text, marked.mid(mark, marked.indexOf('\n', mark) - mark).trimmed().toStdString());
        QCOMPARE(line->number, static_cast<std::size_t>(marked.left(mark).count('\n')));
        QVERIFY(excerptHolds(*line));
    }

    void aLineOfASuccessfulBuildIsNoCause() {
        const KnownLines successful("10:02:11 Error: cannot reach the cache (after 31 ms)\nDone\n");
        const std::string noise = "17:40:59 Error: cannot reach the cache (after 1204 ms)";
        const std::string log = "The theme has no name\n" + noise + "\n";
        QCOMPARE(textOf(log), noise);
        QCOMPARE(textOf(log, successful), "The theme has no name");
        QCOMPARE(textOf(noise + "\nDone\n", successful), noise);
        QCOMPARE(textOf("The theme has no name\n" + repeated(noise + "\n", 50'000), successful),
                 "The theme has no name");
    }

    void onlyWhatLastsTellsLinesApart() {
        const KnownLines known("Sat Jan  2 10:57:50 UTC 2027 start\r\n\x1b[32mbuilt\x1b[0m in 1.92s\n"
                               "HEAD is now at 3f9a2c1\nThe server said 200");
        QVERIFY(known.has("Mon Feb 15 08:01:02 UTC 2027 start"));
        QVERIFY(known.has("  built in 812ms"));
        QVERIFY(known.has("HEAD is now at \x1b[33mb07e4d9\x1b[m"));
        QVERIFY(known.has("The server said 200"));
        QVERIFY(!known.has("The server said 503"));
        QVERIFY(!known.has("failed in 1.92s"));
        QVERIFY(!KnownLines().has("built"));
    }

    void aBlankLogHasNoLine() {
        QVERIFY(!findTellingLine({}));
        QVERIFY(!findTellingLine(" \t\r\n\x1b[0m\n"));
        QVERIFY(!findTellingLine(std::string(1'000'000, '\n')));
    }

    void theTextIsWhatATerminalWouldShow() {
        const auto line = findTellingLine("1%\r2%\r\n\n50%\r\x1b[2K  \x1b[1;31mError:\x1b[0m no theme \r\n");
        QCOMPARE(line->text, "Error: no theme");
        QCOMPARE(line->number, 2U);
        QCOMPARE(textOf("see \x1b]8;;file:///a\athe page\x1b]8;;\x1b\\ now\x1b["), "see the page now");
        QCOMPARE(textOf(std::string("Error: a") + '\0' + "b \xff"), "Error: ab \xff");
    }

    void aCauseIsFoundFarFromTheEnd() {
        const std::string steps = repeated("Copied one more image to the public folder\n", 40'000);
        const auto line = findTellingLine(steps + "Error: cannot find the theme\n" + steps);
        QCOMPARE(line->number, 40'000U);
        QVERIFY(excerptHolds(*line));
        QCOMPARE(textOf("Error: no theme" + std::string(1'000'000, '\n')), "Error: no theme");
    }

    void anyBytesGiveALineOfTheLog() {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
        std::string noise(300'000, ' ');
        std::ranges::generate(noise, [&] { return static_cast<char>(random()); });
        for (const std::string& log : {noise, std::string(5 << 20, 'x'), repeated("12%\r", 100'000),
                                       repeated("a\n", 500'000), std::string("\" exited with 1.")}) {
            const auto line = findTellingLine(log, KnownLines(log));
            QVERIFY(line && !line->text.empty() && excerptHolds(*line));
            QVERIFY(std::cmp_less_equal(line->number, std::ranges::count(log, '\n')));
        }
    }

    void threadsAgree() {
        const std::string log = repeated("Copying\n", 500) + "Error: no theme\n";
        auto other = std::async(std::launch::async, [&] { return textOf(log); });
        QCOMPARE(textOf(log), "Error: no theme");
        QCOMPARE(other.get(), "Error: no theme");
    }

    void aWeakWordFarFromTheEndLosesToTheLastWords() {
        std::string log = "Index: 2454 entries accepted, none missing\n";
        for (int page = 1; page <= 40; ++page) {
            log += fmt::format("Writing page {}\n", page);
        }
        log += "Table 4 is 12 pt wider than its page\nmake: *** [Makefile:7: book] Error 1\n";
        QCOMPARE(findTellingLine(log).value().text, "Table 4 is 12 pt wider than its page");
    }

    /// The signs were tuned on most of these logs, so others will score lower.
    void mostRealLogsOpenAtWhatPeopleLabelled() {
        NEED_OUTSIDE_DATA();
        QProcess xz;
        xz.start("xz", {"-dc", QString::fromStdString(outsideData() / "failed-logs.jsonl.xz")});
        QVERIFY(xz.waitForFinished(-1) && xz.exitCode() == 0);
        int logs = 0;
        int lineHits = 0;
        int excerptHits = 0;
        for (; !xz.atEnd(); ++logs) {
            const QJsonObject record = QJsonDocument::fromJson(xz.readLine()).object();
            const QString log = record["log"].toString();
            const QString reason = lettersAndDigits(record["why"].toString());
            const auto line = findTellingLine(log.toStdString());
            QVERIFY(line && excerptHolds(*line));
            lineHits += isPartOfReason(QString::fromStdString(line->text), reason) ? 1 : 0;
            const QStringList excerpt =
                log.split('\n').mid(static_cast<qsizetype>(line->excerptStart), excerptLines);
            const auto isHit = [&](const QString& one) { return isPartOfReason(one, reason); };
            excerptHits += std::ranges::any_of(excerpt, isHit) ? 1 : 0;
        }
        QCOMPARE(logs, 376);
        QCOMPARE_GE(100 * lineHits / logs, 75);
        QCOMPARE_GE(100 * excerptHits / logs, 85);
    }
};

} // namespace headgate

HEADGATE_TEST(TellingLineTest)
#include "telling_line_test.moc"
