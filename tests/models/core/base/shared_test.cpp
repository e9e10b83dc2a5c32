#include "models/core/base/shared_map.h"
#include "models/core/base/shared_set.h"
#include "models/simulation/forecast.h"
#include "tests/support/world.h"

#include <future>
#include <random>
#include <ranges>

namespace headgate {

/// Each container runs beside its counterpart of the standard library, and so does every copy taken on the
/// way.
class SharedTest : public QObject {
    Q_OBJECT

    template <class Ours, class Theirs>
    static bool agree(const Ours& ours, const Theirs& theirs, BuildId probe) {
        return ours.size() == theirs.size() && std::ranges::equal(ours, theirs) &&
               std::ranges::equal(ours | std::views::reverse, theirs | std::views::reverse) &&
               ours.contains(probe) == theirs.contains(probe) &&
               std::equal(ours.lower_bound(probe), ours.end(), theirs.lower_bound(probe), theirs.end()) &&
               std::equal(ours.upper_bound(probe), ours.end(), theirs.upper_bound(probe), theirs.end());
    }

    /// They fill and empty by turns, with ids in two ranges far apart, as after a restore.
    template <class Ours, class Theirs, class Add>
    static void runSideBySide(Add add) {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
        const auto anyId = [&] {
            return BuildId{static_cast<std::int64_t>(random() % 500 + (random() % 2 << 40))};
        };
        std::vector<std::pair<Ours, Theirs>> copies(1);
        for (int step = 0; step < 40'000; ++step) {
            auto& [ours, theirs] = copies.at(random() % 10 == 0 ? random() % copies.size() : 0);
            if (const BuildId id = anyId(); step % 10'000 < 2000) {
                add(ours, theirs, id, step);
            } else {
                ours.erase(id);
                theirs.erase(id);
            }
            if (step % 1000 == 0) {
                copies.push_back(copies.front());
            }
            for (std::size_t i = 0; step % 250 == 0 && i < copies.size(); ++i) {
                QVERIFY(agree(copies[i].first, copies[i].second, anyId()));
            }
        }
    }

private Q_SLOTS:

    void aMapAndItsCopiesChangeApart() {
        runSideBySide<SharedMap<BuildId, int>, std::map<BuildId, int>>(
            [](auto& ours, auto& theirs, BuildId id, int value) {
                (ours.contains(id) ? *ours.own(id) : ours.add(id)) = value;
                theirs[id] = value;
            });
    }

    void aSetAndItsCopiesChangeApart() {
        runSideBySide<SharedSet<BuildId>, std::set<BuildId>>([](auto& ours, auto& theirs, BuildId id, int) {
            ours.insert(id);
            theirs.insert(id);
        });
    }

    void aBorrowedSiteIsGoneBeforeOthersCanShareTheRows() {
        World world({"a"});
        Draft draft(world.state, world.now);
        draft.borrow({.id = {9}, .name = "gone", .removed = true, .retired = true}, nullptr);
        QCOMPARE(world.state.all<Site>().size(), 2U);
        draft.keep();
        QCOMPARE(world.state.all<Site>().size(), 1U);
    }

    /// As the console's threads do. It also gives the thread sanitizer their sharing to look at.
    void copiesOnOtherThreadsAreUndisturbedByTheOriginal() {
        World world({"a", "b", "c"});
        for (int i = 0; i < 300; ++i) {
            world.submit(std::string(1, static_cast<char>('a' + i % 3)), fmt::format("b{}", i));
        }
        const Durations durations({{SiteId{1}, {1min, 2min, 9min}}});
        std::vector<std::pair<int, std::future<std::size_t>>> runs;
        while (world.state.load().waiting() > 280) {
            runs.emplace_back(
                world.state.load().waiting(),
                std::async(std::launch::async, [&, copy = world.state, now = world.now]() mutable {
                    return forecast(std::move(copy), now, durations, {}, nullptr)->builds;
                }));
            world.report(*world.state.inProgress().begin(), Report::Kind::Succeeded);
        }
        for (auto& [waiting, served] : runs) {
            QCOMPARE(served.get(), static_cast<std::size_t>(waiting));
        }
    }

    void statesShareTheRowsThatNeitherHasTouched() {
        World world({"a", "b"});
        const BuildId touched = world.submit("a");
        const BuildId untouched = world.submit("b");
        const State copy = world.state;

        {
            Draft draft(world.state, world.now);
            const Build& readBefore = world.state.at(touched);
            draft.edit(touched, [](Build& build) { build.message = "changed"; });
            QCOMPARE(readBefore.message, "changed");
            draft.keep();
        }
        QCOMPARE(copy.at(touched).message, "");
        QCOMPARE(&copy.at(untouched), &world.state.at(untouched));
    }
};

} // namespace headgate

HEADGATE_TEST(SharedTest)
#include "shared_test.moc"
