#include "tests/support/test.h"

#include <QDeadlineTimer>

#include <fstream>

namespace headgate {

std::map<std::string, std::function<std::unique_ptr<QObject>()>>& testClasses() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> classes;
    return classes;
}

bool addTestClass(std::string_view file, std::function<std::unique_ptr<QObject>()> make) {
    file.remove_prefix(std::string_view(HEADGATE_SOURCE "/tests/").size());
    return testClasses().emplace(file.substr(0, file.rfind("_test.cpp")), std::move(make)).second;
}

void abandon(const std::string& why, std::source_location where) {
    QTest::qFail(why.c_str(), where.file_name(), static_cast<int>(where.line()));
    throw std::runtime_error(why);
}

void waitUntil(const std::function<bool()>& condition, Duration limit, std::source_location where) {
    for (const QDeadlineTimer deadline(limit); !condition(); QTest::qWait(5)) {
        if (deadline.hasExpired()) {
            abandon("What the test waited for did not happen.", where);
        }
    }
}

std::string contentOf(const std::filesystem::path& file) {
    std::ifstream in(file);
    return {std::istreambuf_iterator(in), {}};
}

std::filesystem::path outsideData() {
    return qEnvironmentVariable("HEADGATE_TEST_DATA", HEADGATE_SOURCE "/../shared/data").toStdString();
}

} // namespace headgate
