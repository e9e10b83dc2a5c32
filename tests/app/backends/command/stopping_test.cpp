#include "app/runner/hand_off_folder.h"
#include "app/runner/processes.h"
#include "tests/support/served.h"

#include <csignal>

#include <sys/wait.h>
#include <unistd.h>

namespace headgate {

class StoppingTest : public QObject {
    Q_OBJECT

    static pid_t pidIn(const Sandbox& box, const std::string& file) {
        waitUntil([&] { return contentOf(box.home.dataFolder / file).ends_with('\n'); });
        return std::stoi(contentOf(box.home.dataFolder / file));
    }

    /// Three ways out of the build's process group. Each writes its id to a file.
    static constexpr const char* escapes = R"(
        timeout 600 sh -c 'echo $$ > grouped; exec sleep 600' &
        (setsid sh -c 'trap "" TERM; echo $$ > detached; while :; do sleep 1; done' > /dev/null 2>&1 &)
        (env -i setsid /bin/sh -c 'echo $$ > bare; exec /bin/sleep 600' &)
        echo $PPID > runner
        wait
    )";

private Q_SLOTS:

    void everyDescendantHasEndedBeforeTheSlotIsFreed() {
        for (const bool runnerDies : {false, true}) {
            Sandbox box;
            box.buildWith(escapes);
            box.run(AddSite{{.name = "a"}});
            const Program serve = box.start({"serve"});
            const BuildId id = box.submit("a");
            const std::array escaped{pidIn(box, "grouped"), pidIn(box, "detached"), pidIn(box, "bare")};
            if (runnerDies) {
                ::kill(pidIn(box, "runner"), SIGKILL);
            } else {
                box.run(Cancel{{id}});
            }
            box.await(id, runnerDies ? BuildState::Error : BuildState::Cancelled);
            QVERIFY(std::ranges::none_of(escaped,
                                         [](pid_t process) { return Process::find(process).has_value(); }));
        }
    }

    void aServerThatASuccessfulBuildDetachedStays() {
        Sandbox box;
        box.buildWith("setsid sh -c 'echo $$ > server; exec sleep 60' > /dev/null 2>&1 &\nuntil [ -s server "
                      "]; do sleep 0.02; done");
        box.run(AddSite{{.name = "a"}});
        const Program serve = box.start({"serve"});
        box.await(box.submit("a"), BuildState::Success);
        QVERIFY(Process::find(pidIn(box, "server")));
        ::kill(pidIn(box, "server"), SIGKILL);
    }

    void deletingTheLogsFreesNoSlot() {
        Sandbox box;
        box.buildWith(markingScript("[ $HEADGATE_SITE = b ] || " + untilReleased));
        box.run(Together{{AddSite{{.name = "a", .cap = 1}}, AddSite{{.name = "b"}}}});
        const Program serve = box.start({"serve"});
        const BuildId first = box.await(box.submit("a"), BuildState::Processing).id;
        const BuildId second = box.submit("a");
        std::filesystem::remove_all(box.home.logs());
        box.await(box.submit("b"), BuildState::Success); // So the scheduler has looked since.
        box.write("go-1", "");
        box.await(first, BuildState::Success);

        box.await(second, BuildState::Processing);
        std::filesystem::remove_all(box.home.logs());
        box.run(Cancel{{second}});
        box.await(second, BuildState::Cancelled);
        QCOMPARE(Marks(box).peakOfABranch, 1);
    }

    // Root may delete anything, so this is done as someone else.
    void aReadOnlyFolderIsDeleted() {
        const QTemporaryDir folder;
        std::filesystem::permissions(folder.path().toStdString(), std::filesystem::perms::all);
        const std::filesystem::path work = folder.filePath("work").toStdString();
        const pid_t child = ::fork();
        if (child == 0 && (::geteuid() != 0 || ::setuid(65534) == 0)) {
            std::filesystem::create_directories(work / "cache/module/inner");
            std::filesystem::permissions(work / "cache/module", std::filesystem::perms::none);
            std::filesystem::permissions(work / "cache", std::filesystem::perms::owner_read |
                                                             std::filesystem::perms::owner_exec);
            removeTree(work);
            ::_exit(0);
        }
        int status = 1;
        if (child == 0) {
            ::_exit(1);
        } else {
            ::waitpid(child, &status, 0);
        }
        QCOMPARE(status, 0);
        QVERIFY(!std::filesystem::exists(work));
    }

    // As that runner leaves its folder: locked, claimed, with the group's note and none about itself.
    void aBuildThatTheFirstReleasesRunnerHoldsIsFollowedToItsEnd() {
        Sandbox box;
        box.buildWith("exit 1");
        box.run(AddSite{{.name = "a"}});
        const BuildId id = box.submit("a");
        box.sql(fmt::format("UPDATE builds SET state = 'processing', started_at = now(), processing_at = "
                            "now(), heard_at = now(), "
                            "attempt = 1, backend = 'local', backend_kind = 'command', node = '{}'",
                            must(box.home.node())));
        const auto folder = box.home.logs() / box.sql("SELECT database_id FROM head") / "1.1";
        std::filesystem::create_directories(folder);
        std::filesystem::create_symlink("runner", folder / "claim");
        std::filesystem::create_symlink("99999999 1 boot", folder / "group");
        const Descriptor lock = HandOffFolder(folder).holdAsRunner();

        const Served served(box);
        box.await(box.submit("a", "other"), BuildState::Error);
        std::filesystem::create_symlink("0", folder / "result");
        box.await(id, BuildState::Success);
    }

    void aLogShowsNoSecret() {
        Sandbox box;
        box.write("token", "from-a-file\n");
        box.buildWith(
            "printf 'https://ana:hu'; sleep 0.2; echo 'sh@example.org/ from-a-var'; cat token; ! read -r "
            "more",
            "[backends.far]\nkind = \"http\"\nurl = \"http://127.0.0.1:9\"\ntoken_file = \"token\"\n");
        box.run(AddSite{{.name = "a", .backend = "local"}, {{"local"}}});
        const Program serve = box.start({"serve"}, {{"HEADGATE_WEBHOOK_SECRET", "from-a-var"}});
        const Build build = box.await(box.submit("a"), BuildState::Success);
        QCOMPARE(box.history.log(LogId::of(build), 0, 1000).value().text,
                 "https://***@example.org/ ***\n***\n");
    }
};

} // namespace headgate

HEADGATE_TEST(StoppingTest)
#include "stopping_test.moc"
