#include "app/desktop/console.h"

#include "tests/benchmarks/rig/rig.h"
#include "tests/support/web.h"
#include "ui/widgets/fleet_map_view.h"
#include "ui/widgets/lanes_view.h"
#include "ui/widgets/table_view.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTabWidget>
#include <QThread>

#include <CLI/CLI.hpp>

#include <fstream>

#include <malloc.h>

namespace headgate {

namespace {

/// The real console, beside a `headgate serve` that leads and takes the requests.
class ConsoleRun {
public:
    ConsoleRun(Rig& rig, const std::string& address, const std::string& token)
        : address_(address), token_(token) {
        ::malloc_trim(0);
        std::ofstream("/proc/self/clear_refs")
            << "5"; // The peak that counts is the console's, not the seeding's.
        const Stopwatch opening;
        console_.emplace(rig.box.home).open({}, [](const Error& error) {
            throw std::runtime_error(error.message);
        });
        spinUntil([this] {
            const Session& session = console_->context().session;
            return session.loaded() && (session.state().all<Build>().empty() ||
                                        (rowsOf("waitingTable") > 0 && rowsOf("pressureTable") > 0));
        });
        figures_["usable_ms"] = opening.ms();
    }

    Measured run() {
        runFor(5s);
        const qint64 self = QCoreApplication::applicationPid();
        figures_["idle_percent_of_a_core"] = percentOfACore(self, 30s);

        underLoad('s', [this] {
            timeCommits();
            tour();
        });
        timeAMonthOfUsage();
        figures_["longest_stall_with_usage_ms"] = stall_;
        open("whatIf");
        find<QLineEdit>("global_cap")->setText("100");
        spinUntil([this] { return find<QLabel>("whatIfStatus")->text().startsWith("From now"); });
        figures_["peak_with_what_if_mb"] = peakMegabytes(self);
        return figures_;
    }

    Measured runFleet() {
        runFor(3s);
        underLoad('f', [this] {
            for (int round = 0; round < 3; ++round) {
                const Stopwatch clock;
                console_->context().go({"sites"});
                spinUntil([this] {
                    return rowsOf("environmentTable") > 0 &&
                           !find<ui::FleetMapView>("fleetMap")->map().squares.empty();
                });
                figures_.try_emplace("first_open_fleet_ms", clock.ms());
                runFor(700ms);
                open("overview");
                open("sites");
                open("overview");
            }
            sortAndFilter("sites", "environmentTable", "fleetFilter", {"f", "f1", "0000003", ""});
        });
        return figures_;
    }

private:
    /// Does the work under 100 requests a second, for sites whose names have this first letter.
    void underLoad(char letter, const std::function<void()>& work) {
        std::atomic<bool> stop = false;
        std::atomic<int> sent = 0;
        const std::unique_ptr<QThread> load(QThread::create([&] {
            for (auto next = std::chrono::steady_clock::now(); !stop;
                 std::this_thread::sleep_until(next += 10ms)) {
                sent += int{request(fmt::format("{}{}", letter, sent * 37 % 10'000),
                                    letter == 'f' ? "main" : fmt::format("load-{}", sent.load()))};
            }
        }));
        beat_ = {};
        pulse_.callOnTimeout([this] { stall_ = std::max(stall_, std::exchange(beat_, {}).ms()); });
        pulse_.start(1ms);
        const Stopwatch loaded;
        load->start();
        work();
        stop = true;
        figures_["changes_per_s"] = sent * 1000.0 / loaded.ms();
        figures_["longest_stall_ms"] = stall_;
        figures_["peak_mb"] = peakMegabytes(QCoreApplication::applicationPid());
        spinUntil([&] { return load->isFinished(); });
    }

    /// Not QTest::qWait, which sleeps 10 ms at a time: that would count as a stall.
    static void runFor(Duration span) {
        QEventLoop loop;
        QTimer::singleShot(span, &loop, &QEventLoop::quit);
        loop.exec();
    }

    static void spinUntil(const std::function<bool()>& condition) {
        while (!condition()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QCoreApplication::processEvents(); // And painted.
    }

    [[nodiscard]] bool request(const std::string& site, const std::string& branch) const {
        return fetch("POST", address_ + "/v1/builds", dump({{"site", site}, {"branch", branch}}),
                     {{"Authorization", "Bearer " + token_}})
                   .status == 202;
    }

    template <class Widget>
    Widget* find(const char* name) {
        return console_->window()->findChild<Widget*>(name);
    }

    int rowsOf(const char* table) { return find<ui::TableView>(table)->model()->rowCount(); }

    /// From before the request is sent until its row is in the table on screen.
    void timeCommits() {
        std::vector<double> delays;
        console_->context().go({"builds"});
        const auto* model = static_cast<TableModel*>(find<ui::TableView>("buildTable")->model());
        const State& state = console_->context().session.state();
        for (int i = 0; i < 50; ++i) {
            const std::string branch = fmt::format("probe-{}", i);
            const Stopwatch clock;
            (void)request("s1", branch);
            spinUntil([&] {
                return model->contains(
                    state.queue({2}).waitingOn(branch, Action::Deploy).value_or(BuildId{}).value);
            });
            delays.push_back(clock.ms());
            runFor(130ms);
        }
        figures_["commit_on_screen_p50_ms"] = quantile(delays, 0.5);
        figures_["commit_on_screen_max_ms"] = quantile(delays, 1);
    }

    /// The readers and the analyst take their work in order, so this returns after all that they have been
    /// asked.
    void awaitBackground() {
        LatestJob read;
        LatestJob readSlowly;
        LatestJob sorted;
        Session& session = console_->context().session;
        const auto nothing = [](History&) { return 0; };
        const auto thenTheAnalyst = [&](const auto&) {
            session.analyse(sorted, [](State&, Time) { return 0; }, [](int) {});
        };
        session.fetch(read, nothing, thenTheAnalyst);
        session.fetchSlowly(readSlowly, nothing, thenTheAnalyst);
        spinUntil([&] { return !read.busy() && !readSlowly.busy() && !sorted.busy(); });
    }

    void open(const char* page) {
        const Stopwatch clock;
        console_->context().go({page});
        awaitBackground();
        opened_[page].push_back(clock.ms());
        figures_[std::string("open_") + page + "_ms"] = quantile(opened_[page], 0.5);
        runFor(700ms);
    }

    void timeAMonthOfUsage() {
        open("usage");
        auto* range = find<QComboBox>("usageLanesRange");
        const auto* view = find<ui::LanesView>("usageLanesView");
        const Stopwatch clock;
        range->setCurrentText("30 days");
        Q_EMIT range->activated(range->currentIndex());
        spinUntil([&] { return view->lanes().to - view->lanes().from == 720h; });
        awaitBackground();
        figures_["lanes_and_usage_of_30_days_ms"] = clock.ms();
    }

    void tour() {
        for (int round = 0; round < 3; ++round) {
            for (const char* page : {"sites", "failures", "builds", "gates", "pools", "rollouts", "summary",
                                     "controls", "troubles", "usage", "activity", "settings", "overview"}) {
                open(page);
            }
        }
        sortAndFilter("builds", "buildTable", "buildsFilter", {"s", "s1", "s12", ""});
        find<QTabWidget>("sitesTabs")->setCurrentIndex(1);
        sortAndFilter("sites", "siteTable", "sitesFilter", {"s", "s1", "s12", ""});
    }

    void sortAndFilter(const char* page, const char* table, const char* filter, const QStringList& texts) {
        console_->context().go({page});
        QHeaderView* header = find<ui::TableView>(table)->horizontalHeader();
        for (const int column : {0, 1, 3, 5, 6, 2}) {
            Q_EMIT header->sectionClicked(std::min(column, header->count() - 1));
            runFor(400ms);
        }
        for (const QString& text : texts) {
            find<QLineEdit>(filter)->setText(text);
            runFor(400ms);
        }
    }

    std::string address_;
    std::string token_;
    std::optional<Console> console_;
    Measured figures_;
    QTimer pulse_;
    Stopwatch beat_;
    double stall_ = 0;
    std::map<std::string, std::vector<double>> opened_;
};

Measured crowdedConsole(Rig& rig) {
    rig.box.buildWith("exec sleep 600");
    rig.seedCrowd();
    rig.seedFailures();
    const std::string token = rig.token();
    Program serve = rig.box.start({"serve", "--listen", "0"});
    return ConsoleRun(rig, serve.address(), token).run();
}

Measured fleetInTheConsole(Rig& rig) {
    rig.seedFleet();
    const std::string token = rig.token();
    Program serve = rig.box.start({"serve", "--listen", "0"});
    return ConsoleRun(rig, serve.address(), token).runFleet();
}

} // namespace

} // namespace headgate

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    headgate::Rig::Options options{.runs = 1}; // A second run would begin with the heap of the first.
    CLI::App parser(
        "Measures the console with 10,000 sites and 100,000 waiting builds. See docs/performance.md.");
    parser.add_option("--history", options.history, "Finished builds to store first");
    bool fleet = false;
    parser.add_flag("--fleet", fleet, "Measure Fleet instead, with 100,000 sites that are deployed");
    CLI11_PARSE(parser, argc, argv);
    qunsetenv("HEADGATE_DATABASE_URL");
    headgate::Rig(options).measure("console", fleet ? headgate::fleetInTheConsole : headgate::crowdedConsole);
    return 0;
}
