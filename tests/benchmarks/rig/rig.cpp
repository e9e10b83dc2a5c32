#include "tests/benchmarks/rig/rig.h"

#include "models/support/secrets.h"
#include "models/support/zones.h"

#include <QEventLoop>
#include <QTimer>

#include <spdlog/spdlog.h>

#include <ctime>

namespace headgate {

namespace {

constexpr const char* pastBuilds = R"(
INSERT INTO builds (id, site_id, branch, commit, action, source, state, requests, requested_at, started_at, finished_at,
                    forced, aged, turn, attempt, term, backend, node, reference, built_commit, extra, stop, message, cause_id)
SELECT n, n % 1000 + 1, 'b' || n % 7, md5(n::text), 'deploy', 'push', CASE n % 20 WHEN 0 THEN 'error' ELSE 'success' END, 1,
       at - interval '5 min', at - interval '4 min', at, false, false, 0, 1, 1, 'local', '', '', '', 'none', 'none',
       CASE n % 20 WHEN 0 THEN 'It failed. Its log says: cannot write /work/' || n ELSE '' END, (n % 20 = 0)::integer
FROM generate_series({1}, {2}) n, LATERAL (SELECT now() - ({0} - n) * interval '6 s') t (at);
INSERT INTO requests SELECT id, id, requested_at, source, commit, 'github', '' FROM builds WHERE id >= {1})";

constexpr const char* failedBuilds = R"(
INSERT INTO builds (id, site_id, branch, commit, action, source, state, requests, requested_at, started_at, finished_at, forced,
                    aged, turn, attempt, term, backend, node, reference, built_commit, extra, stop, message, cause_id)
SELECT last + n, n % sites + 1, 'main', md5(n::text), 'deploy', 'push', CASE n % 5 WHEN 0 THEN 'error' ELSE 'success' END, 1,
       at - interval '5 min', at - interval '4 min', at, false, false, 0, 1, 1, 'local', '', '', '', 'none', 'none',
       CASE n % 5 WHEN 0 THEN format('It failed. Its log says: Error %s: no space left on device, write /work/%s', n % 4, n) ELSE '' END,
       CASE n % 5 WHEN 0 THEN 1 + n % 4 ELSE 0 END
FROM generate_series(1, 50000) n, LATERAL (SELECT now() - (50000 - n) * interval '0.5 s') t (at),
     (SELECT coalesce(max(id), 0) FROM builds) b (last), (SELECT count(*) FROM sites) s (sites);
INSERT INTO causes (id, shape, first_at, last_at, forgotten) SELECT n, n, now(), now(), false FROM generate_series(1, 4) n;
ANALYZE builds)";

constexpr const char* backToTheStart = R"(
DELETE FROM requests WHERE id > {0}; DELETE FROM builds WHERE id > {0};
TRUNCATE logs, log_pieces, windows, environments, commits, failure_runs, rollouts, rollout_targets, relayed, journal, instances, apps, settings, gates, schedules, pass_runs, samples, tokens, alerts, backends, causes;
SET session_replication_role = replica; DELETE FROM sites WHERE id > 1000;
UPDATE controls SET ended_at = now() WHERE ended_at IS NULL)";

} // namespace

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    return values.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1);
}

double peakMegabytes(qint64 process) {
    const std::string status = contentOf(fmt::format("/proc/{}/status", process));
    return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
}

double percentOfACore(qint64 process, Duration span) {
    clockid_t clock = 0;
    ::clock_getcpuclockid(static_cast<pid_t>(process), &clock);
    const auto usedMs = [clock] {
        timespec time{};
        ::clock_gettime(clock, &time);
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
    };
    const double before = usedMs();
    const Stopwatch wall;
    QEventLoop loop;
    QTimer::singleShot(span, &loop, &QEventLoop::quit);
    loop.exec();
    return 100 * (usedMs() - before) / wall.ms();
}

Rig::Rig(Options given) : options(std::move(given)) {
    spdlog::set_level(spdlog::level::warn);
    std::string url;
    if (!options.server.empty()) {
        scratch_ = fmt::format("headgate_bench_{}", QCoreApplication::applicationPid());
        Connection(connectionStringFor(options.server)).script("CREATE DATABASE " + scratch_);
        url = connectionStringFor(options.server) + "dbname=" + scratch_;
        direct_ = Database::shared(url);
    }
    if (options.delayMs > 0 && url.empty()) {
        url = distance_.emplace(box).url();
    } else if (options.delayMs > 0) {
        url +=
            fmt::format(" host=127.0.0.1 port={}", distance_.emplace(std::stoi(valueOf("SHOW port"))).port());
    }
    if (distance_) {
        distance_->delay = Duration(options.delayMs);
    }
    if (!url.empty()) {
        database = Database::shared(url, {}, box.home.lastSeen());
        environment["HEADGATE_DATABASE_URL"] = url.c_str();
    }
    seed(1000, [](int i) { return AddSite{{.name = fmt::format("s{}", i)}}; });
    constexpr int piece = 100'000;
    for (int first = 1; first <= options.history; first += piece) {
        sql(fmt::format(fmt::runtime(pastBuilds), options.history, first,
                        std::min(first + piece - 1, options.history)));
    }
}

Rig::~Rig() {
    if (!scratch_.empty()) {
        Connection(connectionStringFor(options.server)).script("DROP DATABASE " + scratch_ + " WITH (FORCE)");
    }
}

// Through psql, because upkeep of a long history outlasts the patience of our own connections.
void Rig::sql(const std::string& statement) const {
    const QString address =
        QString::fromStdString(direct_.connectionString())
            .replace("/proc/self/", QStringLiteral("/proc/%1/").arg(QCoreApplication::applicationPid()));
    if (QProcess::execute("psql", {"-Xq", "-v", "ON_ERROR_STOP=1", "-d", address, "-c",
                                   "SET search_path = headgate", "-c", statement.c_str()}) != 0) {
        throw std::runtime_error("psql failed");
    }
}

void Rig::seed(int count, const std::function<Command(int)>& commandOf) const {
    PostgresStore store(direct_);
    Ledger ledger(store, systemZoneOffset);
    for (int next = 0; next < count;) {
        Together batch;
        while (next < count && batch.commands.size() < 5000) {
            batch.commands.push_back(commandOf(next++));
        }
        must(ledger.execute(std::move(batch), {"bench"}));
    }
    sql("VACUUM ANALYZE");
    sql("CHECKPOINT");
}

void Rig::seedCrowd() const {
    seed(9000, [](int i) { return AddSite{{.name = fmt::format("s{}", 1000 + i)}}; });
    seed(100'000, [](int i) {
        return Submit{fmt::format("s{}", i % 10'000), fmt::format("feature/b{}", i / 10'000),
                      fmt::format("{:040x}", i), Source::Push};
    });
}

void Rig::seedFleet() const {
    box.buildWith("exec sleep 600");
    seed(options.sites, [](int i) -> Command {
        return AddSite{{.name = fmt::format("f{}", i), .team = fmt::format("t{}", i / 100)}};
    });
    sql("INSERT INTO environments (id, site_id, name, live_order, results, last_build, error, wish, "
        "wanted_commit, fate, deployments) "
        "SELECT id, id, 'main', 0, 'sss', 0, '', 'commit', CASE WHEN id % 100 = 0 THEN repeat('f', 40) ELSE "
        "live END, "
        "CASE WHEN id % 100 = 0 THEN 'failed' ELSE 'met' END, "
        "format(E'0 0 0 %s\\n0 0 0 %s\\n0 0 0 %s', live, repeat('a', 40), repeat('b', 40)) "
        "FROM sites, rpad(lpad((id % 10)::text, 7, '0'), 40, '0') live WHERE name LIKE 'f%'; ANALYZE");
}

void Rig::seedFailures() const {
    sql(failedBuilds);
}

void Rig::seedNoisySite(int builds) const {
    seed(1, [](int) {
        return Together{{AddSite{{.name = "noisy"}}, SetLimit{{LimitKind::WaitingLimit}, 10'000'000}}};
    });
    seed(builds, [](int i) { return Submit{"noisy", fmt::format("b{}", i)}; });
}

// Through time(1), because a child of this large process would inherit its peak.
double Rig::runCommand(const Strings& arguments) const {
    QStringList words{"--format=%M", "env", QString("HEADGATE_HOME=") + box.home.dataFolder.c_str()};
    for (const auto& [name, value] : environment) {
        words << name + '=' + value;
    }
    words << HEADGATE_BIN "/headgate";
    std::ranges::transform(arguments, std::back_inserter(words), &QString::fromStdString);
    QProcess process;
    process.start("time", words);
    if (!process.waitForFinished(-1) || process.exitCode() != 0) {
        throw std::runtime_error("headgate failed: " + process.readAllStandardError().toStdString());
    }
    return process.readAllStandardError().trimmed().toDouble() * 1024 / 1e6;
}

std::string Rig::valueOf(const std::string& query) const {
    std::string value;
    direct_.connect()->script(query, [&](auto fields) { value = fields[0].value_or(""); });
    return value;
}

std::string Rig::token() const {
    std::string token = newToken();
    seed(1, [&](int) { return CreateToken{"bench", Role::Submitter, hashOfToken(token)}; });
    return token;
}

void Rig::measure(const std::string& name, const std::function<Measured(Rig&)>& workload) {
    std::map<std::string, std::vector<double>> runs;
    for (int run = 0; run < options.runs; ++run) {
        for (const auto& [figure, value] : workload(*this)) {
            runs[figure].push_back(value);
        }
        sql(fmt::format(fmt::runtime(backToTheStart), options.history));
        sql("VACUUM");
    }
    Json line{{"workload", name},
              {"history", options.history},
              {"delay_ms", options.delayMs},
              {"runs", options.runs}};
    for (const auto& [figure, values] : runs) {
        line[figure] = std::round(quantile(values, 0.5) * 100) / 100;
    }
    fmt::print("{}\n", dump(line));
    std::fflush(stdout);
}

} // namespace headgate
