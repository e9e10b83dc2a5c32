#include "models/core/base/containers.h"
#include "tests/checkers/random_operator.h"
#include "tests/support/test.h"

namespace headgate {

class ContainersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:

    void anIdMapAgreesWithAPlainMapWhenIdsShareSlots() {
        Dice dice(1);
        IdMap<BuildId, int> map;
        std::map<BuildId, int> plain;
        for (int step = 0; step < 40'000; ++step) {
            const BuildId id{dice.below(step % 10'000 < 5000 ? 3 : 600) + 4096L * dice.below(4)};
            const int* found = map.find(id);
            QCOMPARE(found ? *found : -1, plain.contains(id) ? plain.at(id) : -1);
            if (found && dice.chance(40)) {
                map.erase(id);
                plain.erase(id);
            } else {
                map.findOrAdd(id) = plain[id] = step;
            }
            if (step % 3001 == 0) {
                const auto original = std::move(map);
                map = original;
            }
        }
        QVERIFY(map.ordered() == plain);
    }
};

} // namespace headgate

HEADGATE_TEST(ContainersTest)
#include "containers_test.moc"
