#include "app/checks/probe.h"
#include "app/net/client/bearer_client.h"
#include "models/core/base/text.h"
#include "models/ports/keychain.h"

#include <QRegularExpression>

#include <cmath>

namespace headgate {

namespace {

/// Spells a value for a string of PromQL, whichever quotes that has. Outside a string it is a syntax error,
/// and never a query.
QString asPromQl(const std::string& value, bool inExpression) {
    QString spelled;
    for (const QChar each : QString::fromStdString(value)) {
        if (each.unicode() > 127 || each.isLetterOrNumber() || each == '_') {
            spelled += each;
        } else {
            spelled += (inExpression ? "\\x5c\\x" : "\\x") +
                       QString::number(each.unicode(), 16).rightJustified(2, '0');
        }
    }
    return spelled;
}

QString fillQueryIn(const QString& query, const CheckSubject& subject) {
    static const QRegularExpression place("\\{(site|branch|commit|url)\\}");
    static const QRegularExpression openExpression("~\\s*(\"[^\"]*|'[^']*)$");
    const std::map<QString, std::string> values{
        {"site", subject.site}, {"branch", subject.branch}, {"commit", subject.commit}, {"url", subject.url}};
    QString filled;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : place.globalMatch(query)) {
        filled += query.mid(done, match.capturedStart() - done);
        filled += asPromQl(values.at(match.captured(1)),
                           query.left(match.capturedStart()).contains(openExpression));
        done = match.capturedEnd();
    }
    return filled + query.mid(done);
}

class PrometheusProbe final : public Probe {
public:
    explicit PrometheusProbe(const ProbeParts& parts)
        : config_(parts.config), timeout_(parts.timeout()), client_(parts.secrets) {
        client_.configure(config_.token(), checkKey(config_.name));
        client_.useToken(parts.token);
    }

    void run(const CheckSubject& subject, Done done) override {
        std::string url = config_.text("url");
        url.erase(url.find_last_not_of('/') + 1);
        const QByteArray query =
            fillQueryIn(QString::fromStdString(config_.text("query")), subject).toUtf8().toPercentEncoding();
        client_.send({.verb = "GET",
                      .url = url + "/api/v1/query?query=" + query.toStdString(),
                      .patience = timeout_,
                      .mostReplyBytes = 1 << 20},
                     [this, done = std::move(done)](const WebReply& reply) { done(judge(reply)); });
    }

private:
    [[nodiscard]] Finding judge(const WebReply& reply) const {
        if (!reply.ok()) {
            return {Finding::Kind::NoData, fmt::format("Prometheus gave no answer: {}.", reply.words())};
        }
        const JsonValue data = reply.json()["data"];
        std::vector<std::string> values;
        if (data["resultType"].text() == "scalar") {
            values.push_back(data["result"].at(1).text());
        } else {
            std::ranges::transform(data["result"].items(), std::back_inserter(values),
                                   [](const JsonValue& series) { return series["value"].at(1).text(); });
        }
        Finding worst{values.empty() ? Finding::Kind::NoData : Finding::Kind::Passed,
                      "Prometheus has no data for the query."};
        for (const std::string& value : values) {
            if (Finding found = judge(value); found.kind >= worst.kind) {
                worst = std::move(found);
            }
        }
        return worst;
    }

    [[nodiscard]] Finding judge(const std::string& text) const {
        bool isNumber = false;
        const double value = QByteArray::fromStdString(foldCase(text)).toDouble(&isNumber);
        if (!isNumber || std::isnan(value)) {
            return {Finding::Kind::NoData, text.empty() ? "The query must give single values, not a range."
                                                        : "The query gives no number."};
        }
        if (const auto most = config_.decimal("max"); most && value > *most) {
            return {Finding::Kind::Failed, fmt::format("{:.4g} is above {}.", value, *most)};
        }
        if (const auto least = config_.decimal("min"); least && value < *least) {
            return {Finding::Kind::Failed, fmt::format("{:.4g} is below {}.", value, *least)};
        }
        return {Finding::Kind::Passed, fmt::format("{:.4g}.", value)};
    }

    ServiceConfig config_;
    Duration timeout_;
    BearerClient client_;
};

} // namespace

CheckKind prometheusCheckKind() {
    using enum ConfigKey::Type;
    return {.form = {.kind = "prometheus",
                     .title = "A query of Prometheus",
                     .keys = {{"url", Url, "Prometheus", "http://127.0.0.1:9090", true},
                              {"token", Secret, "Token"},
                              {"query", Text, "Query", "sum(rate(http_errors{site=\"{site}\"}[1m]))", true},
                              {"max", Decimal, "At most", "0.05"},
                              {"min", Decimal, "At least", "1"}},
                     .oneOf = {"max", "min"}},
            .makeProbe = [](const ProbeParts& parts) -> std::unique_ptr<Probe> {
                return std::make_unique<PrometheusProbe>(parts);
            }};
}

} // namespace headgate
