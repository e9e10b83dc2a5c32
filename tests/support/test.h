#pragma once

#include "models/core/base/compact_text.h"
#include "models/core/base/enums.h"
#include "models/core/base/ids.h"
#include "models/core/base/result.h"
#include "models/core/base/time.h"

#include <QTest>

#include <fmt/format.h>

#include <filesystem>
#include <source_location>

namespace headgate {

using Strings = std::vector<std::string>;

// How QCOMPARE shows an id.

template <class Row>
char* toString(Id<Row> id) {
    return QTest::toString(id.value);
}

inline char* toString(const CompactText& text) {
    return qstrdup(text.str().c_str());
}

/// By the path of its file under tests/, without "_test.cpp".
std::map<std::string, std::function<std::unique_ptr<QObject>()>>& testClasses();
bool addTestClass(std::string_view file, std::function<std::unique_ptr<QObject>()> make);

/// Fails the test from within a helper, unwinding so that what it started is cleaned up.
[[noreturn]] void abandon(const std::string& why,
                          std::source_location where = std::source_location::current());

template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current()) {
    if (!result) {
        abandon(result.error().message, where);
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

template <class T>
std::string refusalOf(const Result<T>& result) {
    return result ? "(not refused)" : result.error().message;
}

/// Runs the event loop until the condition holds. The limit only keeps a broken test from hanging.
void waitUntil(const std::function<bool()>& condition, Duration limit = 40s,
               std::source_location where = std::source_location::current());

std::string contentOf(const std::filesystem::path& file);

/// Real traces and webhook bodies by other people, which are not part of the project.
std::filesystem::path outsideData();

} // namespace headgate

#define HEADGATE_TEST(Class)                                                                                 \
    static const bool is##Class##Registered =                                                                \
        headgate::addTestClass(__FILE__, [] { return std::make_unique<headgate::Class>(); });

#define VERIFY_HAS(text, part)                                                                               \
    do {                                                                                                     \
        const auto whole = std::string(text);                                                                \
        QVERIFY2(whole.find(part) != std::string::npos,                                                      \
                 (std::string("no \"") + (part) + "\" in: " + whole).c_str());                               \
    } while (false)

#define NEED_OUTSIDE_DATA()                                                                                  \
    if (!std::filesystem::exists(headgate::outsideData())) {                                                 \
        QSKIP("The folder of outside data is absent: see HEADGATE_TEST_DATA in docs/architecture.md.");      \
    }
