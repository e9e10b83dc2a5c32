#include "app/secrets/reading/signing.h"
#include "tests/benchmarks/rig/rig.h"
#include "tests/support/real_nginx.h"
#include "tests/support/web.h"

namespace headgate {

Measured checks(Rig& rig) {
    constexpr int count = 10'000;
    RealNginx nginx("location / { return 200 'Welcome'; }");
    rig.box.buildWith("true", "[checks.up]\nkind = 'http'\nhosts = ['127.0.0.1']\n");
    rig.seed(count, [&](int i) -> Command {
        return AddSite{{.name = fmt::format("f{}", i), .url = nginx.url() + "/{site}"}};
    });
    const std::map<QByteArray, std::string> bearer{{"Authorization", "Bearer " + rig.token()}};
    Program serve = rig.box.start({"serve", "--listen", "0"}, rig.environment);
    const std::string address = serve.address();
    waitUntil([&] { return rig.valueOf("SELECT count(*) FROM checks") == "1"; });

    // The answer to a request follows the commit of its start.
    int sent = 0;
    const auto timeRequest = [&] {
        QTest::qWait(20);
        const Stopwatch clock;
        const Answered answer =
            fetch("POST", address + "/v1/builds",
                  dump({{"site", fmt::format("s{}", sent++ % 1000)}, {"branch", "main"}}), bearer);
        return answer.status == 202 ? clock.ms() : throw std::runtime_error(answer.text);
    };
    std::vector<double> before(100);
    std::ranges::generate(before, timeRequest);
    const double megabytes = peakMegabytes(serve.pid());

    const Stopwatch clock;
    rig.seed(count, [](int i) -> Command { return CheckNow{fmt::format("f{}", i)}; });
    std::vector<double> during;
    while (during.empty() || during.size() % 10 != 0 ||
           rig.valueOf("SELECT count(*) FROM assessments WHERE ended_at IS NULL") != "0") {
        during.push_back(timeRequest());
    }
    return {{"all_checked_ms", clock.ms()},
            {"well", std::stod(rig.valueOf("SELECT count(*) FROM environments WHERE well"))},
            {"w2_before_p50_ms", quantile(before, 0.5)},
            {"w2_during_p50_ms", quantile(during, 0.5)},
            {"growth_mb", peakMegabytes(serve.pid()) - megabytes}};
}

} // namespace headgate
